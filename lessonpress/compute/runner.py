"""Decides which scripts have to run, and answers for the rest from the cache."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from lessonpress.cache.blobs import Shelf
from lessonpress.compute.environment import script_environment, search_path
from lessonpress.compute.facts import Survey
from lessonpress.compute.listener import Listener
from lessonpress.compute.renumbering import renumbered
from lessonpress.compute.store import BLOBS, Entry, Store
from lessonpress.results import Run, Script
from lessonpress.script.watch.territory import Territory

if TYPE_CHECKING:
    from lessonpress.compute.schedule import Schedule

_MOST_ROUNDS = 5  # of scripts reading what other scripts write


class Runner:
    """Serves any number of builds: call `prepare` and then `run` for each."""

    def __init__(self, root: Path, jobs: int, listener: Listener, time_limit: float = 600) -> None:
        self.root, self._jobs = root.resolve(), jobs
        self._listener, self._time_limit = listener, time_limit
        self._store = Store(self.root)
        self._prepared = False
        self.is_importing = False  # after `prepare`: no script can start for a moment
        # The build under way: each script is in one of these, by its path.
        self._fresh: dict[str, Entry] = {}
        self._reasons: dict[str, str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if "_schedule" in vars(self):
            self._schedule.close()
        self._store.close()

    def prepare(self, scripts: Sequence[Script], force: Collection[str] = ()) -> None:
        """Find the stale scripts and start importing for them. Runs none of the author's code."""
        self._store.load()
        self._fresh, self._reasons = {}, dict.fromkeys(force, "asked to run again")
        self._prepared = True
        self._get_ready(self._stale(scripts))

    def run(self, scripts: Sequence[Script], skip: Collection[str] = ()) -> dict[str, Run]:
        """Each script's result by its path. A stale script in `skip` is not run, and has none."""
        if not self._prepared:
            self.prepare(scripts)
        self._prepared = False
        self._compute(scripts, skip)
        return self.so_far(scripts)

    def so_far(self, scripts: Sequence[Script]) -> dict[str, Run]:
        """The results that are known now."""
        return {
            path: self._fresh[path].run() if path in self._fresh else Run(None)
            for path in (script.path for script in scripts)
        }

    def _get_ready(self, stale: list[Script]) -> None:
        self.is_importing = bool(stale) and self._schedule.load_for(stale)

    def _compute(self, scripts: Sequence[Script], skip: Collection[str]) -> None:
        for rounds_left in reversed(range(_MOST_ROUNDS)):
            if not (due := [script for script in self._stale(scripts) if script.path not in skip]):
                break
            for script in due:
                self._schedule.add(script, self._reasons.pop(script.path))
            for path, entry in self._schedule.advance(wait=True):
                self._fresh[path] = entry
                self._store.keep(path, entry)
            if rounds_left:
                self._find_overtaken()
        self._store.prune(self._fresh)

    def _find_overtaken(self) -> None:
        """One script may have written what another had read."""
        survey = self._survey()
        for path, entry in list(self._fresh.items()):
            if reason := entry.change(survey, own_writes=False):
                self._reasons[path] = reason
                del self._fresh[path]

    def _stale(self, scripts: Sequence[Script]) -> list[Script]:
        survey = self._survey()
        for script in scripts:
            if script.path not in self._fresh and script.path not in self._reasons:
                self._judge(script.path, survey)
                self._follow_cells(script.path)
        return [script for script in scripts if script.path in self._reasons]

    def _judge(self, path: str, survey: Survey) -> None:
        if not (entry := self._store.entries.get(path)):
            self._reasons[path] = "first run"
        elif reason := entry.change(survey) or entry.always:
            self._reasons[path] = reason
        else:
            self._fresh[path] = entry

    def _follow_cells(self, path: str) -> None:
        entry = self._fresh.get(path)
        if not (entry and entry.results and path.lower().endswith(".ipynb")):
            return
        if (layout := self._store.digests.layout(str(self.root / path))) != entry.layout:
            self._fresh[path] = renumbered(entry, layout, Shelf(self.root, BLOBS))
            self._store.keep(path, self._fresh[path])

    def _survey(self) -> Survey:
        territory = Territory(str(self.root), search_path())
        return Survey(territory, script_environment(), self._store.digests)

    @cached_property
    def _schedule(self) -> "Schedule":
        from lessonpress.compute.schedule import Schedule

        return Schedule(
            self.root, self._jobs, self._time_limit, self._store, self._listener, self._survey
        )
