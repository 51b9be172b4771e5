"""Refuses any lesson in which a paid or instructor section might be published by accident."""

import re
from collections.abc import Collection, Sequence

from markdown_it.token import Token

from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Node, walk
from lessonpress.stages.parse.fences import first_unpaired, why_not_an_example
from lessonpress.syntax.privacy import private_setting

_PRIVATE = re.compile(r"(?:(?<![\w:])::|:::|：：)[^\S\n]*[{.]*(pro|instructor)(?![^\W_])", re.I)
_KEYS = re.compile(r"(?:ccess|raft|CCESS|RAFT)[^\S\n]*:")  # spares most lessons a look at each line
CODE_SPAN = re.compile(r"(?<!`)(`++)(.*?[^`])\1(?!`)")
_MARKER = re.compile(r"^[ \t]*:::+[ \t]*(\w*)", re.MULTILINE)
_IN_TEXT = re.compile(r"(?<!\S):::+[ \t]*(\w*)")
# HTML that quotes its lines on purpose. Left open, it swallows them by accident.
_VERBATIM = re.compile(r"\s*<(?:!--.*-->|(pre|script|style|textarea)\b.*</\1)", re.I | re.DOTALL)


def opens_private(token: Token) -> bool:
    return token.type == "marker" and token.content.split()[:1] in (["pro"], ["instructor"])


def check_private_lines(text: str, tokens: Sequence[Token], report: Diagnostics) -> None:
    """Every `::: pro` or `::: instructor` must open a block, or be quoted as code."""
    if "::" not in text and "：：" not in text:
        return
    understood: set[int] = set()
    raw: set[int] = set()
    fences: dict[int, Token] = {}
    for token in tokens:
        lines = range(*token.map) if token.map else range(0)
        if token.type == "marker" and not _PRIVATE.search(token.content):
            understood.update(lines)
        elif token.type == "fence":
            fences.update(dict.fromkeys(lines[1:], token))
        elif token.type in ("html_block", "code_block"):
            raw.update(lines)
    unpaired = first_unpaired(tokens)
    for index, line in enumerate(text.split("\n")):
        found = _PRIVATE.search(line) and _PRIVATE.search(
            line if index in raw else CODE_SPAN.sub("", line)
        )
        if not found or index in understood:
            continue
        name = f"::: {found[1].lower()}"
        if not (fence := fences.get(index)):
            hint = (
                "give it three colons and a line of its own, not indented, after an empty line "
                "and outside HTML or an unclosed fence; to mention it, put it in `backticks`"
            )
        elif not unpaired and line[: found.start()].strip(" \t>-*:"):
            continue  # mid-line, it is a part of the code
        else:
            hint = why_not_an_example(fence, unpaired, report)
        if hint:
            message = f'"{name}" would be published as text here, with all after it'
            report.add(index + 1, message, hint)


def check_stray_settings(text: str, tokens: Sequence[Token], report: Diagnostics) -> None:
    """Read as prose, `access: pro` would protect nothing."""
    if not _KEYS.search(text):
        return
    fenced = {n for token in tokens if token.type == "fence" for n in range(*token.map or [0])}
    for index, line in enumerate(text.split("\n")):
        is_code = index in fenced or line.startswith(("    ", "\t"))
        if not is_code and (key := private_setting(line)):
            report.add(
                index + 1,
                f'"{key}" is below the front matter, where it is only text',
                'put it at the very top, between two "---" lines; to mention it, use `backticks`',
            )


def check_comments(text: str, tokens: Sequence[Token], report: Diagnostics) -> None:
    """Only a comment that starts a block runs past an empty line. The rest would be published."""
    if "<!--" not in text:
        return
    last_end = text.count("\n", 0, max(text.rfind("-->"), 0))
    for token in tokens:
        if token.type not in ("inline", "html_block") or not token.map or token.map[1] > last_end:
            continue
        content = CODE_SPAN.sub("", token.content) if token.type == "inline" else token.content
        start = content.rfind("<!--")
        is_open = start >= 0 and "-->" not in content[start + 2 :] and content[:start][-1:] != "\\"
        is_quoted = (verbatim := _VERBATIM.match(content)) and verbatim[1]
        if not is_open or is_quoted:
            continue
        line = token.map[0] + 1 + content.count("\n", 0, start)
        if content[:start].strip():
            message = "this comment ends at the next empty line, and the rest would be published"
            hint = "remove its empty lines, or start it on a new line after an empty one"
            report.add(line, message, hint)
        elif report.origin.cell_starts:
            message = "this comment ends with its cell, and later cells would be published"
            report.add(line, message, 'end it with --> here, and tag those cells "remove-cell"')


def check_nested_comments(nodes: Sequence[Node], report: Diagnostics) -> None:
    for node in walk(nodes):
        if node.kind == "comment" and "<!--" in node.text:
            message = "this comment holds another, and would end where that one does"
            report.add(node.line, message, 'end it with --> before the next "<!--"')


def check_lost_markers(
    tokens: Sequence[Token], blocks: Collection[str], report: Diagnostics
) -> None:
    """With an opening line lost, its `:::` would end the section around it too soon."""
    names = {"", *(name.partition("-")[0] for name in blocks)}  # as far as the patterns read
    has_sections, unpaired = any(map(opens_private, tokens)), first_unpaired(tokens)
    for token in tokens:
        if token.type == "inline" and has_sections and ":::" in token.content:
            found = _IN_TEXT.search(CODE_SPAN.sub("code", token.content))
            where = "is read as a part of the text"
            hint = "give it a line of its own, not indented; to mention it, use `backticks`"
        elif token.type == "fence" and (has_sections or unpaired) and ":::" in token.content:
            hint = why_not_an_example(token, unpaired, report)
            found = _MARKER.search(f"\n{token.content}") if hint else None
            where = "is inside a code fence"
        elif token.type == "html_block" and not _VERBATIM.match(token.content):
            found = _MARKER.search(token.content)
            where, hint = "is part of the HTML above it", "put an empty line before it"
        elif token.type == "code_block" and not token.markup:
            found = _MARKER.search(token.content)
            where = "is indented so far that it is code"
            hint = "blocks nest with no indent; to show one as code, put it in a fence"
        else:
            continue
        # `check_private_lines` has more to say of a private one.
        if found and found[1] in names and not _PRIVATE.search(found[0]) and token.map:
            line = token.map[0] + 1 + found.string.count("\n", 0, found.start())
            report.add(line, f'this "{found[0].strip()}" {where}', hint)
