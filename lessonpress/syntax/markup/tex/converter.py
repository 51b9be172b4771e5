"""Wraps latex2mathml, which silently prints or drops whatever it does not understand.

It is given only TeX that it handles: known commands, with every argument in braces. Arrays,
text and the like are built here, and pass through it as private-use characters called holes.
"""

import re
import unicodedata
from collections import Counter
from html import unescape
from xml.etree.ElementTree import Element

from latex2mathml import commands
from latex2mathml.converter import MOVABLE_LIMIT_TEXTS, convert_to_element
from latex2mathml.symbols_parser import SYMBOLS

from lessonpress.model.problems import Mistake, nearest
from lessonpress.syntax.markup.tex import arrays, words
from lessonpress.syntax.markup.tex.colours import read_colour
from lessonpress.syntax.markup.tex.environments import LINES, Environment
from lessonpress.syntax.markup.tex.mathml_core import FUNCTION, LIMITS, TIGHT, element, in_bold
from lessonpress.syntax.markup.tex.tokens import (
    FIRST_HOLE,
    HOLE,
    Reader,
    Tokens,
    divided,
    lacks_argument,
)

_FONTS = {f"\\{name}": f"\\math{name}" for name in ("rm", "bf", "it", "sf", "tt", "cal", "frak")}
_ARGUMENTS = {
    **dict.fromkeys((*commands.COMMANDS_WITH_ONE_PARAMETER, *commands.LOCAL_FONTS), 1),
    **dict.fromkeys(commands.COMMANDS_WITH_TWO_PARAMETERS, 2),
    r"\mathrlap": 1,
    r"\sideset": 3,
}
_SIZED = commands.BIG | commands.BIG_OPEN_CLOSE
_INFIX = (r"\over", r"\atop", r"\choose", r"\brace", r"\brack")
_SWITCHES = (*_INFIX, *commands.STYLES, *commands.MSTYLE_SIZES)
_SPACES = (r"\hspace", r"\hskip", r"\kern", r"\mkern", r"\mskip", r"\mspace")
_SHIFTS = {r"\raise": "voffset", r"\lower": "voffset", r"\moveright": "lspace"}
_SHIFTS |= {r"\moveleft": "lspace", r"\raisebox": "voffset"}
_PLAIN = {
    *(name for name, code in SYMBOLS.items() if unicodedata.category(chr(int(code, 16)))[0] != "M"),
    *(name for name, (tag, _) in commands.CONVERSION_MAP.items() if tag == "mspace"),
    *(*commands.FUNCTIONS, *commands.LIMIT, *MOVABLE_LIMIT_TEXTS, *_SWITCHES),
    *(r"\ ", r"\space", r"\nobreakspace", r"\bmod", r"\strut", r"\mathstrut"),
}
_DELIMITERS = {".": "", "<": "⟨", ">": "⟩", r"\lt": "⟨", r"\gt": "⟩", r"\backslash": "\\"}
_IN_ARRAYS = "put it in an environment such as aligned or array, outside any braces or \\left"
_MISPLACED = {
    "&": f"{_IN_ARRAYS}; write \\& for an ampersand",
    "\\\\": "end the \\text before the line ends",
    r"\end": "it has no \\begin inside the same braces",
    r"\right": "it has no \\left in the same cell and braces; \\left. is an invisible one",
    **dict.fromkeys((r"\hline", r"\hdashline", r"\cline"), "put it at the start of an array's row"),
    r"\multicolumn": "put it at the start of an array's cell",
    **dict.fromkeys((r"\ref", r"\eqref"), "formulas are not numbered; use \\tag{1}, and write (1)"),
}


