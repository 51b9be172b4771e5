"""Decides which scripts have to run, and answers for the rest from the cache."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

from lessonpress.cache.blobs import BlobStore
from lessonpress.model.paths import is_notebook
from lessonpress.model.problems import Problem
from lessonpress.model.results import Run, Script
from lessonpress.runtime.watch.territory import Territory
from lessonpress.stages.compute.environment import script_environment, search_path
from lessonpress.stages.compute.facts import Survey
from lessonpress.stages.compute.holding import Holding
from lessonpress.stages.compute.listener import Listener
from lessonpress.stages.compute.products import Products
from lessonpress.stages.compute.renumbering import renumbered
from lessonpress.stages.compute.sharing import Sharing
from lessonpress.stages.compute.store import BLOBS, Entry, Store
lazy from lessonpress.stages.compute.schedule import Schedule

_NEVER_SETTLES = "this script's result never settles: after every run, {}"
_CIRCLE = "look for scripts that each read a file which the other writes"


class Runner:
    """Serves any number of builds: call `prepare` and then `run` for each."""

    def __init__(self, root: Path, jobs: int, listener: Listener, time_limit: float = 600) -> None:
        self.root, self._jobs = root.resolve(), jobs
        self._listener, self._time_limit = listener, time_limit
        self.trial_seconds = time_limit  # for each trial run of a notebook download
        self._store = Store(self.root)
        self._products = Products(self.root, self._store.digests)
        self._holding = Holding(self.root, self._store.desk, self._products, listener)
        self._prepared = False
        self.is_importing = False  # after `prepare`: no script can start for a moment
        # The build under way: each script is in one of these, by its path.
        self._fresh: dict[str, Entry] = {}
        self._reasons: dict[str, str] = {}
        # Those that must run in order, with the files that each is the first to use and the rest.
        self._turns: dict[str, dict[str, bool]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if "_schedule" in vars(self):
            self._schedule.close()
        self._holding.release()
        self._store.close()

    def prepare(self, scripts: Sequence[Script], force: Collection[str] = ()) -> None:
        """Find the stale scripts and start importing for them. Runs none of the author's code."""
        self._store.load()
        self._holding.tidy()
        self._fresh, self._reasons = {}, dict.fromkeys(force, "asked to run again")
        self._prepared, self._turns = True, {}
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
        known = self._known(scripts)
        runs = {path: entry.run() for path, entry in known.items()}
        runs |= {
            path: Run(None, (one,)) for path, one in Sharing(known).conflicts(self.root).items()
        }
        return {script.path: runs.get(script.path, Run(None)) for script in scripts}

    def _known(self, scripts: Sequence[Script]) -> dict[str, Entry]:
        return {one.path: self._fresh[one.path] for one in scripts if one.path in self._fresh}

    def _get_ready(self, stale: list[Script]) -> None:
        self.is_importing = bool(stale) and self._schedule.load_for(stale)

    def _compute(self, scripts: Sequence[Script], skip: Collection[str]) -> None:
        self._stale(scripts)
        self._find_overtaken(scripts, skip, inputs=False)
        looked_again: set[str] = set()
        # Enough for the longest chain of scripts that read each other's files.
        for _ in range(2 * len(scripts) + 3):
            if not (due := self._due(scripts, skip)):
                break
            self._queue(due, scripts)
            ran: dict[str, bool] = {}  # whether each left its files otherwise than before
            for path, entry in self._schedule.advance(wait=True):
                last = self._store.entries.get(path)
                ran[path] = entry.writes != (last.writes if last else {})
                self._fresh[path] = entry
                self._store.keep(path, entry)
                del self._reasons[path]
            self._find_early(scripts, ran, looked_again)
            self._find_overtaken(scripts, skip, inputs=True)
        self._holding.release()
        for path in (script.path for script in self._due(scripts, skip)):
            problem = Problem(path, 1, _NEVER_SETTLES.format(self._reasons.pop(path)), _CIRCLE)
            self._fresh[path] = Entry([], frozenset(), None, [], (), 0, problems=(problem,))
        self._store.prune(self._fresh)

    def _due(self, scripts: Sequence[Script], skip: Collection[str]) -> list[Script]:
        return [one for one in scripts if one.path in self._reasons and one.path not in skip]

    def _queue(self, due: Sequence[Script], scripts: Sequence[Script]) -> None:
        order = [script.path for script in scripts]
        for one in due:
            self._schedule.add(one, self._reasons[one.path], order, self._turns.pop(one.path, {}))

    def _again(self, path: str, reason: str) -> None:
        self._reasons.setdefault(path, reason)
        self._fresh.pop(path, None)

    def _find_early(self, scripts: Sequence[Script], ran: dict[str, bool], done: set[str]) -> None:
        """A script whose reads cannot be seen may need any file that was written after it ran."""
        known, turns = self._known(scripts), list(ran)
        for place, (path, entry) in enumerate(known.items()):
            if not entry.unwatched:
                continue
            after = {
                one for one in turns[turns.index(path) + 1 if path in ran else 0 :] if ran[one]
            }
            # For a later lesson only once, as that may in turn be reading this one's files.
            if after.intersection(list(known)[:place]) or (after and path not in done):
                done.add(path)
                self._again(path, f"it may read what {min(after)} has since written")

    def _find_overtaken(
        self, scripts: Sequence[Script], idle: Collection[str], inputs: bool
    ) -> None:
        """A script's files may be gone, or another may have written what it had read.

        The files of scripts in `idle`, which will not be started now, are left as they are.
        """
        survey, known, stored = self._survey(), self._known(scripts), self._store.entries
        entries = {s.path: e for s in scripts if (e := known.get(s.path) or stored.get(s.path))}
        sharing = Sharing(entries)
        in_flux = {name for path in entries.keys() & idle for name in entries[path].writes}
        for path, entry in known.items():
            reason = entry.change(survey, own_writes=False) if inputs else ""
            if reason := reason or sharing.lost(entry, survey, in_flux):
                self._again(path, reason)
        due = None
        while due != self._reasons.keys():  # each may share another file with yet others
            due = set(self._reasons)
            for name, team in sharing.replays(due, survey):
                for path in team if set(team).isdisjoint(idle) else ():
                    self._again(path, f"the scripts that use {name} run in order")
                    self._turns.setdefault(path, {})[name] = path == team[0]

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
        if not (entry and entry.results and is_notebook(path)):
            return
        if (layout := self._store.digests.layout(str(self.root / path))) != entry.layout:
            self._fresh[path] = renumbered(entry, layout, BlobStore(self.root, BLOBS))
            self._store.keep(path, self._fresh[path])

    def _survey(self) -> Survey:
        territory = Territory(str(self.root), search_path())
        return Survey(territory, script_environment(), self._store.digests, self._store.used)

    @cached_property
    def _schedule(self) -> Schedule:
        limits, files = (self._jobs, self._time_limit), (self._products, self._holding)
        return Schedule(self.root, *limits, self._store, *files, self._listener, self._survey)
