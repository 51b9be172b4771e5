"""Tells a fence that is meant to show a marker from one that took it in by accident."""

import re
from collections.abc import Sequence

from markdown_it.token import Token

from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.problems import Failed
from lessonpress.syntax import conflicts

_MARKDOWN = ("markdown", "md", "lessonpress", "myst", "qmd", "rmd")
_PLAIN = ("", "text", "txt", "plain", "plaintext", "none")
_FOR_CONFLICTS = (*_PLAIN, "diff", "patch", "git", "console")
_FENCE = re.compile(r"^[ \t>]*+(?:(?:[-*+]|\d+[.)])[ \t]++)?(`{3,}|~{3,})", re.MULTILINE)


def first_unpaired(tokens: Sequence[Token]) -> int:
    """The line of the first fence that seems to have lost its partner, or 0.

    From there on, code and text may have changed places, so no fence can be trusted.
    """
    for token in tokens:
        if not token.map or token.type not in ("fence", "code_block", "html_block"):
            continue
        # Only a notebook has a `code_block` with markup: a fence that its cell's end closed.
        if token.type == "code_block" and token.markup:
            return token.map[0] + 1
        # Nothing between two fences: the first closed some code, and the second opened more.
        if token.type == "fence" and not (token.info or token.content.strip()):
            return token.map[0] + 1
        inner = (found[1] for found in _FENCE.finditer(token.content))
        if any(fence.startswith(token.markup) for fence in inner):
            return token.map[0] + 1
    return 0


def why_not_an_example(fence: Token, unpaired: int, report: Diagnostics) -> str:
    """A hint, unless the fence is plainly there to show the `:::` lines that it holds."""
    if unpaired:
        place = report.origin.problem(unpaired, "").place
        return f"a code fence at or before {place} seems to have lost its other end"
    language, lines = _language(fence), fence.content.removesuffix("\n").split("\n")
    is_one_block = all(line.lstrip().startswith(":::") for line in (lines[0], lines[-1]))
    if language in _MARKDOWN or (language in _PLAIN and (is_one_block or len(fence.markup) > 3)):
        return ""
    return 'close the code fence above it; to show a block, mark the fence "markdown"'


def check_merged(text: str, tokens: Sequence[Token], report: Diagnostics) -> None:
    """Refuses each conflict but a whole one in a fence that is there to show it."""
    markers = conflicts.conflict_markers(text)
    for token in tokens if markers and not first_unpaired(tokens) else ():
        if token.type == "fence" and token.map and _language(token) in _FOR_CONFLICTS:
            inside = [line for line in range(token.map[0] + 1, token.map[1]) if line in markers]
            if re.fullmatch(r"(<\|?>)+", "".join(markers[line] for line in inside)):
                for line in inside:
                    del markers[line]
    hint = f'{conflicts.HINT}; to show a conflict, put it in a fence marked "diff"'
    if lines := conflicts.starts(markers)[:20]:  # other problems would only be its echoes
        raise Failed(*(report.origin.problem(line, conflicts.MESSAGE, hint) for line in lines))


def _language(fence: Token) -> str:
    words = [word for word in fence.info.lower().split() if word != "fill"]
    return words[0].strip("{.}") if words else ""
