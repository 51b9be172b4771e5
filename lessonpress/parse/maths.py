"""Recognises formulas, and tells them from prices."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from lessonpress import limits

_CLOSERS = {"$$": "$$", "\\[": "\\]", "\\(": "\\)"}
# A closing `$` before a digit or a placeholder starts another price.
_DOLLARS = re.compile(r"\$((?:\\text\w*\{[^{}]*\}|\\.|[^\\$`])++)\$(?!\d|<<)", re.DOTALL)
# A command, or lone letters among operators, as in `f(x) + 1`.
_LOOKS_LIKE_TEX = re.compile(
    r"[\\^_={]|^(?=.*[A-Za-z])(?:[A-Za-z](?![A-Za-z])|[-+*/<>()|,.'\d\s])+$"
)
_ENVIRONMENT = re.compile(
    r"\\begin\{((?:align|equation|eqnarray|gather|multline|aligned|cases|[pbv]?matrix|array)\*?)\}"
)


def maths_plugin(md: MarkdownIt) -> None:
    md.inline.ruler.before("escape", "maths", _inline)
    md.block.ruler.before("fence", "maths", _block, {"alt": ["paragraph"]})


def _inline(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "$\\":
        return False
    end = min(state.posMax, state.pos + limits.FORMULA_CHARACTERS)
    found = _paired(state.src, state.pos, end) or _dollars(state.src, state.pos, end)
    if not found:
        return False
    tex, display, after = found
    is_escape = state.src[state.pos + 1] == "[" and state.src[state.pos] == "\\"
    if is_escape and tex == tex.strip() and not re.search(r"[\\^_={+<>]", tex):
        return False  # `\[sic\]` is CommonMark's way to write brackets
    if not silent:
        token = state.push("maths", "", 0)
        token.content, token.meta["display"] = tex, display
    state.pos = after
    return True


def _paired(text: str, start: int, end: int) -> tuple[str, bool, int] | None:
    """The TeX, whether it is displayed, and the position after it."""
    if environment := _ENVIRONMENT.match(text, start, end):
        closer = f"\\end{{{environment[1]}}}"
        after = text.find(closer, start, end) + len(closer)
        return (text[start:after], True, after) if after >= len(closer) else None
    opener = text[start : start + 2]
    close = text.find(_CLOSERS[opener], start + 2, end) if opener in _CLOSERS else -1
    if close < 0 or not text[start + 2 : close].strip():
        return None
    return text[start + 2 : close], opener != "\\(", close + 2


def _dollars(text: str, start: int, end: int) -> tuple[str, bool, int] | None:
    match = _DOLLARS.match(text, start, end)
    if not match:
        return None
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
    elif (tex[0].isdigit() or tex.startswith("<<")) and (tex[-1] in "([" or letter_follows):
        return None  # `$9 ($k$ seats)`: the second `$` opens a formula
    return tex, False, match.end()


def _block(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """A formula on lines of its own, which may then start with `-`, `=` or `>`."""
    start = state.bMarks[first] + state.tShift[first]
    if not state.src.startswith(("$$", "\\[", "\\begin"), start) or state.is_code_block(first):
        return False
    if silent and state.src.count("$$", state.bMarks[state.line], start) % 2:
        return False  # this `$$` closes a formula that began in the paragraph
    text = ""
    for line in range(first, last):
        content = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
        if not content or content.startswith(":::") or len(text) > limits.FORMULA_CHARACTERS:
            break
        text += content + "\n"
        if found := _paired(text, 0, len(text)):
            if text[found[2] :].strip():
                return False
            if not silent:
                token = state.push("maths", "", 0)
                token.content, token.map = found[0], [first, line + 1]
                token.meta["display"] = True
                state.line = line + 1
            return True
    if not silent and text.startswith("$$\n"):
        state.env["notes"].add(
            first + 1,
            "this formula is not closed",
            "end it with $$, with no empty line inside and within "
            f"{limits.FORMULA_CHARACTERS:,} characters",
        )
    return False
