"""Finds what a page shows of lessons whose numbers are old, so that the browser can mark it."""

from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct

from lessonpress.model.document import walk
from lessonpress.model.lessons import Lesson, Resolved
from lessonpress.model.references import entry_anchor
from lessonpress.stages.load.names import lesson_name


class Marks(Struct, frozen=True):
    regions: tuple[str, ...] = ()  # CSS selectors: the values, figures and tables in these are old
    phrases: tuple[str, ...] = ()  # titles and summaries that hold an old value
    lessons: tuple[str, ...] = ()  # all that are old, for the results of a search
    recomputing: bool = False  # if not, they are blocked by a problem


def lessons_using(resolved: Resolved, scripts: Collection[str]) -> list[Lesson]:
    """The lessons that show values from any of these scripts."""
    if not scripts:
        return []
    files = (lesson.files for lesson in resolved.lessons)
    owners = {one.name for one in files if one.script and one.script.path in scripts}
    return [
        one
        for one in resolved.lessons
        if one.files.name in owners
        or any(lesson_name(name, one.files.course) in owners for name in one.front.uses.values())
    ]


def marks_in(
    path: str, page: str, resolved: Resolved, old: Sequence[Lesson], running: Collection[str]
) -> Marks:
    """`running` names those of the `old` lessons whose new numbers are on their way."""
    regions = dict(_regions(path, page, resolved, {lesson.files.name for lesson in old}))
    phrases = {text: one.files.name for one in old for text in one.card.computed if text in page}
    return Marks(
        tuple(regions),
        tuple(phrases),
        tuple(lesson.files.name for lesson in old),
        any(name in running for name in (*regions.values(), *phrases.values())),
    )


def _regions(path: str, page: str, resolved: Resolved, old: set[str]) -> Iterator[tuple[str, str]]:
    """Each with the lesson that it comes from."""
    name, course = path.removesuffix("/index.html"), path.partition("/")[0]
    if name in old:
        yield "main", name
    for entry in resolved.glossaries.get(course, {}).values():
        if entry.lesson in old and any(n.kind == "value" for n in walk(entry.definition.body)):
            anchor = entry_anchor(entry)
            if f'-term-{anchor}"' in page:
                yield f'[id$="-term-{anchor}"]', entry.lesson
            elif name == f"{course}/glossary" and f'id="{anchor}"' in page:
                yield f'[id="{anchor}"]', entry.lesson
