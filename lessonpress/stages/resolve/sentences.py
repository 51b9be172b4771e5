"""Reads a tree as sentences, for messages and advice that quote the author's words."""

import re
from collections.abc import Iterable, Iterator

from lessonpress.model.document import Node

Sentence = tuple[Node, ...]  # text, code, maths, values, claims and comments, with no nesting

_PROSE = frozenset({"paragraph", "heading", "th", "td", "raw", "maths", "fence"})
_WHOLE = frozenset({"text", "code", "value", "claim", "comment"})
_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<![.!?])[.!?]++[\"”’)]*+(?:\s+|$)")


def sentences(nodes: Iterable[Node]) -> Iterator[Sentence]:
    return (sentence for passage in passages(nodes) for sentence in passage)


def passages(nodes: Iterable[Node]) -> Iterator[list[Sentence]]:
    """The sentences of each paragraph, title or table."""
    for node in nodes:
        if node.title:
            yield list(_divided(_pieces(node.title)))
        if node.kind == "pipe_table":
            yield list(sentences(node.children))
        elif node.kind in _PROSE:
            yield list(_divided(_pieces([node])))
            yield from passages(child for child in node.children if child.kind == "footnote")
        else:
            yield from passages(node.children)


def _pieces(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        if node.kind in ("maths", "fence"):
            # Their text is not prose: it has no full stops, and its numbers are not results.
            for piece in node.children:
                yield Node("code", piece.line, piece.text) if piece.kind == "text" else piece
        elif node.kind in _WHOLE:
            yield node
        elif node.kind != "footnote":
            yield from _pieces(node.children)


def _divided(pieces: Iterable[Node]) -> Iterator[Sentence]:
    """A claim or comment after a full stop belongs to the sentence before it."""
    current: list[Node] = []
    ended = False
    for piece in pieces:
        for part, ends in _parts(piece):
            if ended and part.kind not in ("claim", "comment") and part.text.strip():
                yield tuple(current)
                current, ended = [], False
            current.append(part)
            ended = ended or ends
    if current:
        yield tuple(current)


def _parts(piece: Node) -> Iterator[tuple[Node, bool]]:
    if piece.kind != "text":
        yield piece, False
        return
    start, line = 0, piece.line
    for end in _END.finditer(piece.text):
        text = piece.text[start : end.end()]
        yield Node("text", line, text), True
        start, line = end.end(), line + text.count("\n")
    if start < len(piece.text):
        yield Node("text", line, piece.text[start:]), False
