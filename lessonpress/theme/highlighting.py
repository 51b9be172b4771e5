"""Highlights code."""

from functools import cache
from html import escape

from pygments.token import Comment, Generic, Keyword, Name, Number, Operator, String
lazy from pygments.lexer import Lexer
lazy from pygments.lexers import get_lexer_by_name
lazy from pygments.util import ClassNotFound

from lessonpress.cache.functions import disk_cached

# A few calm colours. Pygments' own formatter marks up every token, which triples a listing's size.
_CLASSES: dict[tuple[str, ...], str] = {
    Comment: "c",
    Generic.Deleted: "gd",
    Generic.Inserted: "gi",
    Generic.Prompt: "c",
    Keyword: "k",
    Operator.Word: "k",
    Name.Tag: "k",
    Name.Builtin: "nb",
    Name.Class: "nf",
    Name.Decorator: "nf",
    Name.Function: "nf",
    Name.Attribute: "nf",
    Number: "m",
    String: "s",
}


def listing(code: str, language: str) -> str:
    named = f' class="language-{escape(language)}"' if language else ""
    body = _highlighted(code, language)
    return f'<div class="highlight"><pre tabindex="0"><code{named}>{body}</code></pre></div>\n'


@disk_cached
def _highlighted(code: str, language: str) -> str:
    lexer = _lexer(language)
    if not lexer:
        return escape(code, quote=False)
    pieces, current = [], ""
    for token, text in lexer.get_tokens(code):
        style = _class(token)
        if style != current:
            pieces.append(("</span>" if current else "") + (style and f'<span class="{style}">'))
            current = style
        pieces.append(escape(text, quote=False))
    return "".join(pieces) + ("</span>" if current else "")


@cache
def _class(token: tuple[str, ...]) -> str:
    """A token type is a tuple of names, such as ("Name", "Builtin"), from the most general."""
    return _CLASSES.get(token) or (_class(token[:-1]) if token else "")


@cache
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language, stripnl=False, ensurenl=False) if language else None
    except ClassNotFound:
        return None
