"""Gives parts, blocks and footnotes their numbers and anchors.

This needs no values, so an anchor survives a change of data, and numbers run on across a wall.
Instructor sections are not numbered: every edition then has the same Figure 2.
"""

import re
from collections import Counter
from collections.abc import Iterable

from lessonpress.blocks import BLOCKS
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import AUDIENCES, Audience, Node, inside, plain, slugify
from lessonpress.syntax.markup.placeholders import PLACEHOLDER

_NOT_WORDS = re.compile(rf"{PLACEHOLDER.pattern}|[.\[\]]")
_THEME_IDS = "lp-"
ANSWERS = ("answer", "explanation")


class _Numbering:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.footnotes: dict[str, int] = {}
        self.anchored: list[tuple[Node, Audience, str]] = []

    def visit(self, nodes: Iterable[Node], audience: Audience, top: bool, in_answer: bool) -> None:
        for node in nodes:
            if node.kind == "heading":
                if top and node.data["level"] == 2 and audience != "instructor":
                    node.data["number"] = str(self._next("part"))
                    self.counts["example"] = 0
                self.anchored.append((node, audience, slugify(plain(node.children)) or "part"))
            elif node.kind == "footnote" and audience != "instructor":
                number = self.footnotes.setdefault(node.text, len(self.footnotes) + 1)
                node.data["number"] = str(number)
            elif node.kind in BLOCKS:
                self._block(node, audience)
                if node.kind == "cell":  # its tags are known only once its script has run
                    node.data.update(audience=audience, in_answer=in_answer)
            if node.children or node.title:
                within = inside(node, audience)
                is_top, is_answer = top and node.kind == "pro", in_answer or node.kind in ANSWERS
                self.visit(node.title + node.children, within, is_top, is_answer)

    def _block(self, node: Node, audience: Audience) -> None:
        block = BLOCKS[node.kind]
        if block.numbered and audience != "instructor":
            number, part = self._next(node.kind), self.counts["part"]
            by_part = node.kind == "example" and part
            node.data["number"] = f"{part}.{number}" if by_part else str(number)
        if block.anchored or "id" in node.data["options"]:
            name = slugify(plain(node.title) or _NOT_WORDS.sub(" ", node.text))
            wanted = name if node.kind == "definition" else f"{node.kind}-{name}"
            self.anchored.append((node, audience, wanted.strip("-") or node.kind))

    def _next(self, kind: str) -> int:
        self.counts[kind] += 1
        return self.counts[kind]


def number(nodes: Iterable[Node], report: Diagnostics) -> None:
    """Completes the nodes' `data`; parse hands them on only after this."""
    numbering = _Numbering()
    numbering.visit(nodes, "free", top=True, in_answer=False)
    taken: set[str] = set()
    repeats: Counter[str] = Counter()

    def turn(item: tuple[Node, Audience, str]) -> tuple[int, bool]:
        # Public anchors are chosen first, so that they never depend on paid words.
        node, audience, _ = item
        is_part = node.kind == "heading" and "number" in node.data
        return 0 if is_part else AUDIENCES.index(audience), "id" not in node.data["options"]

    for node, audience, wanted in sorted(numbering.anchored, key=turn):
        if audience == "pro" and "number" in node.data and "underlined" in node.data:
            message = 'the "---" under this text makes it a heading, which the wall would publish'
            report.add(node.line, message, 'put an empty line before the "---", or write "## …"')
        anchor = own = node.data["options"].get("id")
        if own is not None and (own in taken or not re.fullmatch(r"[\w-]+", own)):
            message = f'the id "{own}" is taken, or is not letters, digits and hyphens'
            report.add(node.line, message, "choose another")
        if (own or wanted).startswith(_THEME_IDS):
            if own:
                report.add(
                    node.line,
                    f'ids that start with "{_THEME_IDS}" are the theme\'s',
                    "choose another",
                )
            wanted = wanted.replace("-", "_", 1)  # as for "LP relaxation"
        while not anchor or anchor in taken:
            repeats[wanted] += 1
            anchor = wanted if repeats[wanted] == 1 else f"{wanted}-{repeats[wanted]}"
        taken.add(anchor)
        node.data["anchor"] = anchor
