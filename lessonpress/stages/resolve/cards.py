"""Sums up a lesson in a `Card`."""

from collections.abc import Iterable

from lessonpress.blocks import BLOCKS, shown_result
from lessonpress.model.document import Audience, Node, plain, walk, walk_by_audience
from lessonpress.model.lessons import Card
from lessonpress.model.payloads import Tag
from lessonpress.model.references import Definition, Mention, Target, mentions_in
from lessonpress.model.settings import FrontMatter


def make_card(
    front: FrontMatter, title: str, summary: str, objectives: tuple[str, ...], body: Iterable[Node]
) -> Card:
    written = (front.title, front.summary, *front.objectives)
    filled = zip(written, (title, summary, *objectives), strict=True)
    computed = [text for source, text in filled if "<<" in source]
    targets: dict[str, Target] = {}
    mentions: list[Mention] = []
    definitions: list[Definition] = []
    sections: set[Audience] = set()
    figures = []
    for node, audience in walk_by_audience(body):
        if node.kind == "text":
            continue
        if audience != "free":
            sections.add(audience)
        if node.kind in ("pro", "instructor") and audience == "free":
            sections.add("pro" if node.kind == "pro" else "instructor")
        if anchor := node.anchor:
            targets[anchor] = _target(node, audience)
            words = node.children if node.kind == "heading" else node.title
            if any(piece.kind == "value" for piece in walk(words)):
                computed.append(plain(words))
        if node.kind in BLOCKS and BLOCKS[node.kind].defines_term:
            term = plain(node.title)
            # Parse refuses a section inside a definition; it must not reach other pages meanwhile.
            mixed = any(inner.kind in ("pro", "instructor") for inner in walk(node.children))
            text = () if mixed else node.children
            definitions.append(Definition(term, anchor, node.line, audience, text))
        if node.kind == "tag":
            attributes = node.payload_as(Tag).attributes
            if name := attributes.get("id") or (node.text == "a" and attributes.get("name")):
                targets.setdefault(name, Target("tag", "", "", audience))
        if (made := shown_result(node)) and made.kind == "figure":
            figures.append((made.name, node.line))
        mentions += mentions_in(node, audience)
    return Card(
        title,
        summary,
        objectives,
        targets,
        _short_anchors(targets),
        tuple(dict.fromkeys(mentions)),
        tuple(definitions),
        tuple(sorted(sections)),
        tuple(filter(None, dict.fromkeys(computed))),
        tuple(figures),
    )


def _target(node: Node, audience: Audience) -> Target:
    number = node.number
    kind = node.text if node.kind == "unresolved" else node.kind
    if kind == "heading":
        return Target("part" if number else "heading", number, plain(node.children), audience)
    return Target(kind, number, plain(node.title), audience)


def _short_anchors(anchors: Iterable[str]) -> dict[str, str]:
    """Where two blocks have one name, the kind that comes first in `BLOCKS` gets it."""
    split = [anchor.partition("-") for anchor in anchors]
    kinds = [kind for kind, block in BLOCKS.items() if block.anchored and not block.defines_term]
    return {
        name: f"{k}-{name}" for kind in kinds[::-1] for k, _, name in split if k == kind and name
    }
