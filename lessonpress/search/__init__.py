"""Search: an index in shards, so that an edit reindexes one of them.

A free shard's job holds free sections alone. Which shards there are depends only on the list of
lessons and on which have a paid section, and both are public.
"""

from collections import defaultdict

from msgspec import Struct, json

from lessonpress.cache.blobs import Blob, Shelf
from lessonpress.cache.memo import Memo
from lessonpress.cut import Cut
from lessonpress.document import Node
from lessonpress.outputs import Output
lazy from lessonpress.search.index import invert
lazy from lessonpress.search.passages import free_passages, paid_passages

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
    paid: bool
    lessons: tuple[Searched, ...]


def search_outputs(cut: Cut, selling: bool, memo: Memo) -> list[Output]:
    shards = _shards(cut, selling)
    files = memo.map(_index, shards, tuple[Output, Output])
    # A paid shard is listed without a version, which would change with its words.
    listed = [
        (shard.name, "" if shard.paid else index.blob.digest[:8] + text.blob.digest[:8])
        for shard, (index, text) in zip(shards, files, strict=True)
    ]
    return [*(output for pair in files for output in pair), memo.call(_list, listed, Output)]


def _shards(cut: Cut, selling: bool) -> list[Shard]:
    courses: dict[tuple[str, bool], list[Searched]] = defaultdict(list)
    for lesson, sections in zip(cut.resolved.lessons, cut.sections, strict=True):
        name, course, card = lesson.files.name, lesson.files.course, lesson.card
        lead = (card.summary, *card.objectives)
        courses[course, False].append(Searched(name, card.title, lead, sections.free))
        if selling and sections.paid:
            paid = Searched(name, card.title, (), sections.free, sections.paid)
            courses[course, True].append(paid)
    return [
        Shard(
            f"{course}.{number}",
            cut.resolved.courses[course].title,
            paid,
            tuple(lessons[first : first + LESSONS_IN_A_SHARD]),
        )
        for (course, paid), lessons in courses.items()
        for number, first in enumerate(range(0, len(lessons), LESSONS_IN_A_SHARD), 1)
    ]


def _index(shard: Shard, shelf: Shelf) -> tuple[Output, Output]:
    """Each passage is three rows of the index: its text, its heading and its lesson's title."""
    rows, places, text = [], [], []
    for number, lesson in enumerate(shard.lessons):
        free, *paid = (shelf.fetch(blob, tuple[Node, ...]) for blob in (lesson.free, *lesson.paid))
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
        _file(f"{shard.name}.index", {**contents, "index": invert(rows)}, shard.paid, shelf),
        _file(f"{shard.name}.text", text, shard.paid, shelf),
    )


def _list(shards: list[tuple[str, str]], shelf: Shelf) -> Output:
    return _file("shards", shards, False, shelf)


def _file(name: str, content: object, paid: bool, shelf: Shelf) -> Output:
    data = json.encode(content)
    if paid:
        return Output(f"{FOLDER}/{name}.json", shelf.put(data), paid=True)
    # A script, because a page that is opened from disk cannot fetch.
    script = b"document.currentScript.delivered = " + data + b";\n"
    return Output(f"{FOLDER}/{name}.js", shelf.put(script))
