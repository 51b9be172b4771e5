"""Respells the converter's MathML for browsers, which draw only the subset called MathML Core.

`theme/css/maths.css` does the rest: column alignment, rules, boxes and bold text.
"""

import re
import unicodedata
from collections.abc import Iterable
from html import escape
from xml.etree.ElementTree import Element

from lessonpress.model.problems import Mistake

# Notes on an operator, which are not published: it is spaced like `log`; where its limits go.
FUNCTION, LIMITS = "function", "limits"
TIGHT = {"lspace": "0em", "rspace": "0em"}

_ARGUMENTS = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "munder": 2, "mover": 2}
_ARGUMENTS |= {"msubsup": 3, "munderover": 3}
_STACKED = {"msub": "munder", "msup": "mover", "msubsup": "munderover"}
_SCRIPTED = (*_STACKED, *_STACKED.values())
_OPENING, _CLOSING, _BARS = tuple("([{⟨⌊⌈⟦"), tuple(")]}⟩⌋⌉⟧!"), ("|", "‖")
_ORDINARY = '∞∂∇∅∀∃∄¬⊤∠△□′″‴⁗%#&@\\.…⋯⋮⋱"*§'
_WITH_LIMITS = re.compile("max|min|lim|sup|inf|[∑∏∐⋀⋁⋂⋃⨀⨁⨂⨄⨆]")
_BOLD = {name: f"bold-{name}" for name in ("italic", "script", "fraktur")} | {"normal": "bold"}
_BOLD |= {"sans-serif": "sans-serif-bold", "sans-serif-italic": "sans-serif-bold-italic"}
_RULED = {"mover": "top", "munder": "bottom"}
_ACCENTS = {"^": "ˆ", "~": "˜"} | {accent: accent for accent in "¯→˙¨ˇ˘´`˚"}


def element(tag: str, content: str | Iterable[Element] = (), **attributes: str) -> Element:
    made = Element(tag, {name: value for name, value in attributes.items() if value})
    if isinstance(content, str):
        made.text = content
    else:
        made.extend(content)
    return made


def in_bold(whole: Element) -> Element:
    """The converter would drop the bold of a letter that has a font of its own."""
    for token in whole.iter():
        if token.text:
            is_italic = token.tag == "mi" and len(token.text) == 1
            variant = token.get("mathvariant", "italic" if is_italic else "normal")
            token.set("mathvariant", _BOLD.get(variant, variant))
    return whole


def markup(one: Element) -> str:
    # The library's own serialiser leaves `<` unescaped, so `\text{<b>}` would become a tag.
    hidden = (FUNCTION, LIMITS) if one.tag == "mo" else (FUNCTION, LIMITS, *TIGHT)
    attributes = "".join(
        f' {name}="{escape(value)}"'
        for name, value in one.attrib.items()
        if name not in hidden or (one.tag, name) == ("mpadded", "lspace")
    )
    return f"<{one.tag}{attributes}>{escape(one.text or '')}{''.join(map(markup, one))}</{one.tag}>"


def respell(one: Element) -> None:
    if len(one) != _ARGUMENTS.get(one.tag, len(one)):
        raise Mistake("a command in this formula lacks an argument", "check \\frac, ^ and _")
    for index, child in enumerate(one):
        while child.tag == "mrow" and len(child) == 1 and not child.attrib:
            one[index] = child = child[0]
        respell(child)
    if one.tag == "menclose":  # only Firefox knows it, so the stylesheet draws it everywhere
        one.tag, one.attrib = "mrow", {"data-notation": one.get("notation", "")}
    if one.tag in ("mi", "mn", "mo"):
        _classify(one)
        _restyle(one)
    elif one.tag in _STACKED:
        _place_limits(one)
    elif one.tag in _RULED and one[-1].text == "―":
        # Few fonts can stretch this line, so the stylesheet draws it.
        one.tag, one.attrib = "mrow", {"data-notation": _RULED[one.tag]}
        del one[-1]
    elif one.tag == "mover" and one[-1].text == "\u0303" and len("".join(one[0].itertext())) > 1:
        one.tag, one.attrib = "mrow", {"data-notation": "tilde"}  # Chromium does not stretch it
    elif one.tag == "mover" and one[0].tag != "mo" and one[-1].text in _ACCENTS:
        one[-1].text = _ACCENTS[one[-1].text or ""]
        one.set("accent", "true")
    elif one.tag not in _ARGUMENTS and len(one):
        one[:] = _spaced(list(one))


