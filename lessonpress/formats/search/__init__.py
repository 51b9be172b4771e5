"""Search: an index in shards, so that an edit reindexes one of them.

A free shard's job holds free sections alone. Which shards there are depends only on the list of
lessons and on which have a paid section, and both are public.
"""

from collections import defaultdict
from itertools import chain

from msgspec import Struct, json

from lessonpress.cache.blobs import Blob, BlobStore
from lessonpress.cache.memo import Memo
from lessonpress.model.document import Node
from lessonpress.model.lessons import Cut
from lessonpress.model.outputs import PRO, Output, Rendered
from lessonpress.model.site import Site
lazy from lessonpress.formats.search.index import invert
lazy from lessonpress.formats.search.passages import free_passages, paid_passages

FOLDER = "assets/search"
LESSONS_IN_A_SHARD = 25


class Searched(Struct, frozen=True, array_like=True, gc=False):
    """A lesson, as one shard reads it."""

    name: str
    title: str
    lead: tuple[str, ...]  # its summary and objectives
    free: Blob
    paid: tuple[Blob, ...] = ()


class Shard(Struct, frozen=True, gc=False):
    name: str
    course: str  # its title
    product: str  # as in `Output`
    lessons: tuple[Searched, ...]


def render(cut: Cut, site: Site, memo: Memo) -> Rendered:
    shards = _shards(cut, site.selling)
    files = memo.map(_index, shards, tuple[Output, Output])
    # A paid shard is listed without a version, which would change with its words.
    listed = [
        (shard.name, "" if shard.product else index.blob.digest[:8] + text.blob.digest[:8])
        for shard, (index, text) in zip(shards, files, strict=True)
    ]
    return Rendered((*chain(*files), memo.call(_list, listed, Output)))


def _shards(cut: Cut, selling: bool) -> list[Shard]:
    courses: dict[tuple[str, str], list[Searched]] = defaultdict(list)
    for lesson, sections in zip(cut.resolved.lessons, cut.sections, strict=True):
        name, course, card = lesson.files.name, lesson.files.course, lesson.card
        lead = (card.summary, *card.objectives)
        courses[course, ""].append(Searched(name, card.title, lead, sections.free))
        if selling and sections.paid:
            paid = Searched(name, card.title, (), sections.free, sections.paid)
            courses[course, PRO].append(paid)
    return [
        Shard(
            f"{course}.{number}",
            cut.resolved.courses[course].title,
            product,
            tuple(lessons[first : first + LESSONS_IN_A_SHARD]),
        )
        for (course, product), lessons in courses.items()
        for number, first in enumerate(range(0, len(lessons), LESSONS_IN_A_SHARD), 1)
    ]


def _index(shard: Shard, blobs: BlobStore) -> tuple[Output, Output]:
    """Each passage is three rows of the index: its text, its heading and its lesson's title."""
    rows, places, text = [], [], []
    for number, lesson in enumerate(shard.lessons):
        free, *paid = (blobs.fetch(blob, tuple[Node, ...]) for blob in (lesson.free, *lesson.paid))
        found = paid_passages(free, paid) if paid else free_passages(free, lesson.lead)
        for passage in found:
            is_opening = not (paid or passage.anchor)
            heading = lesson.title if is_opening else "" if passage.continued else passage.heading
            rows += [passage.text, heading, lesson.title]
            places.append((number, passage.anchor, passage.heading, len(passage.text)))
            text.append(passage.text)
    lessons = [(lesson.name, lesson.title) for lesson in shard.lessons]
    contents = {"course": shard.course, "lessons": lessons, "passages": places}
    return (
        _file(f"{shard.name}.index", {**contents, "index": invert(rows)}, shard.product, blobs),
        _file(f"{shard.name}.text", text, shard.product, blobs),
    )


def _list(shards: list[tuple[str, str]], blobs: BlobStore) -> Output:
    return _file("shards", shards, "", blobs)


def _file(name: str, content: object, product: str, blobs: BlobStore) -> Output:
    data = json.encode(content)
    if product:
        return Output(f"{FOLDER}/{name}.json", blobs.put(data), product)
    # A script, because a page that is opened from disk cannot fetch.
    script = b"document.currentScript.delivered = " + data + b";\n"
    return Output(f"{FOLDER}/{name}.js", blobs.put(script))
