"""Decides which scripts have to run, and takes the other results from the cache."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

from lessonpress.cache.blobs import BlobStore
from lessonpress.model.paths import is_notebook
from lessonpress.model.problems import Problem
from lessonpress.model.results import Run, Script
from lessonpress.stages.compute.dependencies import Snapshot
from lessonpress.stages.compute.generated import GeneratedFiles
from lessonpress.stages.compute.listener import Listener
from lessonpress.stages.compute.renumbering import renumbered
from lessonpress.stages.compute.shared_files import SharedFiles
from lessonpress.stages.compute.stash import Stash
from lessonpress.stages.compute.store import BLOBS, Entry, Store
lazy from lessonpress.stages.compute.scheduler import Scheduler

_NEVER_STABLE = "this script's result never settles: after every run, {}"
_CYCLE_HINT = "look for scripts that each read a file which the other writes"


class Runner:
    """Serves any number of builds: call `prepare` and then `run` for each."""

    def __init__(self, root: Path, jobs: int, listener: Listener, time_limit: float = 600) -> None:
        self.root, self._jobs = root.resolve(), jobs
        self._listener, self._time_limit = listener, time_limit
        self.trial_seconds = time_limit  # for each trial run of a notebook download
        self._store = Store(self.root)
        generated = GeneratedFiles(self.root, self._store.digests)
        self._stash = Stash(self.root, self._store.workdir, generated, listener)
        self._prepared = False
        # In the current build each script is either fresh, or stale for a reason. Keyed by path.
        self._fresh: dict[str, Entry] = {}
        self._reasons: dict[str, str] = {}
        # By script: the shared files that it rebuilds in order, and whether it goes first.
        self._replays: dict[str, dict[str, bool]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if "_scheduler" in vars(self):
            self._scheduler.close()
        self._stash.restore()
        self._store.close()

    def prepare(self, scripts: Sequence[Script], force: Collection[str] = ()) -> bool:
        """Start importing for the stale scripts, and say if there are any. Runs none of them."""
        self._store.load()
        self._stash.clean_up()
        self._fresh, self._reasons = {}, dict.fromkeys(force, "asked to run again")
        self._prepared, self._replays = True, {}
        if stale := self._stale(scripts):
            self._preload(stale)
        return bool(stale)

    def run(self, scripts: Sequence[Script], skip: Collection[str] = ()) -> dict[str, Run]:
        """Each script's result by its path. A stale script in `skip` is not run, and has none."""
        if not self._prepared:
            self.prepare(scripts)
        self._prepared = False
        self._compute(scripts, skip)
        known = self._known(scripts)
        runs = {path: entry.run() for path, entry in known.items()}
        for path, conflict in SharedFiles(known).conflicts(self.root).items():
            runs[path] = Run(None, (conflict,))
        return {script.path: runs.get(script.path, Run(None)) for script in scripts}

    def _known(self, scripts: Sequence[Script]) -> dict[str, Entry]:
        return {one.path: self._fresh[one.path] for one in scripts if one.path in self._fresh}

    def _preload(self, stale: list[Script]) -> None:
        self._scheduler.preload_for(stale)

    def _compute(self, scripts: Sequence[Script], skip: Collection[str]) -> None:
        self._stale(scripts)
        self._recheck_shared_files(scripts, skip, inputs=False)
        retried: set[str] = set()
        # Enough for the longest chain of scripts that read each other's files.
        for _ in range(2 * len(scripts) + 3):
            if not (due := self._due(scripts, skip)):
                break
            self._queue(due, scripts)
            ran: dict[str, bool] = {}  # whether each one's output files changed
            for path, entry in self._scheduler.advance(wait=True):
                last = self._store.entries.get(path)
                ran[path] = entry.writes != (last.writes if last else {})
                self._fresh[path] = entry
                self._store.save(path, entry)
                del self._reasons[path]
            self._recheck_unwatched(scripts, ran, retried)
            self._recheck_shared_files(scripts, skip, inputs=True)
        self._stash.restore()
        for path in (script.path for script in self._due(scripts, skip)):
            problem = Problem(path, 1, _NEVER_STABLE.format(self._reasons.pop(path)), _CYCLE_HINT)
            self._fresh[path] = Entry(None, (problem,))
        self._store.prune(self._fresh)

    def _due(self, scripts: Sequence[Script], skip: Collection[str]) -> list[Script]:
        return [one for one in scripts if one.path in self._reasons and one.path not in skip]

    def _queue(self, due: Sequence[Script], scripts: Sequence[Script]) -> None:
        order = [script.path for script in scripts]
        for one in due:
            replays = self._replays.pop(one.path, {})
            self._scheduler.add(one, self._reasons[one.path], order, replays)

    def _mark_stale(self, path: str, reason: str) -> None:
        self._reasons.setdefault(path, reason)
        self._fresh.pop(path, None)

    def _recheck_unwatched(
        self, scripts: Sequence[Script], ran: dict[str, bool], done: set[str]
    ) -> None:
        """Rerun scripts with unwatched reads if another script wrote new files after they ran."""
        known, order = self._known(scripts), list(ran)
        for place, (path, entry) in enumerate(known.items()):
            if not entry.unwatched:
                continue
            after = set(filter(ran.get, order[order.index(path) + 1 if path in ran else 0 :]))
            # Only once for a later lesson's files: it may read this one's, which would loop.
            if after.intersection(list(known)[:place]) or (after and path not in done):
                done.add(path)
                self._mark_stale(path, f"it may read what {min(after)} has since written")

    def _recheck_shared_files(
        self, scripts: Sequence[Script], idle: Collection[str], inputs: bool
    ) -> None:
        """Mark stale the scripts whose output files are gone, or (with `inputs`) inputs changed.

        Scripts in `idle` will not be started now, so their files are ignored.
        """
        snapshot, known, stored = self._store.snapshot(), self._known(scripts), self._store.entries
        entries = {s.path: e for s in scripts if (e := known.get(s.path) or stored.get(s.path))}
        shared = SharedFiles(entries)
        unavailable = {name for path in entries.keys() & idle for name in entries[path].writes}
        for path, entry in known.items():
            reason = entry.change(snapshot, own_writes=False) if inputs else ""
            if reason := reason or shared.lost(entry, snapshot, unavailable):
                self._mark_stale(path, reason)
        due = None
        while due != self._reasons.keys():  # a newly stale script may share other files
            due = set(self._reasons)
            for name, group in shared.replays(due, snapshot):
                for path in group if set(group).isdisjoint(idle) else ():
                    self._mark_stale(path, f"the scripts that use {name} run in order")
                    self._replays.setdefault(path, {})[name] = path == group[0]

    def _stale(self, scripts: Sequence[Script]) -> list[Script]:
        snapshot = self._store.snapshot()
        for script in scripts:
            if script.path not in self._fresh and script.path not in self._reasons:
                self._check(script.path, snapshot)
                self._renumber_cells(script.path)
        return [script for script in scripts if script.path in self._reasons]

    def _check(self, path: str, snapshot: Snapshot) -> None:
        if not (entry := self._store.entries.get(path)):
            self._reasons[path] = "first run"
        elif reason := entry.change(snapshot) or entry.uncacheable:
            self._reasons[path] = reason
        else:
            self._fresh[path] = entry

    def _renumber_cells(self, path: str) -> None:
        entry = self._fresh.get(path)
        if not (entry and entry.results and is_notebook(path)):
            return
        if (layout := self._store.digests.layout(str(self.root / path))) != entry.layout:
            self._fresh[path] = renumbered(entry, layout, BlobStore(self.root, BLOBS))
            self._store.save(path, self._fresh[path])

    @cached_property
    def _scheduler(self) -> Scheduler:
        return Scheduler(self._store, self._stash, self._listener, self._jobs, self._time_limit)
