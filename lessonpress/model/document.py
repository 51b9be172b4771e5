"""A lesson as a tree of nodes: what parse makes, resolve fills in, cut divides and formats read.

| Core kind | Holds | Payload |
|---|---|---|
| `text`, `code`, `html`, `comment` | `text` | |
| `placeholder` | `text` as written inside `<< >>`; resolve makes it one of the next two | |
| `value`, `claim` | `text` as shown | `Value` |
| `unclosed` | a `<<` with no `>>`; `text` is the name after it | |
| `paragraph`, `heading` | inline children | `Paragraph`, `Heading` |
| `link`, `image` | inline children | `Link` |
| `attachment` | an image pasted into a notebook: its alt text | `Attachment` |
| `term` | inline children; `text` is its name | |
| `fence`, `maths` | text and values | `Fence`, `Maths` |
| `raw` | a run of HTML: `html`, `tag`, `comment`, text and values | a tag's `Tag` |
| `footnote` | the note's own body, at the place that cites it | |
| `list`, `item`, `quote`, `rule`, `break`, `em`, `strong`, `s` | children | a list's `List` |
| `pipe_table`, `thead`, `tbody`, `tr`, `th`, `td` | children | a cell's `Alignment` |
| `spoiler` | what a reader sees only on request: an answer, or feedback | |
| `wall` | the headings of a paid section that the cut took out | `Wall` |
| `unresolved` | a block whose values are missing, so the build fails; `text` is its name | |

Any other kind is a block's, and its argument is `text` or `title`. `blocks/static.py` lists the
kinds that only a block's static form has.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from msgspec import Struct, convert, to_builtins

from lessonpress.model.payloads import Payload

Audience = Literal["free", "pro", "instructor"]
AUDIENCES: tuple[Audience, ...] = ("free", "pro", "instructor")  # each sees all before it
Purpose = Literal["quote", "claim", "block"]  # the last shows a whole table, tree or slider
Asked = tuple[int, str, Purpose]  # an expression, after its line


class Node(Struct, frozen=True, array_like=True, gc=False):
    kind: str
    line: int = 0
    text: str = ""
    children: tuple[Node, ...] = ()
    payload: object = None  # a `Payload`, which comes back from the cache as a dict
    title: tuple[Node, ...] = ()
    options: dict[str, str] = {}  # as written; a flag's value is empty
    anchor: str = ""
    number: str = ""
    last_line: int = 0  # of a block

    def payload_as[P: Payload](self, kind: type[P]) -> P:
        """Raises if the payload is of another type."""
        return convert(self.payload or {}, kind)

    @property
    def data(self) -> dict[str, Any]:
        """For templates, which have no types: the payload, options, and any anchor and number."""
        fields = self.payload if isinstance(self.payload, dict) else to_builtins(self.payload or {})
        labels = {"anchor": self.anchor, "number": self.number}
        return {**fields, "options": self.options} | {k: v for k, v in labels.items() if v}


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


def is_part(node: Node) -> bool:
    return node.kind == "heading" and bool(node.number)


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
