"""Links and terms: as a lesson writes them, and where resolve found that they lead."""

import re
import unicodedata
from collections.abc import Callable

from msgspec import Struct

from lessonpress.cache.blobs import Blob
from lessonpress.model.document import Audience, Node, slugify
from lessonpress.model.payloads import Link, Tag

_ELSEWHERE = re.compile(r"/|\w+:")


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


class Destination(Struct, frozen=True, gc=False, omit_defaults=True):
    path: str  # from the site's root, or a whole address when `outside`
    anchor: str = ""
    outside: bool = False
    file: Blob | None = None  # the author's file, to be published at `path`
    size: tuple[int, int] = (0, 0)
    # What a link with no text reads: the target, and its lesson's title if that is another lesson.
    target: Target | None = None
    lesson: str = ""
    unchecked: bool = False  # a page that only the check stage can vouch for


class Entry(Struct, frozen=True, gc=False):
    definition: Definition
    lesson: str  # the name of the lesson that defines it
    lesson_title: str
    links: dict[str, Destination]  # for the links in its body


class Connections(Struct, frozen=True, gc=False):
    links: dict[str, Destination]  # by `link_key`
    terms: dict[str, Entry]  # by `term_key`
    prerequisites: tuple[str, ...]


def is_link(tag: Node, attribute: str, text: str | None) -> bool:
    if attribute == "srcset" or (tag.text, attribute) == ("object", "data"):
        return bool(text and not _ELSEWHERE.match(text))  # followed only to the author's files
    return bool(text) and attribute in ("href", "src", "poster")


def mentions_in(node: Node, audience: Audience) -> list[Mention]:
    """What this node itself links to."""
    match node.kind:
        case "link" | "image":
            kind = "bare link" if node.kind == "link" and not node.children else node.kind
            return [Mention(node.payload_as(Link).href, node.line, audience, kind)]
        case "term":
            return [Mention(node.text, node.line, audience, "term")]
        case "tag":
            return [
                Mention(text, node.line, audience, "link" if name == "href" else "image")
                for name, text in node.payload_as(Tag).attributes.items()
                if text and is_link(node, name, text)
            ]
    return []


def link_key(mention: Mention) -> str:
    # Paid and free text may share a target, and still may not read the same label for it.
    return f"{mention.audience} {mention.kind} {mention.text}"


def term_key(term: str) -> str:
    return unicodedata.normalize("NFC", " ".join(term.split()).casefold())


def entry_anchor(entry: Entry) -> str:
    # From the term alone: its anchor in the lesson may depend on paid words.
    return slugify(entry.definition.term.replace("+", " plus").replace("#", " sharp")) or "term"


def label(destination: Destination, say: Callable[..., str]) -> str:
    """What a link with no text reads."""
    target = destination.target
    if not target:
        return destination.lesson or destination.path
    words = say(target.kind, number=target.number) if target.number else target.title
    if destination.lesson:
        return say("in_lesson", target=words, lesson=destination.lesson)
    return words
