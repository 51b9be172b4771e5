"""Runs every script a second time, to find results that depend on luck."""

from lessonpress.cache.blobs import BlobStore
from lessonpress.model.lessons import Resolved
from lessonpress.model.problems import Failed, Problem, listed
from lessonpress.model.results import Results
from lessonpress.stages.compute import Runner
from lessonpress.stages.compute.fingerprints import fingerprints

_HINT = "look for a timing, uuid4, secrets or os.urandom, or threads that share a generator"


def unrepeatable(resolved: Resolved, runner: Runner, blobs: BlobStore) -> list[Problem]:
    first = {
        lesson.files.script: fingerprints(blobs.fetch(lesson.run.results, Results))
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
        after = fingerprints(blobs.fetch(run.results, Results))
        both = after | before
        if differing := [name for name in both if before.get(name) != after.get(name)]:
            message = f"a second run gives other results for {listed(differing)}"
            advice.append(
                Problem.at(both[differing[0]].place or f"{script.path}:1", message, _HINT)
            )
    return advice
