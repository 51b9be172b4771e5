"""Runs every script a second time, to find results that depend on luck."""

from msgspec import msgpack

from lessonpress.cache.blobs import Shelf
from lessonpress.compute import Runner
from lessonpress.problems import Failed, Problem, listed
from lessonpress.resolve import Resolved
from lessonpress.results import Results

_SEED = "fix a seed: random_state=0 for models and splits, np.random.default_rng(0) for data"


def unrepeatable(resolved: Resolved, runner: Runner, shelf: Shelf) -> list[Problem]:
    first = {
        lesson.files.script: _fingerprints(shelf.fetch(lesson.run.results, Results))
        for lesson in resolved.lessons
        if lesson.files.script and lesson.run and lesson.run.results
    }
    scripts = list(first)
    runner.prepare(scripts, force={script.path for script in scripts})
    runs, advice = runner.run(scripts), []
    for script, before in first.items():
        run = runs[script.path]
        if not run.results:
            raise Failed(*run.problems)
        after = _fingerprints(shelf.fetch(run.results, Results))
        both = after | before
        if differing := [name for name in both if before.get(name) != after.get(name)]:
            message = f"a second run gives other results for {listed(differing)}"
            advice.append(Problem.at(both[differing[0]][0] or f"{script.path}:1", message, _SEED))
    return advice


def _fingerprints(results: Results) -> dict[str, tuple[str, bytes]]:
    """The place and content of each thing that a page can show. Bytes, as NaN != NaN."""
    records = {f'"{key}"': (one.place, one.stored) for key, one in results.records.items()}
    figures = {f'figure "{name}"': (one.place, one.light) for name, one in results.figures.items()}
    cells = {f'cell "{cell.label}"': ("", cell.outputs) for cell in results.cells if cell.label}
    return {
        name: (place, msgpack.encode(content))
        for name, (place, content) in {**records, **figures, **cells}.items()
    }
