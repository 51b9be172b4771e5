"""Resolve: values go into each lesson, then lessons are tied to each other."""

from collections.abc import Mapping

from msgspec import Struct

from lessonpress.cache.blobs import Blob, BlobStore
from lessonpress.cache.memo import Memo
from lessonpress.model.document import Node
from lessonpress.model.lessons import Card, Lesson, Resolved
from lessonpress.model.problems import Problem, nearest
from lessonpress.model.results import Results, Run
from lessonpress.stages.load.names import lesson_name
from lessonpress.stages.parse import Parsed, ParsedLesson, ParsedText
from lessonpress.stages.resolve.connections import connect
lazy from lessonpress.stages.resolve.lesson import fill_lesson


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


def _fill(job: _Job, blobs: BlobStore) -> _Filled:
    def results(blob: Blob | None) -> Results | None:
        return blobs.fetch(blob, Results) if blob else None

    nodes = blobs.fetch(job.text.body, tuple[Node, ...])
    own = results(job.results) if job.script else Results()
    uses = {alias: results(blob) for alias, blob in job.uses.items()}
    card, body, scope = fill_lesson(job.text, nodes, own, uses, job.script)
    stored = job.text.body if body == nodes else blobs.store(body)
    asked = blobs.store(list(scope.asked)) if scope.asked else None
    problems, advice = tuple(scope.report.problems), tuple(scope.advice.values())
    return _Filled(card, stored, asked, problems, advice, own.warnings if own else ())
