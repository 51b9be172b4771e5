"""Pieces of a static form: a block as core nodes, for formats that have no scripts or templates.

A static form may also hold these kinds:

| Kind | Is | Payload |
|---|---|---|
| `words` | words of the interface; `text` is their key | `Words` |
| `unsearched` | its children, which no search should find | |
| `entry` | its children, which a search finds under their own `title` and `anchor` | |
| `source` | the place for the code behind a result; a cell has its caption and listing | `Made` |
| `workspace` | the place for a reader's own work | |
"""

from collections.abc import Iterable

from msgspec.structs import replace

from lessonpress.model.document import Node
from lessonpress.model.payloads import Words


def wrap(kind: str, *children: Node | str) -> Node:
    nodes = (Node("text", text=child) if isinstance(child, str) else child for child in children)
    return Node(kind, children=tuple(nodes))


def words(key: str, **values: object) -> Node:
    return Node("words", text=key, payload=Words({name: str(v) for name, v in values.items()}))


def box(label: Node | str, title: Iterable[Node], body: Iterable[Node], *facts: Node) -> Node:
    line = [wrap("unsearched", wrap("strong", label))]
    for piece in (*([wrap("strong", *title)] if title else ()), *facts):
        line += [wrap("unsearched", " · "), piece]
    return wrap("quote", wrap("paragraph", *line), *body)


def caption(node: Node, otherwise: str = "") -> tuple[Node, ...]:
    """A numbered block's label, running on into its body."""
    body = node.children or (wrap("paragraph", wrap("unsearched", otherwise)),)
    if not node.number:
        return body
    label = wrap("unsearched", wrap("strong", words(node.kind, number=node.number), "."), " ")
    if body[0].kind != "paragraph":
        return wrap("paragraph", label), *body
    return replace(body[0], children=(label, *body[0].children)), *body[1:]
