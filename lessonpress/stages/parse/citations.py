"""Moves each footnote to where it is cited, so that it is cut with the text that cites it."""

from collections.abc import Iterable

from msgspec.structs import replace

from lessonpress.blocks import BLOCKS
from lessonpress.model import limits
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Audience, Node, inside, may_see, walk, walk_by_audience
from lessonpress.model.payloads import Link
from lessonpress.model.problems import nearest

_DEFINITIONS = ("footnote_text", "link_definition")


class _Citations:
    def __init__(self, nodes: tuple[Node, ...], report: Diagnostics) -> None:
        self.report = report
        self.footnotes: dict[str, tuple[Node, Audience]] = {}
        self.links: dict[str, tuple[Node, Audience]] = {}
        self.sizes: dict[str, int] = {}  # of each footnote
        for node, audience in walk_by_audience(nodes):
            if node.kind == "link_definition":
                self.links.setdefault(node.text, (node, audience))
            elif node.kind == "footnote_text":
                label = node.options["label"]
                if self.footnotes.setdefault(label, (node, audience))[0] is not node:
                    report.add(node.line, f"the footnote [^{label}] is defined twice", "rename one")
                if any(inner.kind == "footnote" for inner in walk(node.children)):
                    report.add(node.line, "a footnote cannot cite a footnote", "join the two")
                    self.footnotes[label] = replace(node, children=()), audience
                self.sizes.setdefault(label, sum(map(_size, walk(node.children))))

    def placed(self, nodes: Iterable[Node], audience: Audience, depth: int) -> tuple[Node, ...]:
        return tuple(self._place(n, audience, depth) for n in nodes if n.kind not in _DEFINITIONS)

    def _place(self, node: Node, audience: Audience, depth: int) -> Node:
        # A footnote's blocks now lie inside those around its mark.
        is_block = node.kind in BLOCKS or node.kind == "heading"
        if depth > (limits.NESTING if is_block else 2 * limits.NESTING):
            raise self.report.too_deep(node.line)
        if node.kind == "footnote":
            if node.text not in self.footnotes:
                hint = nearest(node.text, self.footnotes, f'add a line "[^{node.text}]: …"')
                self.report.add(node.line, f"the footnote [^{node.text}] is not defined", hint)
                return Node("text", node.line)
            text = self._visible(self.footnotes[node.text], node, audience)
            self.report.weigh(node.line, self.sizes[node.text])
            node = replace(node, children=text.children)
        elif node.kind in ("link", "image") and (link := node.payload_as(Link)).label in self.links:
            self._visible(self.links[link.label], node, audience)
            self.report.weigh(node.line, len(link.href) + len(link.title))
        if not (node.children or node.title):
            return node
        children = self.placed(node.children, inside(node, audience), depth + 1)
        title = self.placed(node.title, audience, depth + 1)
        return replace(node, children=children, title=title)

    def _visible(self, defined: tuple[Node, Audience], citing: Node, audience: Audience) -> Node:
        definition, its_audience = defined
        if not may_see(audience, its_audience):
            self.report.add(
                citing.line,
                f'this {citing.kind} is defined inside "::: {its_audience}", but used outside it',
                "move its definition out of that section; it is published only where it is used",
            )
        return definition


def _size(node: Node) -> int:
    return limits.PIECE_BYTES + len(node.text) + len(f"{node.payload or ''}{node.options}")


def place_citations(nodes: tuple[Node, ...], report: Diagnostics) -> tuple[Node, ...]:
    return _Citations(nodes, report).placed(nodes, "free", 0)
