"""The preview's runner: it never waits, but gives the last result until there is a new one."""

import time
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from msgspec.structs import replace

from lessonpress.model.results import Script
from lessonpress.stages.compute.facts import Fact, Survey
from lessonpress.stages.compute.listener import Listener
from lessonpress.stages.compute.runner import Runner
from lessonpress.stages.compute.store import Entry


class LiveRunner(Runner):
    def __init__(
        self, root: Path, jobs: int, listener: Listener, time_limit: float, wake: Callable[[], None]
    ) -> None:
        """`wake` is called, from another thread, when a script has ended: build again then."""
        super().__init__(root, jobs, listener, time_limit)
        self._schedule.on_end = wake
        self.trial_seconds = 0  # prose would wait for a trial
        # The scripts whose result in the last build is not that of their present code and data.
        self.pending: set[str] = set()
        self.held: set[str] = set()  # not started, because the lesson has a mistake
        self.failed: set[str] = set()
        self._failures: dict[str, Entry] = {}
        self._trusted: dict[str, float] = {}  # when each ran here; it need not at every save
        self._watched: dict[str, Entry] = {}
        self._standing_by = False

    def distrust(self, changed_at: float) -> None:
        """Data changed then, and a script whose reads cannot be seen may have read it."""
        # What changed while it ran may be its own writing, which must not start it again.
        self._trusted = {path: at for path, at in self._trusted.items() if at > changed_at}

    def is_behind(self) -> bool:
        """Whether an input has changed since the last build, wherever it lives."""
        survey = self._survey()
        changed = (entry.change(survey, own_writes=False) for entry in self._watched.values())
        return any(changed) or bool(self._schedule.outdated())

    def with_readers(self, scripts: set[str]) -> set[str]:
        """These, and each script that rests on a file that one of them wrote when it last ran."""
        entries = self._store.entries
        written = {name for path in scripts & entries.keys() for name in entries[path].writes}
        readers = {path for path, entry in entries.items() if not written.isdisjoint(entry.needs)}
        return scripts if readers <= scripts else self.with_readers(scripts | readers)

    def prepare(self, scripts: Sequence[Script], force: Collection[str] = ()) -> None:
        self._store.make_room()
        self._collect()
        outdated = self._schedule.outdated()
        for path in {*outdated, *self._schedule.busy() - {script.path for script in scripts}}:
            self._schedule.cancel(path)
        super().prepare(scripts, force)
        for path in outdated.keys() & self._reasons.keys():
            self._reasons[path] = f"{outdated[path]} changed again"

    def catch_up(self) -> None:
        """For a build that stopped before it asked for results."""
        self._collect()
        self._watched = {}
        self.pending = self._schedule.busy()

    def _get_ready(self, stale: list[Script]) -> None:
        """Nothing to do: a parent is standing by already."""

    def _compute(self, scripts: Sequence[Script], skip: Collection[str]) -> None:
        self._stale(scripts)
        busy = self._schedule.busy()
        self._find_overtaken(scripts, {*busy, *skip}, inputs=False)
        stale = self._due(scripts, ())
        # Their files are out of the way for now, and may well come back the same.
        waiting = self.with_readers(busy).intersection(self._reasons) - self._turns.keys()
        self._queue(self._due(scripts, {*busy, *waiting, *skip}), scripts)
        self._schedule.start_more()
        self.pending = self._schedule.busy() | waiting.difference(skip)
        self.held = {script.path for script in stale} - self.pending
        self.failed = {path for path, entry in self._fresh.items() if not entry.results}
        self._watched = dict(self._fresh)
        self._stand_in(self.pending | self.held | self.failed)
        if not self._schedule.started:
            self._release()
            self._store.prune(self._fresh)
            if scripts and not self._standing_by:
                self._standing_by = True
                self._schedule.stand_by(scripts)

    def _stand_in(self, paths: set[str]) -> None:
        """Give these scripts their last good results, so that their pages keep their shape."""
        survey = self._survey()
        for path in paths & self._store.entries.keys():
            last = self._store.entries[path]
            # What another version of Lessonpress recorded may not even be readable.
            if Fact("recorder", "", survey.state("recorder", "", last.imports)) in last.facts:
                problems = self._fresh[path].problems if path in self.failed else ()
                self._fresh[path] = replace(last, problems=problems)

    def _collect(self) -> None:
        for path, entry in self._schedule.advance(wait=False):
            self._store.keep(path, entry)
            self._trusted[path] = time.time()
            self._failures.pop(path, None)
            if not entry.results:
                self._failures[path] = entry

    def _release(self) -> None:
        """A failed script gets its old files back, which is no reason to run it again."""
        back, survey = self._holding.release(), self._survey()
        for name, product in back.items():
            places = {name, *(folder.as_posix() for folder in Path(name).parents)}
            for path in product.makers & self._failures.keys():
                entry = self._failures[path]
                facts = [
                    replace(fact, state=survey.state(fact.kind, fact.name, entry.imports))
                    if fact.name in places
                    else fact
                    for fact in entry.facts
                ]
                self._failures[path] = self._watched[path] = replace(entry, facts=facts)
        if back:
            self._schedule.on_end()  # for the scripts that failed for want of them

    def _judge(self, path: str, survey: Survey) -> None:
        entry = self._failures.get(path) or self._store.entries.get(path)
        if path in self._schedule.busy():
            self._reasons[path] = "it is running"
        elif not entry:
            self._reasons[path] = "first run"
        elif reason := entry.change(survey, own_writes=False):
            self._reasons[path] = reason
        elif entry.always and path not in self._trusted:
            self._reasons[path] = entry.always
        else:
            self._fresh[path] = entry
