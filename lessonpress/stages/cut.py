"""Cut by audience, before anything is rendered.

For the public edition, instructor sections are dropped, and each paid section is lifted out and
leaves a `wall` that knows only its parts' headings. What renders free text never holds the rest.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from lessonpress.cache.blobs import Blob, BlobStore
from lessonpress.cache.memo import Memo
from lessonpress.model.document import Node, is_part, plain
from lessonpress.model.lessons import Cut, DownloadCode, Resolved, Sections
from lessonpress.model.outputs import Edition
from lessonpress.model.payloads import Wall


def cut(resolved: Resolved, code: dict[str, DownloadCode], edition: Edition, memo: Memo) -> Cut:
    lessons = resolved.lessons
    mixed = [lesson.body for lesson in lessons if edition == "public" and lesson.card.sections]
    divided = dict(zip(mixed, memo.map(_divide, mixed, Sections), strict=True))
    sections = tuple(divided.get(lesson.body) or Sections(lesson.body) for lesson in lessons)
    return Cut(edition, resolved, sections, code)


def _without_instructor(nodes: Iterable[Node]) -> tuple[Node, ...]:
    return tuple(
        replace(node, children=_without_instructor(node.children)) if node.children else node
        for node in nodes
        if node.kind != "instructor"
    )


def _divide(body: Blob, blobs: BlobStore) -> Sections:
    paid: list[tuple[Node, ...]] = []
    free = _walled(_without_instructor(blobs.fetch(body, tuple[Node, ...])), paid)
    return Sections(blobs.store(free), tuple(map(blobs.store, paid)))


def _walled(nodes: Iterable[Node], paid: list[tuple[Node, ...]]) -> tuple[Node, ...]:
    free = []
    for node in nodes:
        if node.kind == "pro":
            paid.append(_unwrapped(node.children))
            free.append(_wall(node, len(paid)))
        else:
            free.append(replace(node, children=_walled(node.children, paid)))
    return tuple(free)


def _wall(section: Node, number: int) -> Node:
    """What stands in for a lesson's `number`th paid section."""
    parts = tuple(
        replace(part, line=0, children=(Node("text", text=plain(part.children)),))
        for part in _unwrapped(section.children)
        if is_part(part)
    )
    return Node("wall", children=parts, payload=Wall(number), anchor=section.anchor)


def _unwrapped(nodes: Iterable[Node]) -> tuple[Node, ...]:
    """A paid section inside another is simply more of it."""
    flat: list[Node] = []
    for node in nodes:
        children = _unwrapped(node.children)
        flat += children if node.kind == "pro" else [replace(node, children=children)]
    return tuple(flat)
