"""A formula, given as text and values, as MathML for a page or as TeX for a notebook."""

from collections.abc import Sequence

from lessonpress.cache.scraps import remembered
from lessonpress.document import Node
from lessonpress.markup.tex.macros import Macros, expanded
from lessonpress.markup.tex.spellings import portable, simplest
from lessonpress.markup.tex.tokens import (
    FIRST_HOLE,
    HOLE,
    Tokens,
    check_braces,
    joined,
    tokenize,
    trimmed,
)
from lessonpress.markup.tex.values import Value, Words, with_values
from lessonpress.problems import Mistake


def typeset(pieces: Sequence[Node], display: bool, macros: Macros | None = None) -> str:
    """With placeholders, what is returned is for `fill_holes`: a value's sign can add brackets."""
    tex, values = _source(pieces)
    tokens = tokenize(tex)
    check_braces(tokens)
    macros = {} if macros is None else macros
    known = dict(macros) if values else macros
    tex = joined(expanded(tokens, macros))
    for name in [name for name in macros if macros[name] is not known.get(name)]:
        if HOLE.search("".join(macros[name].body + (macros[name].default or []))):
            del macros[name]
            raise Mistake("a value cannot go in a macro's definition", "pass it as an argument")
    mathml = _mathml(tex, values, display)
    return f"{display:d}{tex}" if values else mathml


def fill_holes(typeset: str, pieces: Sequence[Node]) -> str:
    if typeset.startswith("<"):
        return typeset
    return _mathml(typeset[1:], _source(pieces)[1], typeset[0] == "1")


def portable_tex(pieces: Sequence[Node], words: Words) -> str:
    tex, values = _source(pieces)
    return joined(trimmed(with_values(tokenize(tex), values, words)))


def _source(pieces: Sequence[Node]) -> tuple[str, dict[str, Value | None]]:
    """The TeX with a hole for each value, so that a value is never read as TeX."""
    tex, values = "", {}
    for index, piece in enumerate(pieces):
        if piece.kind == "unclosed":
            tex += "<<"
        elif piece.kind != "text" or not piece.text:  # a value that failed is left blank
            tex += (hole := chr(FIRST_HOLE + index))
            values[hole] = _value(piece)
        elif HOLE.search(piece.text):
            raise Mistake("this formula has a private-use character", "delete it")
        else:
            tex += piece.text
    return tex, values


def _value(piece: Node) -> Value | None:
    if piece.kind != "value":
        return None if piece.kind == "claim" else Value("0")
    _, colon, format_ = piece.data["expression"].rpartition(":")
    return Value(piece.text, piece.data.get("number", False), bool(colon) and "+" in format_)


@remembered
def _mathml(tex: str, values: dict[str, Value | None], display: bool) -> str:
    from lessonpress.markup.tex.converter import Converter
    from lessonpress.markup.tex.mathml_core import element, markup, respell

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
