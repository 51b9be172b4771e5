"""Divides a lesson into the passages that a search leads to: its opening, parts and definitions."""

import re
from collections.abc import Iterable, Sequence
from html import unescape

from msgspec import Struct

from lessonpress.blocks import static_form
from lessonpress.model.document import SPOKEN, Node, plain
from lessonpress.model.payloads import Maths, Wall

_RUN_ON = frozenset({"em", "strong", "s", "link", "term"})
_SET_APART = frozenset({"paragraph", "list", "item", "quote", "rule", "break", "fence"})
_SET_APART |= {"pipe_table", "thead", "tbody", "tr", "th", "td"}
# An excerpt must not give an answer away, so spoilers are among these.
_UNSEARCHED = frozenset({"spoiler", "words", "workspace", "claim", "comment", "unresolved"})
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
        self.current = Passage(node.anchor, plain(heading), [], continued)
        self.found.append(self.current)

    def _read(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            kind = node.kind
            if kind in SPOKEN:
                self.current.pieces.append(node.text)
            elif kind in _RUN_ON:
                self._read(node.children or (Node("text", text="…"),))
            elif kind in _SET_APART:
                self._read(node.children)
                self.current.pieces.append(" ")
            elif kind not in _UNSEARCHED:
                self._other(node)

    def _other(self, node: Node) -> None:
        part, add = self.current, self.current.pieces.append
        match node.kind:
            case "heading" if node.anchor:
                self._start(node, node.children)
            case "entry":
                self._start(node, node.title)
                self._read(node.children)
                self.current = part
            case "wall":
                self.walls[node.payload_as(Wall).section] = part
                for heading in node.children[-1:]:
                    self._start(heading, heading.children, continued=True)
            case "unsearched":
                add(" ")
            case "maths":
                add(_formula(node))
            case "raw":
                add("".join(map(_raw, node.children)))
            case "footnote":
                add(" (")
                self._read(node.children)
                add(") ")
            case "heading" | "source" | "image" | "attachment":
                self._read(node.title)
                add(" ")
                self._read(node.children)
                add(" ")
            case _:
                self._read(static_form(node))


def _formula(node: Node) -> str:
    """A simple one as it is written; of any other, only its values."""
    if not any(piece.kind == "text" and _TEX.search(piece.text) for piece in node.children):
        return "".join(piece.text for piece in node.children) + " " * node.payload_as(Maths).display
    values = [piece.text for piece in node.children if piece.kind == "value"]
    return " ".join([" …", *values, ""])


def _raw(piece: Node) -> str:
    if piece.kind == "text":
        return unescape(piece.text)
    return piece.text if piece.kind == "value" else " "
