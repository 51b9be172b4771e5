"""Lets a link's target hold placeholders, whose spaces and brackets CommonMark would refuse."""

from types import SimpleNamespace
from typing import Any

from markdown_it import MarkdownIt, helpers
from markdown_it.common.utils import unescapeAll

from lessonpress.syntax.markup.placeholders import masked


def link_targets_plugin(md: MarkdownIt) -> None:
    parser: Any = md
    parser.helpers = SimpleNamespace(
        parseLinkLabel=helpers.parseLinkLabel,
        parseLinkTitle=helpers.parseLinkTitle,
        parseLinkDestination=_destination,
    )
    # Targets stay as written until their values are in; resolve then checks and encodes them.
    parser.normalizeLink = str


def _destination(text: str, start: int, end: int) -> Any:
    line_end = text.find("\n", start, end)
    rest = text[start : min(end if line_end < 0 else line_end, start + 4000)]
    if "<<" not in rest:
        return helpers.parseLinkDestination(text, start, end)
    plain = masked(rest)
    found = helpers.parseLinkDestination(plain, 0, len(plain))
    written = rest[1 : found.pos - 1] if plain.startswith("<") else rest[: found.pos]
    found.str, found.pos = unescapeAll(written), start + found.pos
    return found
