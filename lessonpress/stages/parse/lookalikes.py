"""Refuses other ways of calling text paid or the instructor's, none of which would hide it."""

import re
from collections.abc import Iterator, Mapping, Sequence

from markdown_it.token import Token

from lessonpress.blocks.block import Block
from lessonpress.blocks.custom import CUSTOM
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.stages.parse.guards import CODE_SPAN
from lessonpress.syntax.privacy import AUDIENCE, ONLY
lazy from lessonpress.syntax.cells.options import is_option, read_header

_WORDS = ("instructor", "teacher", "paid", "premium", "private", "begin sol")
_PRO = re.compile(r"pro(?<!\wpro)(?![a-z])")
_NAME = r"(?:instructors?|pro)"
# The title of a box. `Pro tip`, `Ask your instructor` and any title in quotes are only titles.
_TITLE = re.compile(
    rf"^(?:{AUDIENCE}|paid)\W*$"
    rf"|^(?:instructors?|pro(?! tip| rata| and| vs| or))(?![\w'’-])"
    r"|(?<!\ba)(?<!\ban)(?<!\bthe)(?<!our)(?<!\bmy)(?<!heir)(?<!\bgo)(?<!\bby)(?<!\bper)(?<!each)"
    r" (?:instructor|pro)$"
    rf"|(?i:[(\[{{]\s*{_NAME}\s*[)\]}}]|(?<![\w.])\.{_NAME}\b|\b{ONLY}\b)"
)
# What other tools, or fingers on the wrong key, open a section with.
_OPENER = re.compile(
    r"^[ \t>]*+(?:[:;][ :;]*+|(?:\\:)++|<!--|<(?=\w+>)|\{%\s*if)"
    rf"\s*(?:(?:begin|start)[ :_-]+)?(?:{AUDIENCE}|paid)"
    r"(?:\s*(?:-->|>.*|%\}|\"[^\"]*\"))?\s*$"
    # A call-out, of that kind or with that title.
    r"|^[ \t>]*+(?:;;;+|!!!|\?\?\?\+?|\[!)\s*"
    rf"(?:(?:{_NAME}|{ONLY})\b(?![ -]tip)|(?:\w+\W+)?{AUDIENCE}\W*$)"
    rf"|\{{[^{{}}]*(?<![^\s{{])\.{_NAME}\b[^{{}}]*\}}\s*$"
    r"|<\w[^<>]*\bclass=[\"']?(?:[\w-]+ )*instructors?(?:-only|-notes?)?(?![\w-])"
    r"|^\W*(?-i:BEGIN SOLUTION)\b",
    re.IGNORECASE,
)
_PRIVATE_NAME = re.compile(
    r"^(?:pro(?![-_]?(?:tip|con|and|vs))|instructors?|teachers?|paid|premium|private)(?![^\W_])",
    re.IGNORECASE,
)
_FENCE_NAME = re.compile(r"\W*(?:instructors?\b|pro\})", re.IGNORECASE)


def check_lookalikes(
    text: str, tokens: Sequence[Token], blocks: Mapping[str, Block], report: Diagnostics
) -> None:
    if "#|" in text or "# |" in text:
        _check_options(tokens, report)
    if not _mentions_audience(text):
        return
    opened: list[str] = []
    for token in tokens:
        if token.type == "marker" and not token.content:
            del opened[-1:]
        elif token.type == "marker":
            opened.append(token.content.split()[0])
        for line, written, otherwise in _lookalikes(token, blocks):
            name = "pro" if re.search(r"(?i)\b(pro|paid|premium)\b", written) else "instructor"
            names = ("answer", "pro") if "BEGIN SOLUTION" in written else (name,)
            if {*names, "instructor"}.isdisjoint(opened):
                hint = f'open a section with "::: {names[0]}" and close it with ":::"; {otherwise}'
                report.add(
                    line, f'"{written.strip()}" hides nothing, so it would be published', hint
                )


def _mentions_audience(text: str) -> bool:
    """One pattern for all of these would take a tenth of a build."""
    text = text.lower()
    return any(word in text for word in _WORDS) or bool(_PRO.search(text))


def _lookalikes(token: Token, blocks: Mapping[str, Block]) -> Iterator[tuple[int, str, str]]:
    """The line, what is written there, and what to do if it is meant as it stands."""
    first = token.map[0] + 1 if token.map else 0
    if token.type == "marker" and token.content:
        name, *words = token.content.split()
        block = blocks.get(name)
        is_box = block and block.argument == "title" and not block.defines_term
        title = " ".join(word for word in words if not re.match(r"(id|minutes)=", word))
        if block and block.kind == CUSTOM.kind and _PRIVATE_NAME.search(name):
            yield first, f"::: {name}", "if it is for every reader, rename its template"
        elif is_box and not title.startswith(('"', "“")) and _TITLE.search(title):
            yield first, f"::: {token.content}", "if it is only a title, put it in quotes"
    elif token.type == "fence" and _FENCE_NAME.match(token.info):
        yield first, token.markup + token.info, "a fence takes the name of a language"
    elif token.type in ("inline", "html_block") and first and _mentions_audience(token.content):
        for line, written in enumerate(CODE_SPAN.sub("", token.content).split("\n"), first):
            if len(written) < 500 and "::" not in written and _OPENER.search(written):
                yield line, written, "to mention it, put it in `backticks`"


def _check_options(tokens: Sequence[Token], report: Diagnostics) -> None:
    """In prose, or in a fence that Quarto would run, a cell's option is only text."""
    for token in tokens:
        first = token.map[0] + 1 if token.map else 0
        is_left_open = token.type == "code_block" and bool(token.markup)  # a notebook's fence
        if token.type == "fence" and token.info.lstrip().startswith("{"):
            options = read_header(token.content).options
            if options.hidden or options.no_code or options.audience != "free":
                hint = 'move the code to a cell of the script, and show it with "::: cell"'
                report.add(first, "a fence is shown whole, whatever its options say", hint)
        elif first and (is_left_open or token.type in ("inline", "html_block")):
            for line, written in enumerate(token.content.split("\n"), first + is_left_open):
                if is_option(written):
                    hint = "move it to the top of a cell; to mention it, put it in `backticks`"
                    report.add(line, f'"{written.strip()}" is only text here', hint)
