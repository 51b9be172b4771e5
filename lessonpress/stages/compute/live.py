"""The preview's runner: it never waits, but returns the last result until there is a new one."""

import time
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from msgspec.structs import replace

from lessonpress.model.results import Script
from lessonpress.stages.compute.dependencies import Dependency, Snapshot
from lessonpress.stages.compute.listener import Listener
from lessonpress.stages.compute.runner import Runner
from lessonpress.stages.compute.store import Entry


class LiveRunner(Runner):
    def __init__(
        self, root: Path, jobs: int, listener: Listener, time_limit: float, wake: Callable[[], None]
    ) -> None:
        """`wake` is called, from another thread, when a script has ended: build again then."""
        super().__init__(root, jobs, listener, time_limit)
        self._scheduler.on_end = wake
        self.trial_seconds = 0  # prose would wait for a trial
        # The scripts whose result in the last build is out of date, by cause.
        self.pending: set[str] = set()  # queued or running
        self.blocked: set[str] = set()  # not started, because the lesson has a mistake
        self.failed: set[str] = set()
        self._failures: dict[str, Entry] = {}
        self._ran_at: dict[str, float] = {}  # so that uncacheable scripts do not run at every save
        self._watched: dict[str, Entry] = {}
        self._prewarmed = False

    def expire_uncacheable(self, changed_at: float) -> None:
        """Data changed at that time, so rerun the uncacheable scripts that ended before it."""
        # A change during a run may be the script's own output, which must not restart it.
        self._ran_at = {path: at for path, at in self._ran_at.items() if at > changed_at}

    def is_stale(self) -> bool:
        """Whether an input has changed since the last build, wherever it lives."""
        snapshot = self._store.snapshot()
        changed = (entry.change(snapshot, own_writes=False) for entry in self._watched.values())
        return any(changed) or bool(self._scheduler.outdated())

    def with_readers(self, scripts: set[str]) -> set[str]:
        """These, and each script that depends on a file that one of them wrote when it last ran."""
        entries = self._store.entries
        written = {name for path in scripts & entries.keys() for name in entries[path].writes}
        readers = {path for path, entry in entries.items() if not written.isdisjoint(entry.needs)}
        return scripts if readers <= scripts else self.with_readers(scripts | readers)

    def prepare(self, scripts: Sequence[Script], force: Collection[str] = ()) -> bool:
        self._store.make_folders()
        self._collect()
        outdated = self._scheduler.outdated()
        for path in {*outdated, *self._scheduler.busy() - {script.path for script in scripts}}:
            self._scheduler.cancel(path)
        any_stale = super().prepare(scripts, force)
        for path in outdated.keys() & self._reasons.keys():
            self._reasons[path] = f"{outdated[path]} changed again"
        return any_stale

    def catch_up(self) -> None:
        """For a build that stopped before it asked for results."""
        self._collect()
        self._watched = {}
        self.pending = self._scheduler.busy()

    def _preload(self, stale: list[Script]) -> None:
        """Nothing to do: the fork servers are prewarmed."""

    def _compute(self, scripts: Sequence[Script], skip: Collection[str]) -> None:
        self._stale(scripts)
        busy = self._scheduler.busy()
        self._recheck_shared_files(scripts, {*busy, *skip}, inputs=False)
        stale = self._due(scripts, ())
        # Readers of a busy script's files wait: those are stashed, and may come back unchanged.
        waiting = self.with_readers(busy).intersection(self._reasons) - self._replays.keys()
        self._queue(self._due(scripts, {*busy, *waiting, *skip}), scripts)
        self._scheduler.start_more()
        self.pending = self._scheduler.busy() | waiting.difference(skip)
        self.blocked = {script.path for script in stale} - self.pending
        self.failed = {path for path, entry in self._fresh.items() if not entry.results}
        self._watched = dict(self._fresh)
        self._use_last_results(self.pending | self.blocked | self.failed)
        if not self._scheduler.running:
            self._restore()
            self._store.prune(self._fresh)
            if scripts and not self._prewarmed:
                self._prewarmed = True
                self._scheduler.prewarm(scripts)

    def _use_last_results(self, paths: set[str]) -> None:
        """Give these scripts their last good results, so that their pages keep their shape."""
        snapshot = self._store.snapshot()
        for path in paths & self._store.entries.keys():
            last = self._store.entries[path]
            # What another version of Lessonpress recorded may not even be readable.
            if Dependency("runtime", "", snapshot.state("runtime", "")) in last.dependencies:
                problems = self._fresh[path].problems if path in self.failed else ()
                self._fresh[path] = replace(last, problems=problems)

    def _collect(self) -> None:
        for path, entry in self._scheduler.advance(wait=False):
            self._store.save(path, entry)
            self._ran_at[path] = time.time()
            self._failures.pop(path, None)
            if not entry.results:
                self._failures[path] = entry

    def _restore(self) -> None:
        """Restore the stash. Getting its old files back must not make a failed script stale."""
        back, snapshot = self._stash.restore(), self._store.snapshot()
        for name, file in back.items():
            places = {name, *(folder.as_posix() for folder in Path(name).parents)}
            for path in file.makers & self._failures.keys():
                entry = self._failures[path]
                dependencies = [
                    replace(dep, state=snapshot.state(dep.kind, dep.name, entry.imports))
                    if dep.name in places
                    else dep
                    for dep in entry.dependencies
                ]
                entry = replace(entry, dependencies=dependencies)
                self._failures[path] = self._watched[path] = entry
        if back:
            self._scheduler.on_end()  # other scripts may have failed because those were missing

    def _check(self, path: str, snapshot: Snapshot) -> None:
        entry = self._failures.get(path) or self._store.entries.get(path)
        if path in self._scheduler.busy():
            self._reasons[path] = "it is running"
        elif not entry:
            self._reasons[path] = "first run"
        elif reason := entry.change(snapshot, own_writes=False):
            self._reasons[path] = reason
        elif entry.uncacheable and path not in self._ran_at:
            self._reasons[path] = entry.uncacheable
        else:
            self._fresh[path] = entry
