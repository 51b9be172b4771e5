"""A lesson's static form as plain Markdown, with a mark wherever code could stand."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from lessonpress.blocks import static_form
from lessonpress.blocks.static import wrap
from lessonpress.formats.notebook import escaping
from lessonpress.formats.notebook.inlines import Inlines
from lessonpress.formats.notebook.weaving import Spot, mark
from lessonpress.model.document import Audience, Node, walk
from lessonpress.model.payloads import Alignment, Fence, Heading, List, Made

_RULERS = {"left": ":--", "center": ":-:", "right": "--:"}


class Prose:
    def __init__(self, inlines: Inlines, makers: dict[str, int]) -> None:
        self._inlines, self._words, self._makers = inlines, inlines.words, makers
        self.spots: list[Spot] = []

    def whole(self, nodes: Iterable[Node]) -> str:
        body = self.blocks(nodes)
        notes = [
            f"<sup>{note.number}</sup> {self._for(audience, note.children)}"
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
                return self._list(node.children, node.payload_as(List))
            case "quote":
                return _quoted(self.blocks(node.children))
            case "rule":
                return "***"
            case "fence":
                code = "".join(piece.text for piece in node.children).replace("\0", "")
                return escaping.fenced(code, node.payload_as(Fence).language)
            case "maths":
                return f"$$\n{escaping.tex(node.children)}\n$$"
            case "pipe_table":
                return self._pipe_table(node)
            case "pro":
                return self._for("pro", node.children)
            case "source":
                made = node.payload_as(Made)
                cell = int(made.name) if made.kind == "cell" else self._makers.get(made.key, 0)
                return self._spot(cell, made.kind, self._inlines([wrap("strong", *node.title)]))
            case "workspace":
                return self._spot(0, "workspace")
            case "unsearched" | "entry":
                return self.blocks(node.children)
            case "spoiler" | "instructor" | "unresolved":
                return ""
            case "raw" | "text":
                return self._inlines([node]).strip()
        return self.blocks(static_form(node))

    def _for(self, audience: Audience, nodes: Iterable[Node]) -> str:
        outer, self._inlines.audience = self._inlines.audience, audience
        body = self.blocks(nodes)
        self._inlines.audience = outer
        return body

    def _spot(self, cell: int, kind: str, caption: str = "") -> str:
        self.spots.append(Spot(cell, kind, caption))
        return mark(len(self.spots) - 1)

    def _heading(self, node: Node) -> str:
        words, level = self._inlines(node.children).strip(), max(node.payload_as(Heading).level, 2)
        if node.number:
            part = self._words("part", number=node.number)
            return _joined(self._spot(0, "part"), f"{'#' * level} {part} · {words}")
        return f"{'#' * level} {words}"

    def _list(self, items: Sequence[Node], style: List) -> str:
        start = style.start
        bullets = ["- " if start is None else f"{start + n}. " for n in range(len(items))]
        bodies = [self.blocks(item.children) for item in items]
        gap = "\n\n" if any("\n" in body for body in bodies) else "\n"
        markdown = gap.join(
            bullet + re.sub(r"\n(?=.)", "\n" + " " * (4 if style.outline else len(bullet)), body)
            for bullet, body in zip(bullets, bodies, strict=True)
        )
        return markdown.replace("\n\n", "\n") if style.outline else markdown

    def _pipe_table(self, node: Node) -> str:
        rows = [row.children for row in walk(node.children) if row.kind == "tr"]
        rulers = [_RULERS.get(cell.payload_as(Alignment).side, ":--") for cell in rows[0]]
        head, *body = [[self._table_cell(cell) for cell in row] for row in rows]
        return _grid([head, rulers, *body])

    def _table_cell(self, cell: Node) -> str:
        return re.sub(r"(?<!\\)\|", r"\\|", self._inlines(map(_without_bars, cell.children)))


def _joined(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))


def _quoted(markdown: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in markdown.split("\n"))


def _grid(rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _without_bars(node: Node) -> Node:
    """A bar would end the table's cell, and an escaped one is another symbol to TeX."""
    if node.kind != "maths":
        children = tuple(map(_without_bars, node.children))
        return replace(node, children=children) if children else node
    source = escaping.tex(node.children).replace("\\|", r"\Vert ").replace("|", r"\vert ")
    return replace(node, children=(Node("text", text=source),))
