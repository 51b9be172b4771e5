"""Divides a lesson into the passages that a search leads to: its opening, parts and definitions."""

import re
from collections.abc import Iterable, Sequence
from html import unescape

from msgspec import Struct, convert

from lessonpress.model.document import SPOKEN, Node, plain
from lessonpress.model.results import Cell

_RUN_ON = frozenset({"em", "strong", "s", "link", "term"})
# An excerpt must not give an answer away.
_UNSEARCHED = frozenset({"option", "explanation", "answer", "claim", "comment"})
_TABLE_ROWS = 50
_TEX = re.compile(r"[\\{%]")  # the last may start a comment


class Passage(Struct, gc=False):
    anchor: str
    heading: str
    pieces: list[str]
    continued: bool = False  # its heading is on the other side of a wall, and is found there
    text: str = ""


def free_passages(nodes: Iterable[Node], lead: Iterable[str]) -> list[Passage]:
    sentences = [
        f"{line.rstrip('.')}. " if line[-1].isalnum() else f"{line} " for line in lead if line
    ]
    return _Reading(Passage("", "", sentences), nodes).passages()


def paid_passages(free: Iterable[Node], sections: Sequence[Iterable[Node]]) -> list[Passage]:
    """The free text only says in which part each section begins."""
    walls = _Reading(Passage("", "", []), free).walls
    return [
        passage
        for number, nodes in enumerate(sections, 1)
        if (part := walls.get(number))  # a wall inside an answer is never reached
        for passage in _Reading(Passage(part.anchor, part.heading, [], True), nodes).passages()
    ]


class _Reading:
    def __init__(self, first: Passage, nodes: Iterable[Node]) -> None:
        self.found = [first]
        self.current = first
        self.walls: dict[int, Passage] = {}
        self._read(nodes)

    def passages(self) -> list[Passage]:
        for passage in self.found:
            passage.text = "".join(passage.pieces).replace("\n", " ").strip()
        return [passage for passage in self.found if passage.text or not passage.continued]

    def _start(self, node: Node, heading: Iterable[Node], continued: bool = False) -> None:
        self.current = Passage(node.data["anchor"], plain(heading), [], continued)
        self.found.append(self.current)

    def _read(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            kind = node.kind
            if kind in SPOKEN:
                self.current.pieces.append(node.text)
            elif kind in _RUN_ON:
                self._read(node.children or (Node("text", text="…"),))
            elif kind == "paragraph":
                self._read(node.children)
                self.current.pieces.append(" ")
            elif kind not in _UNSEARCHED:
                self._block(node)

    def _block(self, node: Node) -> None:
        part, add = self.current, self.current.pieces.append
        match node.kind:
            case "heading" if node.data.get("anchor"):
                self._start(node, node.children)
            case "definition" if node.data.get("anchor"):
                self._start(node, node.title)
                self._read(node.children)
                self.current = part
            case "wall":
                self.walls[node.data["section"]] = part
                for heading in node.children[-1:]:
                    self._start(heading, heading.children, continued=True)
            case "slider":
                self._read(node.children[node.data["start"]].children)
            case "maths":
                add(_formula(node))
            case "raw":
                add("".join(map(_raw, node.children)))
            case "footnote":
                add(" (")
                self._read(node.children)
                add(") ")
            case _:
                self._read(node.title)
                add(" ")
                self._read(node.children)
                if node.kind == "table":
                    add(_table(node))
                elif node.kind == "cell" and "nocode" not in node.data["options"]:
                    add(f" {convert(node.data['cell'], Cell).code}")
                add(" ")


def _formula(node: Node) -> str:
    """A simple one as it is written; of any other, only its values."""
    if not any(piece.kind == "text" and _TEX.search(piece.text) for piece in node.children):
        return "".join(piece.text for piece in node.children) + " " * bool(node.data["display"])
    values = [piece.text for piece in node.children if piece.kind == "value"]
    return " ".join([" …", *values, ""])


def _raw(piece: Node) -> str:
    if piece.kind == "text":
        return unescape(piece.text)
    return piece.text if piece.kind == "value" else " "


def _table(node: Node) -> str:
    columns = [
        [column["heading"], *column["cells"][:_TABLE_ROWS]] for column in node.data["columns"]
    ]
    return " ".join(cell for row in zip(*columns, strict=True) for cell in row)
