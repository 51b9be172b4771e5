"""Splits raw HTML into the parts that we must see: comments, links, ids and placeholders."""

import re
from html.parser import HTMLParser

from markdown_it.common.html_re import open_tag

from lessonpress.document import Node
from lessonpress.parse.placeholders import PLACEHOLDER, split

_PIECE = re.compile(
    rf"(?P<value>\\<<|{PLACEHOLDER.pattern})"
    r"|(?P<comment><!--.*?(?:-->|\Z))"
    r"|(?P<code><(?P<name>script|style|pre|code)\b.*?(?:</(?P=name)\s*>|\Z))"
    rf"|(?P<tag>{open_tag})"
    r"|(?P<other><[/!?][^>]*>)",
    re.DOTALL | re.IGNORECASE,
)


class _Tag(HTMLParser):
    name = ""
    attributes: dict[str, str | None]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.name, self.attributes = tag, dict(attrs)


def raw_html(text: str, line: int) -> Node:
    """A `raw` node. Its `text` children are HTML source too, kept apart for search."""
    first, position = line, 0
    pieces: list[Node] = []
    for match in _PIECE.finditer(text):
        if match["value"]:
            continue
        pieces += split(text[position : match.start()], line)
        line += text.count("\n", position, match.start())
        pieces.append(_piece(match, line))
        line += match[0].count("\n")
        position = match.end()
    return Node("raw", first, children=(*pieces, *split(text[position:], line)))


def _piece(match: re.Match[str], line: int) -> Node:
    if match["comment"]:
        return Node("comment", line, match[0][4:].removesuffix("-->").strip())
    if match["tag"]:
        tag = _Tag()
        tag.feed(match[0])
        if tag.name:
            data = {"attributes": tag.attributes, "closed": match[0].endswith("/>")}
            return Node("tag", line, tag.name, data=data)
    return Node("html", line, match[0])
