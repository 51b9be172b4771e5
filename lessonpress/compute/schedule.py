"""Runs the scripts that it is given, a few at a time. Loaded only when one has to run."""

import queue
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from threading import Thread

from msgspec.structs import replace

from lessonpress.compute.environment import start_method
from lessonpress.compute.facts import Survey
from lessonpress.compute.listener import Listener
from lessonpress.compute.outcome import Outcome, answer_of, journal_of, moved_so_far, outcome
from lessonpress.compute.packages import providers
from lessonpress.compute.parents import Parent, Parents
from lessonpress.compute.products import Products
from lessonpress.compute.settle import Settlement
from lessonpress.compute.store import BLOBS, Entry, Store
from lessonpress.compute.wants import Wants, wants
from lessonpress.compute.writes import Writes, folder_of
from lessonpress.results import Script
from lessonpress.script.launch.messages import JOURNAL, Cancel, Ended, Job
from lessonpress.script.watch.stamps import FOLDER

_MOST_TRIES = 3  # for a script whose inputs keep changing under it


@dataclass
class Task:
    script: Script
    reason: str
    wants: Wants
    seconds: float  # last time
    alone: bool  # it writes a file that another script writes too
    tries: int = 0
    spared: set[str] = field(default_factory=set)  # leftovers that it turned out to need

    def rank(self) -> tuple[bool, int, float]:
        """Those with fewer libraries run while the rest are imported; then the longest first."""
        return self.alone, len(self.wants.libraries), -self.seconds


@dataclass
class Started:
    task: Task
    job: Job
    parent: Parent
    cancelled: bool = False
    beside: set[str] = field(default_factory=set)  # written by scripts that ended while it ran


