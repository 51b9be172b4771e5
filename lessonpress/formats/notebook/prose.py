"""The resolved tree as plain Markdown, with a mark wherever code could stand."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from lessonpress.formats.notebook import escaping
from lessonpress.formats.notebook.inlines import Inlines
from lessonpress.formats.notebook.outlines import outline
from lessonpress.formats.notebook.weaving import Spot, mark
from lessonpress.model.document import Audience, Node, walk

_BOXES = ("example", "definition", "note", "tip", "warning", "mistake", "exercise")
_RULERS = {"left": ":--", "center": ":-:", "right": "--:"}
_MOST_STATES = 12  # of a slider; with more, only its first is shown


class Prose:
    def __init__(self, inlines: Inlines, makers: dict[str, int]) -> None:
        self._inlines, self._words, self._makers = inlines, inlines.words, makers
        self.spots: list[Spot] = []

    def whole(self, nodes: Iterable[Node]) -> str:
        body = self.blocks(nodes)
        notes = [
            f"<sup>{note.data.get('number', '')}</sup> {self._for(audience, note.children)}"
            for note, audience in self._inlines.footnotes.values()
        ]
        title = f"**{self._words('footnotes')}**" if notes else ""
        return _joined(body, self._spot(0, "end"), title, *notes)

    def blocks(self, nodes: Iterable[Node]) -> str:
        return _joined(*map(self._block, nodes))

    def _block(self, node: Node) -> str:
        match node.kind:
            case "paragraph":
                return escaping.line(self._inlines(node.children))
            case "heading":
                return self._heading(node)
            case "list":
                return self._list(node.children, node.data.get("start"))
            case "quote":
                return _quoted(self.blocks(node.children))
            case "rule":
                return "***"
            case "fence":
                code = "".join(piece.text for piece in node.children).replace("\0", "")
                return escaping.fenced(code, node.data["language"])
            case "maths":
                return f"$$\n{escaping.tex(node.children)}\n$$"
            case "pipe_table":
                return self._pipe_table(node)
            case "pro":
                return self._for("pro", node.children)
            case "cell":
                caption = self._inlines([Node("strong", children=node.children)])
                return self._spot(node.data["cell"]["number"], "cell", caption)
            case "figure":
                maker = self._makers.get(f"figure {node.data['name']}", 0)
                return _joined(self._spot(maker, "figure"), self._caption(node))
            case "table":
                return _joined(self._made(node), self._caption(node), self._table(node))
            case "tree":
                steps = self._list(node.children, 1)
                return _joined(self._made(node), outline(node.data["tree"], self._words), steps)
            case "slider":
                return _joined(self._made(node), self._slider(node))
            case "quiz":
                return self._quiz(node)
            case "answer" | "instructor" | "unresolved":
                return ""
            case kind if kind in _BOXES:
                return self._box(node)
        return self._inlines([node]).strip()

    def _for(self, audience: Audience, nodes: Iterable[Node]) -> str:
        outer, self._inlines.audience = self._inlines.audience, audience
        body = self.blocks(nodes)
        self._inlines.audience = outer
        return body

    def _spot(self, cell: int, kind: str, caption: str = "") -> str:
        self.spots.append(Spot(cell, kind, caption))
        return mark(len(self.spots) - 1)

    def _made(self, node: Node) -> str:
        key = re.split(r"\W", node.text)[0]
        return self._spot(self._makers.get(f"record {key}", 0), "record")

    def _heading(self, node: Node) -> str:
        words, level = self._inlines(node.children).strip(), max(node.data["level"], 2)
        if number := node.data.get("number"):
            part = self._words("part", number=number)
            return _joined(self._spot(0, "part"), f"{'#' * level} {part} · {words}")
        return f"{'#' * level} {words}"

    def _list(self, items: Sequence[Node], start: int | None) -> str:
        bullets = ["- " if start is None else f"{start + n}. " for n in range(len(items))]
        bodies = [self.blocks(item.children) for item in items]
        gap = "\n\n" if any("\n" in body for body in bodies) else "\n"
        return gap.join(
            bullet + re.sub(r"\n(?=.)", "\n" + " " * len(bullet), body)
            for bullet, body in zip(bullets, bodies, strict=True)
        )

    def _pipe_table(self, node: Node) -> str:
        rows = [row.children for row in walk(node.children) if row.kind == "tr"]
        rulers = [_RULERS.get(cell.data.get("align", ""), ":--") for cell in rows[0]]
        head, *body = [[self._table_cell(cell) for cell in row] for row in rows]
        return _grid([head, rulers, *body])

    def _table_cell(self, cell: Node) -> str:
        return re.sub(r"(?<!\\)\|", r"\\|", self._inlines(map(_without_bars, cell.children)))

    def _table(self, node: Node) -> str:
        columns = [
            [escaping.text(column["heading"]), "--:" if column["numeric"] else ":--"]
            + [escaping.text(cell) for cell in column["cells"]]
            for column in node.data["columns"]
        ]
        shown, total = node.data["shown"], node.data["total"]
        note = self._words("rows_shown", shown=f"{shown:,}", total=f"{total:,}")
        return _joined(_grid(zip(*columns, strict=True)), note if shown < total else "")

    def _caption(self, node: Node) -> str:
        words = self.blocks(node.children) or escaping.line(escaping.text(node.data.get("alt", "")))
        if "number" not in node.data:
            return words
        label = f"**{self._words(node.kind, number=node.data['number'])}.**"
        runs_on = not node.children or node.children[0].kind == "paragraph"
        return f"{label} {words}".strip() if runs_on else _joined(label, words)

    def _box(self, node: Node) -> str:
        label = self._words(node.kind, number=node.data.get("number", "")).strip()
        minutes = node.data.get("minutes")
        title = self._inlines([Node("strong", children=node.title)])
        facts = [f"**{label}**", title, self._words("minutes", minutes=minutes) if minutes else ""]
        box = _quoted(_joined(" · ".join(filter(None, facts)), self.blocks(node.children)))
        return _joined(box, self._spot(0, "exercise")) if node.kind == "exercise" else box

    def _quiz(self, node: Node) -> str:
        question, *options, _ = node.children
        several = sum(option.data["right"] for option in options) > 1
        labels = [Node("item", children=option.children[:1]) for option in options]
        pieces = (
            f"**{self._words('quiz')}**",
            self.blocks(question.children),
            self._words("quiz_several") if several else "",
            self._list(labels, None),
        )
        return _quoted(_joined(*pieces))

    def _slider(self, node: Node) -> str:
        states, note = node.children, ""
        if len(states) > _MOST_STATES:
            note = f"*{self._words('notebook_slider', count=len(states))}*"
            states = (states[node.data["start"]],)
        shown = [
            _joined(
                self._inlines([_strong(f"{node.data['label']}: {state.text}")]),
                self.blocks(state.children),
            )
            for state in states
        ]
        return _joined(*shown, note)


def _strong(words: str) -> Node:
    return Node("strong", children=(Node("text", text=words),))


def _joined(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))


def _quoted(markdown: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in markdown.split("\n"))


def _grid(rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _without_bars(node: Node) -> Node:
    """A bar would end the table's cell, and an escaped one is another symbol to TeX."""
    if node.kind != "maths":
        return replace(node, children=tuple(map(_without_bars, node.children)))
    source = escaping.tex(node.children).replace("\\|", r"\Vert ").replace("|", r"\vert ")
    return Node("maths", children=(Node("text", text=source),), data=node.data)
