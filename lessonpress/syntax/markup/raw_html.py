"""Splits raw HTML into the parts that we must see: comments, links, ids and placeholders."""

import re
from html.parser import HTMLParser

from msgspec.structs import replace

from lessonpress.model.document import Node
from lessonpress.model.payloads import Tag
from lessonpress.syntax.markup.placeholders import PLACEHOLDER, split

_VALUE = rf"\\<<|{PLACEHOLDER.pattern}"
_COMMENT = r"<!--(?:-?>|.*?(?:-->|\Z))"
# As forgiving as a browser, or a sloppy tag's links would go unchecked and its values unquoted.
_QUOTED = "|".join(rf"=\s*+{q}(?:{_VALUE}|[^<{q}]++|<){{0,999}}+{q}" for q in "\"'")
_TAG = rf"<[a-z][\w:-]*+(?=[\s/>])(?:{_VALUE}|{_QUOTED}|[^<>=]++|=){{0,999}}+>"
_PIECE = re.compile(
    rf"(?P<value>{_VALUE})"
    rf"|(?P<comment>{_COMMENT})"
    r"|(?P<code><(?P<name>script|style|pre|code)(?![\w-]).*?(?:</(?P=name)\s*>|\Z))"
    rf"|(?P<tag>{_TAG})"
    r"|(?P<other><!\[CDATA\[[^\]]{0,5000}+\]\]>|<[/!?][^<>]*+>)",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE_NAME = re.compile(r"[^\s\"'<>/=,;\0]+")
_HOLE = re.compile("\0([0-9]+)\0")  # Markdown has no NUL left in it


class _Tag(HTMLParser):
    name = ""
    attributes: list[tuple[str, str | None]]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.name, self.attributes = tag, attrs


def raw_html(text: str, line: int) -> Node:
    """A `raw` node. Its `text` children are HTML source too, kept apart for search."""
    first, position = line, 0
    pieces: list[Node] = []
    for match in _PIECE.finditer(text):
        if match["value"]:
            continue
        pieces += _between_tags(text[position : match.start()], line)
        line += text.count("\n", position, match.start())
        pieces.append(_piece(match, line))
        line += match[0].count("\n")
        position = match.end()
    return Node("raw", first, children=(*pieces, *_between_tags(text[position:], line)))


def _between_tags(text: str, line: int) -> list[Node]:
    """A stray `<` is escaped, lest a browser take the values after it for part of a tag."""
    return [
        replace(node, text=node.text.replace("<", "&lt;")) if node.kind == "text" else node
        for node in split(text, line)
    ]


def _piece(match: re.Match[str], line: int) -> Node:
    if match["comment"]:
        return Node("comment", line, match[0][4:].removesuffix("-->").strip())
    if match["tag"]:
        return _tag(match[0], line)
    if (match["name"] or "").lower() in ("pre", "code"):
        return Node("html", line, re.sub(_COMMENT, "", match[0], flags=re.DOTALL))
    return Node("html", line, match[0])


def _tag(text: str, line: int) -> Node:
    held: list[str] = []  # placeholders, whose spaces and quotes are not the tag's

    def hold(value: re.Match[str]) -> str:
        held.append(value[0])
        return f"\0{len(held) - 1}\0"

    tag = _Tag()
    tag.feed(re.sub(_VALUE, hold, text))
    if not tag.name or any("\0" in name for name, _ in tag.attributes):
        return Node("text", line, text.replace("<", "&lt;"))
    attributes: dict[str, str | None] = {}
    for name, value in tag.attributes:
        if _ATTRIBUTE_NAME.fullmatch(name):
            attributes.setdefault(name, value and _HOLE.sub(lambda at: held[int(at[1])], value))
    return Node("tag", line, tag.name, payload=Tag(attributes, closed=text[-2] == "/"))
