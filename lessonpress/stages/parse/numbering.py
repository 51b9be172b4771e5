"""Gives parts, blocks and footnotes their numbers and anchors.

This needs no values, so an anchor survives a change of data, and numbers run on across a wall.
Instructor sections are not numbered: every edition then has the same Figure 2.
"""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import force_setattr

from lessonpress.blocks import BLOCKS
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import AUDIENCES, Audience, Node, inside, is_part, plain, slugify
from lessonpress.model.payloads import Heading
from lessonpress.syntax.markup.placeholders import PLACEHOLDER

_NOT_WORDS = re.compile(rf"{PLACEHOLDER.pattern}|[.\[\]]")
_THEME_IDS = "lp-"


class _Numbering:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.footnotes: dict[str, int] = {}
        self.anchored: list[tuple[Node, Audience, str]] = []

    def visit(self, nodes: Iterable[Node], audience: Audience, top: bool) -> None:
        for node in nodes:
            if node.kind == "heading":
                if top and node.payload_as(Heading).level == 2 and audience != "instructor":
                    force_setattr(node, "number", str(self._next("part")))
                self.anchored.append((node, audience, slugify(plain(node.children)) or "part"))
            elif node.kind == "footnote" and audience != "instructor":
                number = self.footnotes.setdefault(node.text, len(self.footnotes) + 1)
                force_setattr(node, "number", str(number))
            elif node.kind in BLOCKS:
                self._block(node, audience)
            if node.children or node.title:
                is_top = top and node.kind == "pro"
                self.visit(node.title + node.children, inside(node, audience), is_top)

    def _block(self, node: Node, audience: Audience) -> None:
        block = BLOCKS[node.kind]
        if block.numbered and audience != "instructor":
            part = self.counts["part"] if block.numbered == "by part" else 0
            number = self._next(f"{node.kind} {part}")
            force_setattr(node, "number", f"{part}.{number}" if part else str(number))
        if block.anchored or "id" in node.options:
            name = slugify(plain(node.title) or _NOT_WORDS.sub(" ", node.text))
            wanted = name if block.defines_term else f"{node.kind}-{name}"
            self.anchored.append((node, audience, wanted.strip("-") or node.kind))

    def _next(self, kind: str) -> int:
        self.counts[kind] += 1
        return self.counts[kind]


def number(nodes: Iterable[Node], report: Diagnostics) -> None:
    """Changes the nodes in place, to spare a copy of the tree. Parse hands them on after this."""
    numbering = _Numbering()
    numbering.visit(nodes, "free", top=True)
    taken: set[str] = set()
    repeats: Counter[str] = Counter()

    def turn(item: tuple[Node, Audience, str]) -> tuple[int, bool]:
        # Public anchors are chosen first, so that they never depend on paid words.
        node, audience, _ = item
        return 0 if is_part(node) else AUDIENCES.index(audience), "id" not in node.options

    for node, audience, wanted in sorted(numbering.anchored, key=turn):
        if audience == "pro" and is_part(node) and node.payload_as(Heading).underlined:
            message = 'the "---" under this text makes it a heading, which the wall would publish'
            report.add(node.line, message, 'put an empty line before the "---", or write "## …"')
        anchor = own = node.options.get("id")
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
        force_setattr(node, "anchor", anchor)
