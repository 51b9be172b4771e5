"""Resolve: values go into each lesson, then lessons are tied to each other."""

from collections.abc import Mapping

from msgspec import Struct

from lessonpress.cache.blobs import Blob, Shelf
from lessonpress.cache.memo import Memo
from lessonpress.document import Node
from lessonpress.load import LessonFiles
from lessonpress.load.names import lesson_name
from lessonpress.parse import Parsed, ParsedLesson, ParsedText
from lessonpress.problems import Origin, Problem, nearest
from lessonpress.references import Connections, Entry
from lessonpress.resolve.cards import Card
from lessonpress.resolve.connections import connect
from lessonpress.results import Results, Run
from lessonpress.settings import CourseSettings, FrontMatter, SiteSettings
lazy from lessonpress.resolve.lesson import fill_lesson


class Lesson(Struct, frozen=True, gc=False):
    files: LessonFiles
    origin: Origin
    front: FrontMatter
    lines: dict[str, int]  # of each key in the front matter
    card: Card
    body: Blob  # tuple[Node, ...], for every audience
    asked: Blob | None  # list[Asked]
    connections: Connections
    run: Run | None
    advice: tuple[Problem, ...]  # that was found as its values went in
    warnings: tuple[Problem, ...]  # its script's


class Resolved(Struct, frozen=True):
    site: SiteSettings
    courses: dict[str, CourseSettings]
    glossaries: dict[str, dict[str, Entry]]
    lessons: tuple[Lesson, ...]
    problems: tuple[Problem, ...]

    def warnings(self) -> list[Problem]:
        return [warning for lesson in self.lessons for warning in lesson.warnings]


class _Job(Struct, frozen=True, gc=False):
    text: ParsedText
    script: str  # empty when it has none
    results: Blob | None
    uses: dict[str, Blob | None]


class _Filled(Struct, frozen=True, gc=False):
    card: Card
    body: Blob
    asked: Blob | None
    problems: tuple[Problem, ...]
    advice: tuple[Problem, ...]
    warnings: tuple[Problem, ...]


def resolve(parsed: Parsed, runs: Mapping[str, Run], memo: Memo) -> Resolved:
    problems = [problem for run in runs.values() for problem in run.problems]
    run_of = {
        lesson.files.name: runs[lesson.files.script.path]
        for lesson in parsed.lessons
        if lesson.files.script
    }
    filled = memo.map(_fill, [_job(lesson, run_of, problems) for lesson in parsed.lessons], _Filled)
    connections, glossaries, unconnected = connect(parsed, [one.card for one in filled], memo)
    lessons = tuple(
        Lesson(
            lesson.files,
            lesson.text.origin,
            lesson.text.front,
            lesson.text.lines,
            one.card,
            one.body,
            one.asked,
            connected,
            run_of.get(lesson.files.name),
            one.advice,
            one.warnings,
        )
        for lesson, one, connected in zip(parsed.lessons, filled, connections, strict=True)
    )
    problems += [problem for one in filled for problem in one.problems] + unconnected
    return Resolved(parsed.site, parsed.courses, glossaries, lessons, tuple(problems))


def _job(lesson: ParsedLesson, run_of: Mapping[str, Run], problems: list[Problem]) -> _Job:
    files, text = lesson.files, lesson.text
    uses: dict[str, Blob | None] = {}
    for alias, written in text.front.uses.items():
        name = lesson_name(written, files.course)
        uses[alias] = run_of[name].results if name in run_of else None
        if name not in run_of:
            message = f'"uses" names "{written}", which is no published lesson with a script'
            hint = nearest(name, run_of, "name a lesson as <slug> or <course>/<slug>")
            problems.append(text.origin.problem(text.lines["uses"], message, hint))
    if not files.script:
        return _Job(text, "", None, uses)
    return _Job(text, files.script.path, run_of[files.name].results, uses)


def _fill(job: _Job, shelf: Shelf) -> _Filled:
    def results(blob: Blob | None) -> Results | None:
        return shelf.fetch(blob, Results) if blob else None

    nodes = shelf.fetch(job.text.body, tuple[Node, ...])
    own = results(job.results) if job.script else Results()
    uses = {alias: results(blob) for alias, blob in job.uses.items()}
    card, body, scope = fill_lesson(job.text, nodes, own, uses, job.script)
    stored = job.text.body if body == nodes else shelf.store(body)
    asked = shelf.store(list(scope.asked)) if scope.asked else None
    problems, advice = tuple(scope.notes.problems), tuple(scope.advice.values())
    return _Filled(card, stored, asked, problems, advice, own.warnings if own else ())