def _classify(token: Element) -> None:
    """The converter takes ∞ for an operator, and `;`, ⟨ and a typed ≤ for variables."""
    text = (token.text or "").removesuffix("\u0338")
    if len(text) != 1 or token.tag == "mn" or token.get("stretchy") == "true":
        return
    if text in _ORDINARY or "Α" <= text <= "Ω":
        token.tag = "mi"
        token.attrib.pop("stretchy", None)
        if text == "∇" or text.isalpha():  # upright, as in TeX
            token.set("mathvariant", token.get("mathvariant", "normal").removesuffix("-italic"))
    elif "minsize" in token.attrib:  # a binomial's bracket
        token.attrib = {"stretchy": "true", **TIGHT}
    elif text in (*_OPENING, *_CLOSING[:-1], *_BARS):
        token.tag, token.attrib = "mo", {"stretchy": "false", **TIGHT}
    elif token.tag == "mi" and (text in ":;·†" or unicodedata.category(text) == "Sm"):
        token.tag = "mo"
        if token.get("mathvariant") == "normal":
            del token.attrib["mathvariant"]


def _restyle(token: Element) -> None:
    """Bold, script and the like are characters of their own."""
    variant = token.get("mathvariant", "normal")
    if variant != "normal" and token.text:
        token.text = "".join(_styled(character, variant.upper()) for character in token.text)
        del token.attrib["mathvariant"]


def _styled(character: str, variant: str) -> str:
    letter = re.sub("LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(character, ""))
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


def _place_limits(scripted: Element) -> None:
    operator = scripted[0]
    movable = operator.tag == "mo" and (
        operator.get("movablelimits") == "true" or _WITH_LIMITS.fullmatch(operator.text or "")
    )
    where = operator.get(LIMITS, "movable" if movable else "never")
    if where != "never":
        scripted.tag = _STACKED[scripted.tag]
        if operator.tag == "mo":
            operator.set("movablelimits", "true" if where == "movable" else "false")


def _spaced(row: list[Element]) -> list[Element]:
    """TeX's spacing: none after a sign, and a thin one beside `log`."""
    spaced: list[Element] = []
    after_operand, open_bars = False, set[str]()
    for one, after in zip(row, [*row[1:], None], strict=True):
        base = _base(one)
        text = base.text or ""
        is_function = _is_function(base) and text != "mod"
        is_sign = text in ("−", "+", "±", "∓") and not after_operand
        if base.tag == "mo" and (is_function or is_sign or text == "/") and len(row) > 1:
            base.attrib |= TIGHT
        elif text == ":" and one.tag == "mo" and "lspace" not in one.attrib:
            one.attrib |= {"lspace": "0.278em", "rspace": "0.278em"}
            if after is not None and after.text == "=":
                one.attrib["rspace"] = after.attrib["lspace"] = "0em"
        if one.tag in _SCRIPTED and "minsize" in one[0].attrib:
            one[0] = element("mrow", [one[0], element("mi")])  # or Chromium ignores the `\Big`
        if is_function:
            spaced += [*_thin(after_operand), one, *_thin(_starts_operand(after))]
        else:
            spaced.append(one)
        if text in _BARS:
            after_operand = text in open_bars
            open_bars ^= {text}
        elif one.tag != "mspace":
            closes = text in _CLOSING or base.get("form") == "postfix"
            after_operand = not is_function and (base.tag != "mo" or closes)
    return spaced


def _base(one: Element) -> Element:
    return _base(one[0]) if one.tag in _SCRIPTED and len(one) else one


def _is_function(token: Element) -> bool:
    is_name = token.tag in ("mi", "mo") and re.fullmatch(r"[A-Za-z][A-Za-z\s]+", token.text or "")
    return bool(is_name or token.get(FUNCTION))


def _starts_operand(one: Element | None) -> bool:
    if one is None:
        return False
    base = _base(one)
    return base.tag != "mo" or base.text == "−" or _is_function(base)


def _thin(wanted: bool) -> list[Element]:
    return [Element("mspace", width="0.167em")] if wanted else []
