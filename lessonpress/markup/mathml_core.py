"""Respells the converter's MathML for browsers, which draw only the subset called MathML Core.

`theme/css/maths.css` does the rest: column alignment, boxes and bold text.
"""

import re
import unicodedata
from html import unescape
from xml.etree.ElementTree import Element

from latex2mathml.symbols_parser import convert_symbol

from lessonpress.problems import Mistake

_ARGUMENTS = {"mfrac": 2, "msub": 2, "msup": 2, "msubsup": 3, "mroot": 2}
_ROWS = ("mrow", "mtd", "msqrt", "mstyle")
_SCRIPTED = ("msub", "msup", "msubsup", "munder", "mover", "munderover")
_OPENING, _CLOSING = tuple("([{⟨⌊⌈"), tuple(")]}⟩⌋⌉!")
_BARS = ("|", "‖", "∥")
_TIGHT = {"lspace": "0em", "rspace": "0em"}
_WITH_LIMITS = re.compile(r"(arg\s?)?(max|min)|lim.*|sup|inf")
_RULED = {"mover": "top", "munder": "bottom"}
_ACCENTS = {"^": "ˆ", "~": "˜", "¯": "¯", "→": "→", "˙": "˙", "¨": "¨"}


def respell(element: Element) -> None:
    if len(element) > _ARGUMENTS.get(element.tag, len(element)):
        _regroup(element)
    if len(element) < _ARGUMENTS.get(element.tag, 0):
        raise Mistake("a command in this formula lacks an argument", "check \\frac, ^ and _")
    for child in element:
        respell(child)
    if element.text:
        element.text = unescape(element.text)
    if element.get("minsize") and (code := convert_symbol(element.text or "")):
        element.text = chr(int(code, 16))  # after \big, the converter leaves a command as it is
    if element.tag == "menclose":  # only Firefox knows it, so the stylesheet draws it everywhere
        element.tag, element.attrib = "mrow", {"data-notation": element.get("notation", "")}
    if element.tag in ("mi", "mn", "mo"):
        _restyle(element)
    elif element.tag == "mtable":
        _rule(element)
    elif element.tag in _RULED and _last(element) == "―":
        # Few fonts can stretch this line, so the stylesheet draws it.
        element.attrib = {"data-notation": _RULED[element.tag]}
        element.tag = "mrow"
        del element[-1]
    elif element.tag == "mover" and (accent := _ACCENTS.get(_last(element))):
        element[-1].text = accent
        element.set("accent", "true")
    elif element.tag in _ROWS and len(element):
        element[:] = _lines(_spaced(_fenced(list(element))))


def _regroup(element: Element) -> None:
    """The converter gives a matrix or a binomial as three arguments, its brackets among them."""
    for at in reversed(range(len(element) - 2)):
        three = element[at : at + 3]
        if [one.tag for one in three] in (["mo", "mtable", "mo"], ["mo", "mfrac", "mo"]):
            element[at : at + 3] = [_element("mrow", three)]
    base = len(element) - _ARGUMENTS[element.tag] + 1
    if base > 1 and element.tag in _SCRIPTED:  # as with `\mod n^2`
        element[:base] = [_element("mrow", element[:base])]


def _last(element: Element) -> str:
    return (element[-1].text or "") if len(element) else ""


def _rule(table: Element) -> None:
    """Moves an array's rules to the cell or row before each, where the stylesheet can draw them."""
    columns, rows = (table.attrib.pop(name, "").split() for name in ("columnlines", "rowlines"))
    for pieces, rules in ((table, rows), *((row, columns) for row in table)):
        for piece, rule in zip(pieces[:-1], rules, strict=False):
            if rule != "none":
                piece.set("data-rule", rule)


def _restyle(token: Element) -> None:
    """Bold, script and the like are characters of their own."""
    variant = token.get("mathvariant", "normal")
    if variant != "normal" and token.text:
        token.text = "".join(_styled(character, variant.upper()) for character in token.text)
        del token.attrib["mathvariant"]


def _styled(character: str, variant: str) -> str:
    letter = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(character, ""))
    style = re.sub("(?<!DOUBLE)(?<!SANS)-", " ", variant)
    # Unicode had a few letters before it had the alphabets, and has no italic digits.
    older = f"{style.replace('FRAKTUR', 'BLACK-LETTER')} {letter}"
    upright = f"MATHEMATICAL {style.removesuffix(' ITALIC')} {letter}"
    for name in (f"MATHEMATICAL {style} {letter}", older, upright):
        try:
            return unicodedata.lookup(name)
        except KeyError:
            continue
    return character


def _fenced(row: list[Element]) -> list[Element]:
    """A matrix and its brackets get a row of their own, where the brackets stretch to fit it."""
    fenced: list[Element] = []
    for element in row:
        fenced.append(element)
        if len(fenced) >= 3 and fenced[-2].tag == "mtable":
            ends = fenced[-3], element
            if all(end.tag == "mo" and end.text in _OPENING + _CLOSING + _BARS for end in ends):
                for end in ends:
                    end.attrib = {"stretchy": "true", **_TIGHT}
                fenced[-3:] = [_element("mrow", fenced[-3:])]
    return fenced


def _spaced(row: list[Element]) -> list[Element]:
    """TeX's spacing: none after a sign or around a bar, and a thin one beside `log`."""
    spaced: list[Element] = []
    for before, element, after in zip([None, *row], row, [*row[1:], None], strict=False):
        base = _base(element)
        text = base.text or ""
        if _is_function(base):
            _set_function(element, base)
            spaced += _thin(_ends_operand(before))
            spaced += [element, *_thin(_starts_operand(after))]
            continue
        is_sign = text in ("−", "+", "±") and not _ends_operand(before)
        is_bar = text in _BARS and base.get("stretchy") == "false"
        if base.tag == "mo" and (is_sign or is_bar or text == "/" or (text, len(row)) == (",", 1)):
            base.attrib |= _TIGHT
        spaced.append(element)
    return spaced


def _base(element: Element) -> Element:
    return _base(element[0]) if element.tag in _SCRIPTED and len(element) else element


def _is_function(token: Element) -> bool:
    return token.tag in ("mi", "mo") and bool(
        re.fullmatch(r"[A-Za-z][A-Za-z\s]+", token.text or "")
    )


def _set_function(element: Element, name: Element) -> None:
    if element.tag in ("msub", "munder") and _WITH_LIMITS.fullmatch(name.text or ""):
        element.tag, name.tag = "munder", "mo"
        name.set("movablelimits", "true")
    if name.tag == "mo":
        name.attrib |= _TIGHT


def _ends_operand(element: Element | None) -> bool:
    if element is None or element.get("linebreak"):
        return False
    base = _base(element)
    return base.text in _CLOSING + _BARS if base.tag == "mo" else not _is_function(base)


def _starts_operand(element: Element | None) -> bool:
    return element is not None and (_base(element).tag != "mo" or _is_function(_base(element)))


def _thin(wanted: bool) -> list[Element]:
    return [Element("mspace", width="0.167em")] if wanted else []


def _lines(row: list[Element]) -> list[Element]:
    """Browsers break no line inside a formula, so `\\\\` becomes the rows of a table."""
    lines: list[list[Element]] = [[]]
    for element in row:
        if element.get("linebreak") == "newline":
            lines.append([])
        else:
            lines[-1].append(element)
    if len(lines) == 1:
        return row
    table = _element("mtable", [_element("mtr", [_element("mtd", one)]) for one in lines if one])
    table.set("displaystyle", "true")
    return [table]


def _element(tag: str, children: list[Element]) -> Element:
    element = Element(tag)
    element.extend(children)
    return element
