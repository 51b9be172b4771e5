"""Text that stays text in Jupyter and Colab, which both run MathJax over their Markdown."""

import re
from collections.abc import Sequence

from lessonpress.model.document import Node
from lessonpress.syntax.markup.mathml import portable_tex
from lessonpress.syntax.markup.tex.tokens import HOLE, Tokens, tokenize

_SYNTAX = re.compile(r"[`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|#(?=#*\s*$)")
_ENTITIES = re.compile(r"&(?=#?\w+;)|<|\\|@(?=@)")
_LINE_START = re.compile(r"^(\s*)(?:(\d+)(?=[.)](?:\s|$))|(?=[#>]|[-+](?:\s|$)|[-=][-=\s]*$))")
_TEX = {character: f"\\{character}" for character in "%$#&_{}"}
_TEX |= {"\\": r"\backslash ", "^": r"\wedge ", "~": r"\sim ", "<": r"\lt ", ">": r"\gt "}
_TEX |= {"|": r"\vert ", "`": "'", "@": "{@}"}
_TEX_PIECES = re.compile(f"([{re.escape(''.join(_TEX))}])")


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


def tex(pieces: Sequence[Node]) -> str:
    """A formula's source on one line, with each value set as a number or as words."""
    return portable_tex(pieces, _words)


def _words(value: str, text_command: str) -> Tokens:
    pieces = _TEX_PIECES.split(HOLE.sub("\ufffd", one_line(value)))
    if text_command and len(pieces) == 1:
        return [*pieces[0]]
    source = "".join(_TEX.get(piece) or rf"\text{{{piece}}}" for piece in pieces if piece)
    # MathJax knows no commands inside \text, so the value stands between two.
    return tokenize(f"}}{{{source}}}{text_command}{{" if text_command else source)
