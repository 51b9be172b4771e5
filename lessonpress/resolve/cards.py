"""What other lessons, and the site, need to know about a lesson."""

from collections.abc import Iterable

from msgspec import Struct

from lessonpress.document import Audience, Node, plain, walk, walk_by_audience

LINK_ATTRIBUTES = ("href", "src", "poster")


class Target(Struct, frozen=True, array_like=True, gc=False):
    """Something with an anchor."""

    kind: str  # "part", "heading", or a block's name
    number: str
    title: str
    audience: Audience


class Mention(Struct, frozen=True, array_like=True, gc=False):
    """A link's target, or a term, as the author wrote it."""

    text: str
    line: int
    audience: Audience
    kind: str  # "link", "bare link" (it has no text), "image" or "term"


class Definition(Struct, frozen=True, gc=False):
    term: str
    anchor: str
    line: int
    audience: Audience
    body: tuple[Node, ...]


class Card(Struct, frozen=True, gc=False, omit_defaults=True):
    title: str
    summary: str
    objectives: tuple[str, ...]
    targets: dict[str, Target]
    mentions: tuple[Mention, ...] = ()
    definitions: tuple[Definition, ...] = ()
    sections: tuple[Audience, ...] = ()  # "pro" and "instructor", if it has any


def make_card(title: str, summary: str, objectives: tuple[str, ...], body: Iterable[Node]) -> Card:
    targets: dict[str, Target] = {}
    mentions: list[Mention] = []
    definitions: list[Definition] = []
    sections: set[Audience] = set()
    for node, audience in walk_by_audience(body):
        if node.kind == "text":
            continue
        if audience != "free":
            sections.add(audience)
        if node.kind in ("pro", "instructor") and audience == "free":
            sections.add("pro" if node.kind == "pro" else "instructor")
        if anchor := node.data.get("anchor"):
            targets[anchor] = _target(node, audience)
        if node.kind == "definition":
            term = plain(node.title)
            # Parse refuses a section inside a definition; it must not reach other pages meanwhile.
            mixed = any(inner.kind in ("pro", "instructor") for inner in walk(node.children))
            text = () if mixed else node.children
            definitions.append(Definition(term, anchor or "", node.line, audience, text))
        if node.kind == "tag":
            attributes = node.data["attributes"]
            if anchor := attributes.get("id") or (node.text == "a" and attributes.get("name")):
                targets.setdefault(anchor, Target("tag", "", "", audience))
        mentions += mentions_in(node, audience)
    return Card(
        title,
        summary,
        objectives,
        targets,
        tuple(dict.fromkeys(mentions)),
        tuple(definitions),
        tuple(sorted(sections)),
    )


def mentions_in(node: Node, audience: Audience) -> list[Mention]:
    """What this node itself links to."""
    match node.kind:
        case "link" | "image":
            kind = "bare link" if node.kind == "link" and not node.children else node.kind
            return [Mention(node.data["href"], node.line, audience, kind)]
        case "term":
            return [Mention(node.text, node.line, audience, "term")]
        case "tag":
            return [
                Mention(text, node.line, audience, "link" if name == "href" else "image")
                for name, text in node.data["attributes"].items()
                if name in LINK_ATTRIBUTES and text
            ]
    return []


def _target(node: Node, audience: Audience) -> Target:
    number = node.data.get("number", "")
    kind = node.text if node.kind == "unresolved" else node.kind
    if kind == "heading":
        return Target("part" if number else "heading", number, plain(node.children), audience)
    return Target(kind, number, plain(node.title), audience)
