"""Turns one notebook cell into Markdown tokens, reading it as Jupyter would."""

import re
from typing import Any

from markdown_it.token import Token

from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.problems import Origin
from lessonpress.syntax.markup.dialect import block_tokens

HTML_HEADING = re.compile(
    r"\s*(?:<center>\s*)?<h([1-6])(?![^>]*\bid=)[^>]*>((?:(?!</h).)*)</h\1>\s*(?:</center>\s*)?",
    re.IGNORECASE | re.DOTALL,
)
VERBATIM = re.compile(r"<(script|style|pre|code|textarea)\b|<!--", re.IGNORECASE)
# Classic Jupyter needs the backslashes doubled. A code span is matched only to be passed over.
DOUBLED = re.compile(
    r"(?<!`)(`++).{0,2000}?\1|\\(\\\(.{1,2000}?)\\(\\\))|\\(\\\[.{1,2000}?)\\(\\\])", re.DOTALL
)


def markdown_tokens(text: str, start: int, env: dict[str, Any]) -> list[Token]:
    """`start` is the line of the whole notebook on which this cell starts."""
    report: Diagnostics = env["report"]
    env["report"] = own = Diagnostics(Origin(report.origin.path))
    found = block_tokens(text, env)
    env["report"] = report
    for problem in own.problems:
        report.add(start + problem.line - 1, problem.message, problem.hint)
    tokens = [adapted for token in found for adapted in _adapted(token)]
    for token in tokens:
        token.map = [line + start - 1 for line in token.map] if token.map else None
    return tokens


def _adapted(token: Token) -> list[Token]:
    if token.type == "inline" and "\\\\" in token.content:
        token.content = DOUBLED.sub(
            lambda m: m[0] if m[1] else "".join(m.groups("")), token.content
        )
    elif token.type == "fence" and token.map and ":::" not in token.content:
        # The end of a cell closes a fence.
        lines = len(token.content.splitlines())
        if token.map[1] - token.map[0] - lines < 2:
            token.type = "code_block"
    elif token.type == "html_block" and (title := HTML_HEADING.fullmatch(token.content)):
        return _wrapped("heading", f"h{title[1]}", " ".join(title[2].split()), token)
    elif token.type == "html_block" and _holds_maths(token.content):
        return _wrapped("paragraph", "p", token.content.strip(), token)
    return [token]


def _holds_maths(html: str) -> bool:
    """Jupyter typesets maths inside HTML too."""
    return bool(re.search(r"\$|\\[(\[]", html)) and not VERBATIM.search(html) and ":::" not in html


def _wrapped(kind: str, tag: str, content: str, at: Token) -> list[Token]:
    return [
        Token(f"{kind}_open", tag, 1, map=at.map, hidden=True),
        Token("inline", "", 0, map=at.map, content=content),
        Token(f"{kind}_close", tag, -1),
    ]


def raw_tokens(text: str, start: int, _: dict[str, Any]) -> list[Token]:
    shown = text.strip("\n")
    token = Token(
        "code_block", "", 0, map=[start - 1, start], content=f"{shown}\n", meta={"raw": True}
    )
    return [token] if shown.strip() else []
