"""One script's results, and where lessons use them. It works while the lesson has mistakes."""

from msgspec import Struct

from lessonpress.cache.memo import Memo
from lessonpress.model.problems import Failed
from lessonpress.model.results import Results
from lessonpress.proofread.usage import places_of_use
from lessonpress.stages.compute import Runner
from lessonpress.stages.load import load
from lessonpress.stages.parse import parse
from lessonpress.stages.resolve import resolve


class Inventory(Struct, frozen=True):
    results: Results
    records: dict[str, list[str]]  # the places that use each
    figures: dict[str, list[str]]


def take_inventory(wanted: str, memo: Memo, runner: Runner) -> Inventory:
    project = load(memo.root)
    name, script = project.find_script(wanted)
    runner.prepare([script])
    parsed = parse(project, memo, drafts=True)
    others = {other.path for other in parsed.scripts} - {script.path}
    runs = runner.run(parsed.scripts, skip=others)
    run = runs[script.path]
    if not run.results:
        raise Failed(*run.problems)
    results, resolved = memo.blobs.fetch(run.results, Results), resolve(parsed, runs, memo)
    used = places_of_use(resolved, memo.blobs)
    lesson = next(lesson for lesson in resolved.lessons if lesson.files.name == name)
    figures: dict[str, list[str]] = {name: [] for name in results.figures}
    for figure, line in lesson.card.figures:
        figures[figure].append(lesson.origin.problem(line, "").place)
    return Inventory(results, {key: used.get((name, key), []) for key in results.records}, figures)
