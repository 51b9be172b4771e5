"""A lesson as a tree of nodes: what parse makes, resolve fills in, cut divides and render reads.

| Kind | Holds |
|---|---|
| `text`, `code`, `html`, `comment` | `text` |
| `placeholder` | `text` as written inside `<< >>`; resolve makes it a `value` or a `claim` |
| `unclosed` | a `<<` with no `>>`; `text` is the name after it |
| `value`, `claim` | `text` as shown; data `expression` and `place` |
| `paragraph`, `heading` | inline children; data `tight`; data `level`, `anchor`, `number` |
| `link`, `image`, `term` | inline children; data `href` and `title`; a term's `text` is its name |
| `attachment` | a notebook's pasted image: alt text children; `type`, `suffix`, `bytes`, `size` |
| `fence`, `maths` | children are text and values; data `language`; data `display` and `mathml` |
| `raw` | a run of HTML: `html`, `tag` (data `attributes`), `comment` and value children |
| `footnote` | the note's own body, at the place that cites it; data `number` |
| `list`, `item`, `quote`, `rule`, `break`, `em`, `strong`, `s` | children |
| `pipe_table`, `thead`, `tbody`, `tr`, `th`, `td` | children |
| `unresolved` | a block whose values are missing, so the build fails; `text` is its name |
| a block's name | `text` or `title` is its argument; data has `options`, `anchor` and `number` |
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from msgspec import Struct

Audience = Literal["free", "pro", "instructor"]
AUDIENCES: tuple[Audience, ...] = ("free", "pro", "instructor")  # each sees all before it
Purpose = Literal["quote", "claim", "block"]  # the last shows a whole table, tree or slider
Asked = tuple[int, str, Purpose]  # an expression, after its line


class Node(Struct, frozen=True, array_like=True, gc=False):
    kind: str
    line: int = 0
    text: str = ""
    children: tuple[Node, ...] = ()
    data: dict[str, Any] = {}
    title: tuple[Node, ...] = ()


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        if node.title or node.children:
            yield from walk(node.title + node.children)


def walk_by_audience(
    nodes: Iterable[Node], audience: Audience = "free"
) -> Iterator[tuple[Node, Audience]]:
    """Each node with the widest audience that may see it."""
    for node in nodes:
        yield node, audience
        if node.title or node.children:
            yield from walk_by_audience(node.title + node.children, inside(node, audience))


def inside(node: Node, audience: Audience) -> Audience:
    """The audience of a node's children."""
    if node.kind == "instructor":
        return "instructor"
    return "pro" if node.kind == "pro" and audience == "free" else audience


def may_see(reader: Audience, content: Audience) -> bool:
    return AUDIENCES.index(reader) >= AUDIENCES.index(content)


SPOKEN = frozenset({"text", "code", "value"})
_RUN_ON = frozenset({"em", "strong", "s", "link", "term", "maths", "raw"})
_ASIDE = frozenset({"footnote", "pro", "instructor"})


def plain(nodes: Iterable[Node]) -> str:
    """The words alone, on one line. Never includes a narrower audience's words."""
    return " ".join(_words(nodes).split())


def _words(nodes: Iterable[Node]) -> str:
    words = []
    for node in nodes:
        if node.kind in SPOKEN:
            words.append(node.text)
        elif node.kind in _RUN_ON:
            words.append(_words(node.children))
        elif node.kind == "break":
            words.append(" ")
        elif node.kind not in _ASIDE and (node.title or node.children):
            words.append(f" {_words(node.title)} {_words(node.children)} ")
    return "".join(words)


def slugify(text: str) -> str:
    text = unicodedata.normalize("NFC", text).lower()
    kept = "".join(c for c in text if c in "-_" or unicodedata.category(c)[0] in "LNMZ")
    return re.sub(r"[\s-]+", "-", kept).strip("-")