class Schedule:
    def __init__(
        self,
        root: Path,
        jobs: int,
        time_limit: float,
        store: Store,
        listener: Listener,
        survey: Callable[[], Survey],
    ) -> None:
        self._root, self._jobs, self._time_limit = root, jobs, time_limit
        self._store, self._listener, self._survey = store, listener, survey
        self._parents, self._products = Parents(root), Products(root, store.digests)
        self._territory = survey().territory
        self._waiting: dict[str, Task] = {}
        self.started: dict[str, Started] = {}  # by job folder
        self._ended: queue.SimpleQueue[Ended] = queue.SimpleQueue()
        self._threads: list[Thread] = []
        self._numbers = count()
        self.on_end: Callable[[], None] = lambda: None  # called from another thread

    def busy(self) -> set[str]:
        """The scripts that are waiting or running."""
        running = (started for started in self.started.values() if not started.cancelled)
        return {started.task.script.path for started in running} | self._waiting.keys()

    def load_for(self, scripts: Iterable[Script]) -> bool:
        """Start importing for the script that would run first; say if that will take a while."""
        wanted = min((self._task(script, "") for script in scripts), key=Task.rank).wants
        self._parents.look_again()
        self._parents.loading(wanted)
        providers(set(), frozenset(), self._survey())  # reads now what the first result will need
        return start_method() == "fork" and bool(wanted.libraries - {"numpy"})

    def stand_by(self, scripts: Iterable[Script]) -> None:
        """Have parents ready for whichever script is edited next."""
        self._parents.stand_by([wants(script, self._root) for script in scripts])

    def add(self, script: Script, reason: str) -> None:
        self._parents.look_again()
        self._waiting[script.path] = self._task(script, reason)
        self._listener.queued(script.path)

    def cancel(self, path: str) -> None:
        if path in self.busy():
            self._listener.finished(path, 0, "cancelled")
        self._waiting.pop(path, None)
        for folder, started in self.started.items():
            if started.task.script.path == path and not started.cancelled:
                started.cancelled = True
                started.parent.send(Cancel(folder))

    def outdated(self) -> dict[str, str]:
        """The running scripts that have read something which has changed since, and what."""
        survey = self._survey()
        moved = {
            started.task.script.path: moved_so_far(started.job, self._root, survey)
            for started in self.started.values()
            if not started.cancelled
        }
        return {path: name for path, name in moved.items() if name}

    def advance(self, wait: bool) -> Iterator[tuple[str, Entry]]:
        """Start what can start, and give the scripts that have finished; with `wait`, all."""
        self.start_more()
        while self.started and (wait or not self._ended.empty()):
            try:
                ended = self._ended.get(timeout=0.5)  # on Windows, Ctrl-C waits for this
            except queue.Empty:
                continue
            started = self.started.pop(ended.folder)
            if entry := self._finish(started, ended):
                yield started.task.script.path, entry
            shutil.rmtree(self._root / ended.folder, ignore_errors=True)
            self.start_more()
        while self._threads and not self.started:
            self._threads.pop().join()

    def close(self) -> None:
        paths = self.busy()
        self._parents.close()
        for started in self.started.values():
            self._tidy(started, self._writes(started.job), finished=False)
        for path in paths:
            self._listener.finished(path, 0, "cancelled")

    def _task(self, script: Script, reason: str) -> Task:
        last = self._store.entries.get(script.path)
        files = {name for name, left in last.writes.items() if left != FOLDER} if last else set()
        others = (entry for entry in self._store.entries.values() if entry is not last)
        alone = bool(files) and any(not files.isdisjoint(entry.writes) for entry in others)
        return Task(script, reason, wants(script, self._root), last.seconds if last else 1, alone)

    def start_more(self) -> None:
        while self._waiting and len(self.started) < self._jobs:
            task = min(self._waiting.values(), key=Task.rank)
            if any(task.alone or started.task.alone for started in self.started.values()):
                return
            folder = f"{self._store.desk}/{next(self._numbers)}"
            self._store.make_room()
            (self._root / folder).mkdir()
            (self._root / folder / JOURNAL).touch()
            task.wants = wants(task.script, self._root)  # it may have been edited while it waited
            job = Job(folder, task.script, task.wants.modules, BLOBS, self._time_limit)
            self._products.announce(job, task.spared)
            parent = self._parents.loading(task.wants)
            self.started[folder] = Started(self._waiting.pop(task.script.path), job, parent)
            self._threads.append(parent.start(job, self._deliver))
            self._listener.started(task.script.path, task.reason)

    def _deliver(self, ended: Ended) -> None:
        self._ended.put(ended)
        self.on_end()

    def _finish(self, started: Started, ended: Ended) -> Entry | None:
        task, path, job = started.task, started.task.script.path, started.job
        survey, running = self._survey(), list(self.started.values())
        journal = journal_of(job, self._root)
        writes = Writes(journal, self._territory)
        for other in running:
            other.beside |= writes.names
        if started.cancelled:
            self._tidy(started, writes, finished=False)
            return None
        if not writes.names and not writes.denied:  # or the next could overwrite them first
            self.start_more()
        answer = answer_of(job, ended, self._root)
        self._tidy(started, writes, finished=bool(answer.results))
        result = outcome(job, ended, answer, Settlement(journal, writes, survey), self._root)
        started.parent.outdated |= result.parent_outdated
        entry, remarks = result.entry, result.remarks
        if name := self._clash(started, running, writes, result):
            task.alone, task.reason = True, f"another script wrote {name} while it ran"
        elif missed := self._products.missed(job, writes, entry) - task.spared:
            task.spared |= missed
            name = min(missed)
            task.reason = f"it needs {name}, which an earlier run wrote"
        if name:
            self._waiting[path] = task
            return None
        if result.moved:
            task.tries += 1
            task.reason = f"{result.moved} changed while it ran"
            if task.tries < _MOST_TRIES:
                self._waiting[path] = task
                return None
            code = [fact for fact in entry.facts if fact.kind in ("code", "recorder")]
            entry = replace(entry, facts=code, always=task.reason)
            remarks += f"\n{result.moved} keeps changing while this script runs"
        if remarks:
            self._listener.said(path, remarks.strip("\n"))
        self._listener.finished(path, ended.seconds, "done" if entry.results else "failed")
        return entry

    def _clash(
        self, started: Started, running: list[Started], writes: Writes, result: Outcome
    ) -> str:
        """A file that the script used while another wrote it, so that it must run again alone."""
        theirs = started.beside.union(*(self._writes(other.job).names for other in running))
        if result.moved or not result.entry.results:
            shared = writes.touched() & {*theirs, *map(folder_of, theirs)}
        else:
            shared = {name for name in writes.touched() & theirs if not writes.is_folder(name)}
        return min(shared, key=lambda name: (writes.is_folder(name), name), default="")

    def _tidy(self, started: Started, writes: Writes, finished: bool) -> None:
        self._products.put_back(started.job, writes, finished)
        self._products.record(started.job, writes, started.task.spared if finished else ())

    def _writes(self, job: Job) -> Writes:
        return Writes(journal_of(job, self._root), self._territory)
