"""Recognises formulas, and tells them from prices."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from lessonpress.model import limits
from lessonpress.syntax.markup.tex.macros import DEFINERS

_CLOSERS = {"$$": "$$", "\\[": "\\]", "\\(": "\\)"}
# A closing `$` before a digit or a placeholder starts another price.
_DOLLARS = re.compile(
    r"\$((?:\\(?:text\w*|[mhf]box|[rlc]lap)\{[^{}]*\}|\\.|[^\\$`])++)\$(?!\d|<<)", re.DOTALL
)
# A command, or lone letters among operators, as in `f(x) + 1`.
_LOOKS_LIKE_TEX = re.compile(
    r"[\\^_={]|^(?=.*[A-Za-z])(?:[A-Za-z](?![A-Za-z])|[-+*/<>()|,.'\d\s])+$"
)
_ENVIRONMENT = re.compile(r"\\begin\{([A-Za-z]+\*?)\}")
_DEFINITION_LINES = 50
_DEFINITION = re.compile(r"(\\[A-Za-z]+)\*?(?:\s*\{|\\[A-Za-z])")


def maths_plugin(md: MarkdownIt) -> None:
    md.inline.ruler.before("escape", "maths", _inline)
    md.block.ruler.before("fence", "maths", _block, {"alt": ["paragraph"]})
    md.block.ruler.before("fence", "definitions", _definitions)


def formula_at(text: str, start: int, end: int) -> tuple[str, bool, int] | None:
    """The TeX that starts here, whether it is displayed, and the position after it."""
    end = min(end, start + limits.FORMULA_CHARACTERS)
    found = _paired(text, start, end) or _dollars(text, start, end)
    is_escape = found and text.startswith("\\[", start) and found[0] == found[0].strip()
    if found and is_escape and not re.search(r"[\\^_={+<>]", found[0]):
        return None  # `\[sic\]` is CommonMark's way to write brackets
    return found


def _inline(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "$\\":
        return False
    found = formula_at(state.src, state.pos, state.posMax)
    if not found:
        return False
    tex, display, after = found
    if not silent:
        token = state.push("maths", "", 0)
        token.content, token.meta["display"] = tex, display
    state.pos = after
    return True


def _paired(text: str, start: int, end: int) -> tuple[str, bool, int] | None:
    opener, closer = _delimiters(text, start, end)
    close = text.find(closer, start + len(opener), end) if opener else -1
    if close < 0:
        return None
    after = close + len(closer)
    tex = text[start + 2 : close] if opener in _CLOSERS else text[start:after]
    return (tex, opener != "\\(", after) if tex.strip() else None


def _delimiters(text: str, start: int, end: int) -> tuple[str, str]:
    """What opens a formula here, and what will close it; both empty if nothing does."""
    if environment := _ENVIRONMENT.match(text, start, end):
        return environment[0], f"\\end{{{environment[1]}}}"
    opener = text[start : start + 2]
    return (opener, _CLOSERS[opener]) if opener in _CLOSERS else ("", "")


def _dollars(text: str, start: int, end: int) -> tuple[str, bool, int] | None:
    match = _DOLLARS.match(text, start, end)
    if not match or (match[1][0] in ")]" and text[start - 1 : start] in ("(", "[")):
        return None  # `Price ($)` names a unit
    tex, letter_follows = match[1], text[match.end() : match.end() + 1].isalpha()
    if tex != tex.strip():
        # Jupyter users pad formulas; a price is followed by its number, or follows it.
        words = re.sub(r"<<.*?>>", "0", tex)
        is_price = text[start - 1 : start].isdigit() or (
            words[0] in "0123456789." and "\\" not in words
        )
        starts_another = tex[-1].isspace() and letter_follows
        if is_price or starts_another or not _LOOKS_LIKE_TEX.search(words):
            return None
    elif (tex[0].isdigit() or tex.startswith("<<")) and (
        tex[-1] in "(["
        or (letter_follows and _is_price(tex, _DOLLARS.match(text, match.end() - 1, end)))
    ):
        return None
    return tex, False, match.end()


def _is_price(tex: str, following: re.Match[str] | None) -> bool:
    """`$5 in US$s` has words, and in `$9/$k$` the second `$` opens a formula. Not so `$1$s`."""
    has_words = re.search(r"\s[A-Za-z]{2}", re.sub(r"<<.*?>>|\{[^{}]*\}", "0", tex))
    is_finished = re.search(r"(?:[^\W_]|[})\]!]|>>|\\.)$", tex)
    return bool(has_words or (not is_finished and following and not following[1][-1].isspace()))


def _block(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """A formula on lines of its own, which may then start with `-`, `=` or `>`."""
    start = state.bMarks[first] + state.tShift[first]
    if not state.src.startswith(("$$", "\\[", "\\begin"), start) or state.is_code_block(first):
        return False
    above = max(state.bMarks[state.line], start - limits.FORMULA_CHARACTERS)
    if silent and state.src.count("$$", above, start) % 2:
        return False  # this `$$` closes a formula that began in the paragraph
    lines = _formula_lines(state, first, last)
    text = "\n".join(lines)
    found = _paired(text, 0, len(text))
    opener, closer = _delimiters(lines[0], 0, len(lines[0]))
    if not found and not silent and (lines[0].rstrip() == "$$" or _starts_tex(lines[0], opener)):
        state.env["report"].add(
            first + 1,
            "this formula is not closed",
            f"end it with {closer}, with no empty line inside and within "
            f"{limits.FORMULA_CHARACTERS:,} characters",
        )
    if not found or text[found[2] :].strip():
        return False
    if not silent:
        state.line = first + len(lines)
        token = state.push("maths", "", 0)
        token.content, token.map = found[0], [first, state.line]
        token.meta["display"] = True
    return True


def _starts_tex(line: str, opener: str) -> bool:
    """Prose may start with `$$` or `\\[` too, but not with a command after it."""
    is_environment = opener.startswith("\\begin") and not re.search("[a-z]{3} [a-z]{3}", line)
    return is_environment or bool(opener and re.match(r"\s*\\[A-Za-z]{2}", line[len(opener) :]))


def _definitions(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """A macro's definition on lines of its own needs no dollars, as in pandoc and Quarto."""
    start = state.bMarks[first] + state.tShift[first]
    found = _DEFINITION.match(state.src, start, state.eMarks[first])
    if not found or found[1] not in DEFINERS or state.is_code_block(first):
        return False
    text, depth = "", 0
    for line in range(first, min(last, first + _DEFINITION_LINES)):
        text += (own := _line(state, line)) + "\n"
        if not own or own.startswith(":::") or len(text) > limits.FORMULA_CHARACTERS:
            return False
        bare = re.sub(r"\\\W|%.*", "", own)
        depth += bare.count("{") - bare.count("}")
        if depth <= 0:
            break
    if not re.search(r"(?:\}|\\[A-Za-z]+)\s*$", bare):
        return False  # a sentence about a definition
    state.line = line + 1
    token = state.push("maths", "", 0)
    token.content, token.map, token.meta["display"] = text, [first, state.line], True
    return True


def _formula_lines(state: StateBlock, first: int, last: int) -> list[str]:
    """From the line that opens a formula to the one that closes it, or to where it cannot go on."""
    lines = [_line(state, first)]
    opener, closer = _delimiters(lines[0], 0, len(lines[0]))
    size, rest = len(lines[0]), lines[0][len(opener) :]
    for line in range(first + 1, last):
        if closer in rest:
            break
        rest = _line(state, line)
        size += len(rest) + 1
        reopens = opener != closer and rest.startswith(opener)
        if not rest or reopens or rest.startswith(":::") or size > limits.FORMULA_CHARACTERS:
            break
        lines.append(rest)
    return lines


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
