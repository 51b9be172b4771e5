"""Valid lessons with private words in them, for `slips.py` to damage."""

from itertools import count

from bad_input.pieces import PAID, TEACHER

WORDS = {"free": "open", "pro": PAID, "instructor": TEACHER}
PROSE = [
    "Some WORD text,\nover two lines.",
    "Some WORD text, with $x^2$, `code` and << n >>.",
    "### A WORD heading",
    "- one WORD\n- two\n\n  and more",
    "1. Run this:\n\n   ```python\n   WORD = 1\n   ```\n2. Look.",
    "> A WORD quote",
    "| a | b |\n|---|---|\n| WORD | 2 |",
    "```python\nWORD = 1\n```",
    "``` python\nWORD = 1\n\nprint(2)\n```",
    "```{python}\nWORD = 1\n```",
    "```\nWORD output\n```",
    "```text\nWORD output\n```",
    "~~~\nWORD\n~~~",
    "````markdown\n```python\nWORD\n```\n````",
    "```markdown\n::: pro\nAn example.\n:::\n```",
    "```html\n<div>\nWORD\n</div>\n```",
    "$$\n\\text{WORD} = 1\n$$",
    "<!-- WORD -->",
    "<!--\nWORD\n\nto do\n-->",
    "<div>\nWORD\n</div>",
    "<details>\n<summary>More</summary>\n\nWORD\n\n</details>",
    "<pre>\nWORD\n</pre>",
    "A note.[^nID]\n\n[^nID]: WORD",
    "A [link][rID].\n\n[rID]: https://a.example/WORD",
    "::: definition WORD ID\nIt means WORD.\n:::",
    "::: quiz\nWhich WORD?\n\n- [x] this\n- [ ] that\n:::",
]
BOXES = ["note", "tip A WORD title", "example WORD", "exercise WORD"]
# The ways to keep one cell of a notebook back: a first line, and metadata.
KEPT = {
    "pro": [("", {"tags": ["pro"]}), ("#| pro\n", {})],
    "instructor": [("", {"tags": ["instructor"]}), ("#| tags: [instructor]\n", {})],
}


class Writer:
    """Writes at random. A block is a list of chunks: Markdown, or `(metadata, code)`."""

    def __init__(self, chance):
        self.chance, self.ids = chance, count()

    def blocks(self, with_code):
        """A few free blocks, and one or two private sections among them."""
        audiences = ["free"] * self.chance.randint(1, 4)
        audiences += self.chance.choices(["pro", "instructor"], k=self.chance.randint(1, 2))
        self.chance.shuffle(audiences)
        return [
            self._block("free", with_code) if name == "free" else self._section(name, with_code)
            for name in audiences
        ]

    def tagged_cell(self, with_code):
        name = self.chance.choice(list(KEPT))
        first, metadata = self.chance.choice(KEPT[name])
        return metadata, first + (self._code(name) if with_code else f"Some {WORDS[name]} text.")

    def _section(self, name, with_code):
        inner = [self._block(name, with_code) for _ in range(self.chance.randint(1, 3))]
        if name == "pro" and self.chance.random() < 0.3:
            inner.append(self._section("instructor", with_code))
        if name == "pro" and self.chance.random() < 0.3:
            inner.insert(0, ["## A part that the wall lists"])
        return [f"::: {name}", *(chunk for block in inner for chunk in block), ":::"]

    def _block(self, audience, with_code):
        draw = self.chance.random()
        if draw < 0.2:
            opening = self._filled(self.chance.choice(BOXES), audience)
            return [f"::: {opening}", *self._block(audience, with_code), ":::"]
        if draw < 0.45 and with_code:
            return [({}, self._code(audience))]
        return [self._filled(self.chance.choice(PROSE), audience)]

    def _code(self, audience):
        return f"print('{WORDS[audience]}')"

    def _filled(self, text, audience):
        return text.replace("WORD", WORDS[audience]).replace("ID", str(next(self.ids)))
