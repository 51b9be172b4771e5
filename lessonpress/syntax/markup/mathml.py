"""A formula, given as text and values, as MathML for a page or as TeX for a notebook."""

from collections.abc import Sequence
from itertools import groupby

from lessonpress.cache.functions import disk_cached
from lessonpress.model import payloads
from lessonpress.model.document import Node
from lessonpress.model.problems import Mistake
from lessonpress.syntax.markup.tex.aliases import portable, simplest
from lessonpress.syntax.markup.tex.macros import Macros, expanded
from lessonpress.syntax.markup.tex.tokens import (
    FIRST_HOLE,
    HOLE,
    Tokens,
    check_braces,
    joined,
    tokenize,
    trimmed,
)
from lessonpress.syntax.markup.tex.values import Value, Words, with_values
lazy from lessonpress.syntax.markup.tex.converter import Converter
lazy from lessonpress.syntax.markup.tex.mathml_core import element, markup, respell


class _Held(str):
    """A placeholder's hole, which a macro may carry into a later formula."""

    piece: Node


def with_macros(pieces: tuple[Node, ...], macros: Macros) -> tuple[Node, ...]:
    """Moves the formula's definitions into `macros`, and expands the macros that it uses."""
    held: dict[str, _Held] = {}
    for hole, piece in _holes(pieces).items():
        held[hole] = _Held(hole)
        held[hole].piece = piece
    written = [held.get(token, token) for token in tokenize(_source(pieces))]
    check_braces(written)
    if (tokens := expanded(written, macros)) == written:
        return pieces
    done: list[Node] = []
    for is_held, run in groupby(trimmed(tokens), lambda token: isinstance(token, _Held)):
        if is_held:
            done += [token.piece for token in run if isinstance(token, _Held)]
        else:
            done.append(Node("text", pieces[0].line, joined(run)))
    # A claim is checked even where it is in a comment or an unused definition.
    claims = (piece for piece in pieces if piece.kind != "text" and piece.text.startswith("assert"))
    return (*done, *(claim for claim in claims if claim not in done))


def typeset(pieces: Sequence[Node], display: bool) -> str:
    """A placeholder counts as 0, so that a formula is checked before its script has run."""
    return _mathml(_source(pieces), _values(pieces), display)


def portable_tex(pieces: Sequence[Node], words: Words) -> str:
    tokens = portable(tokenize(_source(pieces)))
    return joined(trimmed(with_values(tokens, _values(pieces), words)))


def _source(pieces: Sequence[Node]) -> str:
    """The TeX with a hole for each value, so that a value is never read as TeX."""
    if any(piece.kind == "text" and HOLE.search(piece.text) for piece in pieces):
        raise Mistake("this formula has a private-use character", "delete it")
    return "".join(
        chr(FIRST_HOLE + at) if _is_hole(piece) else piece.text for at, piece in enumerate(pieces)
    )


def _holes(pieces: Sequence[Node]) -> dict[str, Node]:
    return {chr(FIRST_HOLE + at): piece for at, piece in enumerate(pieces) if _is_hole(piece)}


def _is_hole(piece: Node) -> bool:
    # A value that failed is left as empty text.
    return piece.kind != "text" or not piece.text


def _values(pieces: Sequence[Node]) -> dict[str, Value | None]:
    return {hole: _value(piece) for hole, piece in _holes(pieces).items()}


def _value(piece: Node) -> Value | None:
    if piece.kind != "value":
        return None if piece.kind == "claim" else Value("0")
    value = piece.payload_as(payloads.Value)
    _, colon, format_ = value.expression.rpartition(":")
    return Value(piece.text, value.is_number, bool(colon) and "+" in format_)


@disk_cached
def _mathml(tex: str, values: dict[str, Value | None], display: bool) -> str:
    tokens = simplest(with_values(portable(tokenize(tex)), values, _words))
    try:
        row = Converter(display).convert(tokens)
        math = element("math", [row] if len(row) else [], display="block" if display else "inline")
        respell(math)
        return markup(math)
    except RecursionError:
        raise Mistake("this formula is nested too deeply", "show it in parts") from None


def _words(value: str, text_command: str) -> Tokens:
    safe = (one if one.isalnum() else rf"\unicode{{{ord(one)}}}" for one in value if one != "\0")
    return tokenize("".join(safe) if text_command else rf"\text{{{''.join(safe)}}}")