class Converter:
    def __init__(self, display: bool) -> None:
        self._display = display
        self._holes: list[Element] = []

    def convert(self, tokens: Tokens) -> Element:
        return self._converted(self._row(tokens))

    def _converted(self, tex: str) -> Element:
        try:
            row = convert_to_element(f"{{{tex} }}")[0][0]
        except RecursionError:
            raise
        except Exception as error:  # the library has a class of its own for each fault
            name = type(error).__name__.removesuffix("Error")
            cause = re.sub(r"(?<!^)(?=[A-Z])", " ", name).lower()
            hint = "check its TeX; write \\$ for a dollar sign that starts no formula"
            raise Mistake(f"this formula cannot be typeset ({cause})", hint) from None
        for one in row.iter():
            one.text = one.text and unescape(one.text)
        _check_nothing_lost(tex, row)
        self._fill(row)
        return row

    def _fill(self, parent: Element) -> None:
        for index, child in enumerate(parent):
            if HOLE.fullmatch(child.text or ""):
                parent[index] = self._holes[ord(child.text or "") - FIRST_HOLE]
            else:
                self._fill(child)

    def _hole(self, content: Element) -> str:
        self._holes.append(content)
        return chr(FIRST_HOLE + len(self._holes) - 1)

    def _row(self, tokens: Tokens) -> str:
        if "\\\\" in tokens and len(divided(tokens, "\\\\")) > 1:
            return self._table(LINES, tokens)  # browsers break no line inside a formula
        if r"\tag" in tokens:
            line, tag = arrays.without_tag(tokens)
            tokens = line + tag
        reader = Reader(tokens)
        atoms: list[str] = []
        while token := reader.take():
            if token in (r"\limits", r"\nolimits") and atoms:
                operator = self._single(atoms.pop())
                operator.set(LIMITS, "always" if token == r"\limits" else "never")
                atoms.append(self._hole(operator))
            elif token in ("^", "_", "'") and (not atoms or atoms[-1] in _SWITCHES):
                atoms += ["{ }", self._atom(token, reader)]
            elif token != " ":
                atoms.append(self._atom(token, reader))
        # Spaces keep `2 e x` from being read as a length; a number's digits stay together.
        return re.sub(r"(?<=[\d.]) (?=\d)|(?<=\d) (?=\. \d)", "", " ".join(atoms))

    def _single(self, tex: str) -> Element:
        found = self._converted(tex)
        while found.tag == "mrow" and len(found) == 1 and not found.attrib:
            found = found[0]
        return found

    def _argument(self, command: str, reader: Reader) -> str:
        """In braces. Without them it is one token, and whatever that takes in turn."""
        if reader.peek() in ("^", "_"):
            raise lacks_argument(command)
        if reader.peek() == "{":
            return f"{{ {self._row(reader.argument(command))} }}"
        return f"{{ {self._atom(reader.argument(command)[0], reader)} }}"

    def _atom(self, token: str, reader: Reader) -> str:
        if token == "{":
            return self._group(reader.until(["}"], token))
        if token in ("^", "_"):
            return token + self._argument(token, reader)
        if token in _MISPLACED:
            raise Mistake(f'"{token}" cannot stand here in a formula', _MISPLACED[token])
        if token[0] != "\\":
            return token
        if made := self._layout_command(token, reader) or self._text_command(token, reader):
            return made
        if token in _ARGUMENTS:
            tex = token + "".join(self._argument(token, reader) for _ in range(_ARGUMENTS[token]))
            if token.endswith(("brace", "bracket")):  # its label goes above or below it
                return self._hole(element("mrow", self._converted(tex), **{LIMITS: "always"}))
            return f"{{{tex}}}"
        if token in _PLAIN:
            return token
        if text := words.character(token, reader):
            return self._run(text, "")[0]
        known = (*_ARGUMENTS, *words.TEXT, *_PLAIN, r"\operatorname", r"\left", r"\begin")
        hint = nearest(token, known, "check its spelling, or define it with \\newcommand")
        raise Mistake(f"this formula has an unknown command, {token}", hint)

    def _group(self, tokens: Tokens) -> str:
        tex = self._row(tokens)
        if len(tokens) == 1 and not tokens[0].isalnum():
            alone = self._single(tex)
            if alone.tag in ("mi", "mo"):  # braces take away an operator's space, as in `1{,}000`
                alone.attrib |= TIGHT
                return self._hole(alone)
        return f"{{ {tex} }}"

    def _layout_command(self, token: str, reader: Reader) -> str:
        """Commands that arrange things; nothing for any other."""
        match token:
            case r"\begin":
                return self._table(*arrays.read_environment(reader))
            case r"\left":
                left = self._bracket(token, reader)
                hint = "close it in the same cell and braces; \\right. is an invisible one"
                inner = self._row(reader.closed(token, r"\right", hint))
                return _bracketed(left, inner, self._bracket(r"\right", reader))
            case r"\middle":
                return self._bracket(token, reader, lspace="0.167em", rspace="0.167em")
            case _ if token in _SIZED:
                return self._bracket(token, reader, **_SIZED[token][1])
            case r"\sqrt":
                index = reader.optional(token)
                root = f"[{{ {self._row(index)} }}]" if index else ""
                return f"{{\\sqrt{root}{self._argument(token, reader)}}}"
            case r"\genfrac":
                return self._fraction(token, reader)
            case r"\above" | r"\abovewithdelims" | r"\atopwithdelims":
                ends = [reader.word(token) for _ in range(2 * token.endswith("delims"))]
                return " ".join([token, *ends, reader.length(token) if "above" in token else ""])
            case _ if token in commands.EXTENSIBLE_ARROWS:
                below = self._row(reader.optional(token) or [])
                labels = (below, self._argument(token, reader))
                arrow = element("mo", unescape(commands.EXTENSIBLE_ARROWS[token]), stretchy="true")
                under, over = (self._converted(rf"\;\; {label} \;\;") for label in labels)
                return self._hole(element("mover", [element("munder", [arrow, under]), over]))
            case _ if token in _SPACES:
                reader.skip("*")
                return self._hole(element("mspace", width=reader.length(token)))
            case _ if token in _SHIFTS:
                shift = ("-" if token in (r"\lower", r"\moveleft") else "") + reader.length(token)
                moved = self._converted(self._argument(token, reader))
                return self._hole(element("mpadded", moved, **{_SHIFTS[token]: shift}))
            case r"\rule":
                reader.optional(token)
                size = {"width": reader.length(token), "height": reader.length(token)}
                return self._hole(element("mspace", mathbackground="currentColor", **size))
            case r"\smash":
                reader.optional(token)
                return self._argument(token, reader)
        return ""

    def _text_command(self, token: str, reader: Reader) -> str:
        """Commands for words, fonts and colours; nothing for any other."""
        match token:
            case _ if token in words.TEXT:
                return self._text(reader.argument(token), words.TEXT[token])
            case _ if token in _FONTS:
                return f"{{{_FONTS[token]}{{ {self._row(reader.rest())} }}}}"
            case r"\boldsymbol":
                return self._hole(in_bold(self._converted(self._argument(token, reader))))
            case r"\widehat" | r"\widetilde":
                accent = element("mo", "\u0302" if "hat" in token else "\u0303", stretchy="true")
                base = self._converted(self._argument(token, reader))
                return self._hole(element("mover", [base, accent], accent="true"))
            case r"\color":
                return f"{{\\color{{{read_colour(token, reader)}}} {self._row(reader.rest())} }}"
            case r"\textcolor":
                return f"{{\\color{{{read_colour(token, reader)}}}{self._argument(token, reader)}}}"
            case r"\colorbox":
                colour = read_colour(token, reader)
                text = self._converted(self._text(reader.argument(token), ""))
                return self._hole(element("mpadded", text, mathbackground=colour))
            case r"\tag":
                starred, label = reader.skip("*"), reader.argument(token)
                return r"\qquad" + self._text(label if starred else ["(", *label, ")"], "")
            case r"\operatorname" | r"\mathop":
                return self._operator(token, reader)
            case r"\not":
                while reader.skip(r"\!") or reader.skip(r"\;"):
                    pass
                symbol = self._single(self._argument(token, reader))
                if len(symbol.text or "") != 1:
                    raise Mistake("\\not must come before one symbol", "use \\cancel{…} for more")
                symbol.text = unicodedata.normalize("NFC", f"{symbol.text}\u0338")
                return self._hole(symbol)
            case r"\unicode":
                return self._hole(element("mi", words.by_number(reader.word(token))))
            case _ if re.match(r"\\verb[^A-Za-z]", token):
                return self._hole(element("mtext", token[6:-1], mathvariant="monospace"))
        return ""

    def _table(self, kind: Environment, body: Tokens) -> str:
        if kind is LINES and "\\\\" not in body:
            return f"{{ {self._row(body)} }}"
        outer, self._display = self._display, kind.display
        table = self._hole(arrays.table(kind, body, self.convert))
        self._display = outer
        left, right = (Reader([end]) for end in kind.brackets)
        return _bracketed(self._bracket(r"\left", left), table, self._bracket(r"\right", right))

    def _bracket(self, command: str, reader: Reader, **attributes: str) -> str:
        written = reader.word(command)
        symbol = _DELIMITERS.get(written)
        if symbol is None:
            symbol = chr(int(SYMBOLS[written], 16)) if written in SYMBOLS else written
            if len(symbol) != 1 or symbol.isalnum() or symbol in "&^_":
                hint = "follow it with one such as ( or \\{, or with a full stop for none"
                raise Mistake(f"{command} in this formula lacks its bracket", hint)
        form = "postfix" if command.endswith(("r", "right")) else ""
        attributes = {**TIGHT, "stretchy": "true", "symmetric": "true", **attributes}
        return self._hole(element("mo", symbol, form=form, **attributes)) if symbol else " "

    def _fraction(self, token: str, reader: Reader) -> str:
        ends = [self._bracket(token, Reader(reader.argument(token) or ["."])) for _ in range(2)]
        rule, _style = reader.argument(token), reader.argument(token)
        parts = [self._converted(self._argument(token, reader)) for _ in range(2)]
        thickness = Reader(rule).length(token) if rule else ""
        fraction = self._hole(element("mfrac", parts, linethickness=thickness))
        return _bracketed(ends[0], fraction, ends[1])

    def _operator(self, token: str, reader: Reader) -> str:
        has_limits = token == r"\mathop" or reader.skip("*")
        name = reader.argument(token)
        letters = "".join(name).replace(" ", "").replace(r"\,", "\u2009").replace(r"\_", "_")
        if token != r"\mathop" and re.fullmatch(r"(?:[^\W_]|[-\u2009])+", letters):
            operator = element("mo", letters, movablelimits="true" if has_limits else "")
        else:
            tex = self._row(name)
            operator = self._single(tex if token == r"\mathop" else rf"\mathrm{{ {tex} }}")
            if has_limits and self._display:
                operator.set(LIMITS, "always")
        operator.set(FUNCTION, "true")
        return self._hole(operator)

    def _text(self, tokens: Tokens, variant: str) -> str:
        reader, run = Reader(tokens), ""
        pieces: list[str] = []
        while token := reader.take():
            if (character := words.character(token, reader)) is not None:
                run += character
                continue
            pieces += self._run(run, variant)
            run = ""
            if token in words.SWITCHES:
                variant = words.SWITCHES[token]
            elif token not in commands.MSTYLE_SIZES:
                pieces.append(self._in_text(token, reader, variant))
        return f"{{ {' '.join(pieces + self._run(run, variant))} }}"

    def _run(self, text: str, variant: str) -> list[str]:
        spaced = text.replace(" ", "\xa0")  # browsers trim ordinary spaces
        return [self._hole(element("mtext", spaced, mathvariant=variant))] if text else []

    def _in_text(self, token: str, reader: Reader, variant: str) -> str:
        match token:
            case "{":
                group = reader.until(["}"], token)
                script = "" if group else reader.peek()
                if script in ("^", "_") and reader.skip(script):  # `\textsuperscript`, `\degree`
                    return "{ }" + self._atom(script, reader)
                return self._text(group, variant)
            case "$" if token in reader:
                return self._group(reader.until([token], r"\text"))
            case "$":  # a price
                return self._run(token, variant)[0]
            case r"\(":
                return self._group(reader.until([r"\)"], token))
            case r"\color" | r"\textcolor":
                colour = read_colour(token, reader)
                coloured = reader.rest() if token == r"\color" else reader.argument(token)
                return f"{{\\color{{{colour}}}{self._text(coloured, variant)}}}"
            case r"\underline":
                return f"{{\\underline{self._text(reader.argument(token), variant)}}}"
            case _ if token in words.TEXT:
                return self._text(reader.argument(token), words.TEXT[token] or variant)
        return self._atom(token, reader)


def _bracketed(left: str, inner: str, right: str) -> str:
    """In a row of their own, where brackets stretch to fit what is between them."""
    if any(command in inner.split() for command in _INFIX):
        inner = f"{{ {inner} }}"
    return f"{{ {left} {inner} {right} }}"


def _check_nothing_lost(tex: str, row: Element) -> None:
    """Each letter, digit and hole that went in came out, and no command was printed."""
    shown = "".join(row.itertext())
    if raw := re.search(r"\\[A-Za-z]+", " ".join(row.itertext())):
        raise Mistake(f"this formula has an unknown command, {raw[0]}", "check its spelling")
    written = re.sub(r"\\color\{.*?\}|\\above.*?\d[a-z]{2}|\\[A-Za-z]+", "", tex)
    lost = Counter(filter(_is_content, written)) - Counter(shown)
    if lost:
        what = next((f'"{one}"' for one in lost if one.isalnum()), "a part")
        raise Mistake(f"typesetting this formula would lose {what}", "write it in a plainer way")


def _is_content(character: str) -> bool:
    return character.isalnum() or ord(character) >= FIRST_HOLE
