"""Typesets TeX as MathML. A value goes in afterwards, through a hole, so it is never TeX."""

import re
from collections.abc import Sequence
from html import escape, unescape
from typing import TYPE_CHECKING

from lessonpress.cache.scraps import remembered
from lessonpress.document import Node
from lessonpress.markup.macros import with_macros
from lessonpress.markup.tex import REVEALED, supported
from lessonpress.problems import Mistake

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_FIRST_HOLE = 0xF0000  # a private-use plane, which no formula needs
_HOLE = re.compile("<mi[^>]*>([\U000f0000-\U000fffff])</mi>|([\U000f0000-\U000fffff])")
NUMBER = re.compile(r"[-−+]?[\d.,]+%?")
_NOT_PUBLISHED = ("xmlns", "href", "style", "class", "id")


def typeset(pieces: Sequence[Node], display: bool, macros: dict[str, str] | None = None) -> str:
    tex = "".join(
        chr(_FIRST_HOLE + index) if piece.kind == "placeholder" else _as_written(piece)
        for index, piece in enumerate(pieces)
    )
    bare = re.sub(r"\\.", "", tex)
    if bare.count("{") != bare.count("}"):
        raise Mistake("this formula's braces do not match", "close each { with a }")
    return _mathml(with_macros(tex, {} if macros is None else macros), display)


@remembered
def _mathml(tex: str, display: bool) -> str:
    from latex2mathml.converter import convert_to_element

    from lessonpress.markup.mathml_core import respell

    try:
        element = convert_to_element(supported(tex), display="block" if display else "inline")
    except Exception as error:  # the library raises a class of its own for each fault, and others
        cause = re.sub(r"(?<!^)(?=[A-Z])", " ", type(error).__name__.removesuffix("Error")).lower()
        hint = "check its TeX; write \\$ for a dollar sign that starts no formula"
        raise Mistake(f"this formula cannot be typeset ({cause})", hint) from None
    try:
        respell(element)
        return _markup(element)
    except RecursionError:
        raise Mistake("this formula is nested too deeply", "give its parts names") from None


def fill_holes(mathml: str, pieces: Sequence[Node]) -> str:
    def value(hole: re.Match[str]) -> str:
        index = ord(hole[1] or hole[2]) - _FIRST_HOLE
        text = pieces[index].text if index < len(pieces) else ""
        if hole[2]:
            return escape(text)
        tag = "mn" if NUMBER.fullmatch(text) else "mtext"
        return f"<{tag}>{escape(text)}</{tag}>"

    return _HOLE.sub(value, mathml)


def _as_written(piece: Node) -> str:
    return "<<" if piece.kind == "unclosed" else piece.text


def _markup(element: "Element") -> str:
    # The library's own serialiser leaves `<` unescaped, so `\text{<b>}` would become a tag.
    text = (element.text or "").translate(REVEALED)
    if element.tag in ("mi", "mo") and re.fullmatch(r"\\[A-Za-z]+", text):
        raise Mistake(f"this formula has an unknown command, {text}", "check its spelling")
    attributes = "".join(
        f' {name}="{escape(unescape(value))}"'
        for name, value in element.attrib.items()
        if name not in _NOT_PUBLISHED
    )
    children = "".join(map(_markup, element))
    return f"<{element.tag}{attributes}>{escape(text)}{children}</{element.tag}>"
