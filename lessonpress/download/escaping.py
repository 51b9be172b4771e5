"""Text that stays text in Jupyter and Colab, which both run MathJax over their Markdown."""

import re
from collections.abc import Iterable

from lessonpress.document import Node
from lessonpress.markup.mathml import NUMBER

_SYNTAX = re.compile(r"[`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|#(?=#*\s*$)")
_ENTITIES = re.compile(r"&(?=#?\w+;)|<|\\|@(?=@)")
_LINE_START = re.compile(r"^(\s*)(?:(\d+)(?=[.)](?:\s|$))|(?=[#>]|[-+](?:\s|$)|[-=][-=\s]*$))")
_TEX = {character: f"\\{character}" for character in "%$#&_{}"}
_TEX |= {"\\": r"\backslash ", "^": r"\wedge ", "~": r"\sim ", "<": r"\lt ", ">": r"\gt "}
_TEX |= {"|": r"\vert ", "`": "'", "@": "{@}"}
_TEX_PIECES = re.compile(f"([{re.escape(''.join(_TEX))}])")
_OPEN_TEXT = re.compile(r"(\\(?:text\w*|mbox))\s*\{[^{}]*$")


def one_line(words: str) -> str:
    return re.sub(r"[\0-\x1f\x85\u2028\u2029]+", " ", words)


def text(words: str) -> str:
    escaped = _SYNTAX.sub(r"\\\g<0>", _ENTITIES.sub(_entity, one_line(words)))
    return not_maths(escaped) if "$" in words or "\\" in words else escaped


def _entity(found: re.Match[str]) -> str:
    return {"&": "&amp;", "<": "&lt;"}.get(found[0], f"&#{ord(found[0])};")


def not_maths(markup: str) -> str:
    """Jupyter turns `\\$` into `$` first, and would then typeset what lies between two prices."""
    inner = markup.strip()
    return markup.replace(inner, f'<span class="tex2jax_ignore mathjax_ignore">{inner}</span>', 1)


def line(markup: str) -> str:
    """Keeps a line that starts with `1.`, `-` or `#` from becoming a list or a heading."""
    return _LINE_START.sub(lambda found: f"{found[2] or ''}\\", markup.strip(" "), count=1)


def ticks(code: str, least: int) -> str:
    """Enough backticks to hold this code."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])


def fenced(code: str, language: str = "") -> str:
    fence = ticks(code, 3)
    return "\n".join([fence + language.replace("`", ""), code.removesuffix("\n"), fence])


def tex(pieces: Iterable[Node]) -> str:
    """A formula's source, with each value set as a number or as words."""
    source = ""
    for piece in pieces:
        if piece.kind != "value":
            source += piece.text
        elif opened := _OPEN_TEXT.search(source):  # MathJax knows no commands inside \text
            source += f"}}{_value(piece.text)}{opened[1]}{{"
        else:
            source += _value(piece.text)
    return source.strip()


def _value(value: str) -> str:
    if NUMBER.fullmatch(value):
        return "{" + value.replace(",", "{,}").replace("%", r"\%") + "}"
    pieces = filter(None, _TEX_PIECES.split(one_line(value)))
    return "{" + "".join(_TEX.get(piece) or rf"\text{{{piece}}}" for piece in pieces) + "}"
