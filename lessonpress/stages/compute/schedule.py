"""Runs the scripts that it is given, a few at a time. Loaded only when one has to run."""

import os
import queue
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from threading import Thread

from msgspec.structs import replace

from lessonpress.model.problems import Problem
from lessonpress.model.results import Script
from lessonpress.runtime.launch.messages import JOURNAL, Cancel, Ended, Job
from lessonpress.runtime.watch.journal import Lines
from lessonpress.runtime.watch.stamps import FOLDER
from lessonpress.stages.compute.environment import start_method
from lessonpress.stages.compute.facts import Survey
from lessonpress.stages.compute.holding import Holding
from lessonpress.stages.compute.listener import Listener
from lessonpress.stages.compute.outcome import Outcome, answer_of, journal_of, moved_so_far, outcome
from lessonpress.stages.compute.packages import providers
from lessonpress.stages.compute.parents import Parent, Parents
from lessonpress.stages.compute.products import Found, Products
from lessonpress.stages.compute.settle import Settlement
from lessonpress.stages.compute.store import BLOBS, Entry, Store
from lessonpress.stages.compute.wants import Wants, wants
from lessonpress.stages.compute.writes import Writes, folder_of

_MOST_TRIES = 3  # for a script whose inputs keep changing under it
_UNMADE = (
    "{} came from an earlier run of {}, so a clean checkout lacks it; have a script make it, "
    "or keep it as data: take it back from set-aside/ if it was moved there, and commit it"
)


@dataclass
class Task:
    script: Script
    reason: str
    wants: Wants
    seconds: float  # last time
    alone: bool  # it writes a file that another script writes too
    tries: int = 0
    place: int = 0  # among the lessons
    after: set[str] = field(default_factory=set)  # the scripts whose files it may read
    cleared: set[str] = field(default_factory=set)  # others' files that it must run without

    def rank(self) -> tuple[int, int, float]:
        """Those with fewer libraries run while the rest are imported; then the longest first."""
        return self.place if self.alone else -1, len(self.wants.libraries), -self.seconds


@dataclass
class Started:
    task: Task
    job: Job
    parent: Parent
    held: set[str]  # taken out of the project for it
    found: Found
    cancelled: bool = False
    beside: list[tuple[set[str], Writes]] = field(default_factory=list)  # runs that ended meanwhile
    joint: set[str] = field(default_factory=set)  # the products of those


class Schedule:
    def __init__(
        self,
        root: Path,
        jobs: int,
        time_limit: float,
        store: Store,
        products: Products,
        holding: Holding,
        listener: Listener,
        survey: Callable[[], Survey],
    ) -> None:
        self._root, self._jobs, self._time_limit = root, jobs, time_limit
        self._store, self._listener, self._survey = store, listener, survey
        self._parents, self._products, self._holding = Parents(root), products, holding
        self._last: dict[str, Entry] = {}  # failures too, which the store does not keep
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

    def add(self, script: Script, reason: str, order: list[str], turns: Mapping[str, bool]) -> None:
        """`turns` has the files that it takes turns with, and whether it is the first."""
        self._parents.look_again()
        task = self._waiting[script.path] = self._task(script, reason)
        task.place, task.after = order.index(script.path), self._suppliers(script.path, order)
        task.cleared = {name for name in turns if turns[name]}
        task.alone |= bool(turns)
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
        self._holding.beat()  # the preview asks this as it waits
        survey = self._survey()
        moved = {
            started.task.script.path: moved_so_far(started.job, self._root, survey, started.found)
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
                self._holding.beat()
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
            self._record(started, self._account(started, [])[1], succeeded=False)
        for path in paths:
            self._listener.finished(path, 0, "cancelled")

    def _task(self, script: Script, reason: str) -> Task:
        last = self._store.entries.get(script.path)
        files = {name for name, left in last.writes.items() if left != FOLDER} if last else set()
        others = (entry for entry in self._store.entries.values() if entry is not last)
        alone = bool(files) and any(not files.isdisjoint(entry.writes) for entry in others)
        return Task(script, reason, wants(script, self._root), last.seconds if last else 1, alone)

    def _suppliers(self, path: str, order: list[str]) -> set[str]:
        """Those to wait for, as their files are away while they run."""
        entries = self._store.entries
        if not (last := self._last.get(path) or entries.get(path)):
            return set()
        listed = {fact.name for fact in last.facts if fact.kind == "listing"}
        earlier = set(order[: order.index(path)])
        return {
            other
            for other, entry in entries.items()
            if other != path
            if any(name in last.needs or folder_of(name) in listed for name in entry.writes)
            or (last.unwatched and entry.writes and (other in earlier or not entry.unwatched))
            or (entry.unwatched and last.unwatched and last.writes and other in earlier)
        }

    def _next(self) -> Task | None:
        busy, waiting = self.busy(), self._waiting.values()
        ready = [task for task in waiting if task.alone or task.after.isdisjoint(busy)]
        task = min(ready or (() if self.started else waiting), key=Task.rank, default=None)
        blocked = task and any(task.alone or one.task.alone for one in self.started.values())
        return None if blocked else task

    def start_more(self) -> None:
        while len(self.started) < self._jobs and (task := self._next()):
            folder = f"{self._store.desk}/{next(self._numbers)}"
            self._store.make_room()
            (self._root / folder).mkdir()
            (self._root / folder / JOURNAL).touch()
            task.wants = wants(task.script, self._root)  # it may have been edited while it waited
            job = Job(folder, task.script, task.wants.modules, BLOBS, self._time_limit)
            held, found = self._holding.begin(task.script.path, f"{folder}/{JOURNAL}", task.cleared)
            parent = self._parents.loading(task.wants)
            self.started[folder] = Started(task, job, parent, held, found)
            del self._waiting[task.script.path]
            self._threads.append(parent.start(job, self._deliver))
            self._listener.started(task.script.path, task.reason)

    def _deliver(self, ended: Ended) -> None:
        self._ended.put(ended)
        self.on_end()

    def _finish(self, started: Started, ended: Ended) -> Entry | None:
        task, path, job = started.task, started.task.script.path, started.job
        survey, running = self._survey(), list(self.started.values())
        others = [*started.beside, *((one.held, self._writes(one)) for one in running)]
        journal, writes = self._account(started, [theirs for _, theirs in others])
        for other in running:
            other.beside.append((started.held, writes))
        answer = None if started.cancelled else answer_of(job, ended, self._root)
        succeeded = bool(answer and answer.results)
        self._record(started, writes, succeeded)
        if not answer:
            return None
        # The next can start meanwhile, unless files that scripts make are in play.
        if not (writes.names or started.held or started.found or writes.unwatched):
            self.start_more()
        result = outcome(
            job, ended, answer, Settlement(journal, writes, survey), writes, self._root
        )
        started.parent.outdated |= result.parent_outdated
        entry, remarks = self._remembering(result.entry, task), result.remarks
        # Read again, as they may have written its files while those were being looked at.
        others += [(one.held, self._writes(one)) for one in running]
        if name := _clash(writes, others, result):
            task.alone, task.reason = True, f"another script wrote {name} while it ran"
        if name or result.moved:  # a disturbed run does not show what the script can do without
            self._last[path] = replace(entry, hedges={})
        if name or self._is_owed(started, writes, entry):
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
        return replace(entry, problems=tuple(map(self._explained, entry.problems)))

    def _account(self, started: Started, others: list[Writes]) -> tuple[Lines, Writes]:
        theirs = {name for one in others for name in one.names - one.guessed}
        journal = journal_of(started.job, self._root)
        return journal, Writes(journal, self._territory, started.found, theirs)

    def _writes(self, started: Started) -> Writes:
        return Writes(journal_of(started.job, self._root), self._territory, started.found)

    def _record(self, started: Started, writes: Writes, succeeded: bool) -> None:
        # What another made while this one ran is no more the author's for being changed by both.
        running = [one for one in self.started.values() if one is not started]
        theirs = started.joint.union(*(one.joint | self._writes(one).products() for one in running))
        made = writes.products() | writes.joint(theirs)
        for other in running:
            other.joint |= made
        self._products.record(started.task.script.path, made, writes.doubtful(), writes.logs)
        self._holding.end(f"{started.job.folder}/{JOURNAL}", succeeded)

    def _remembering(self, entry: Entry, task: Task) -> Entry:
        """What the same code was seen to do without need not be kept from it again."""
        last = self._last.get(entry.script) or self._store.entries.get(entry.script)
        code = {fact for fact in entry.facts if fact.kind == "code"}
        tried = (
            last.hedges
            if last and code.issuperset(f for f in last.facts if f.kind == "code")
            else {}
        )
        hedges = {
            n: was or n in task.cleared or tried.get(n, False) for n, was in entry.hedges.items()
        }
        self._last[entry.script] = entry = replace(entry, hedges=hedges)
        return entry

    def _is_owed(self, started: Started, writes: Writes, entry: Entry) -> bool:
        """Whether it did not meet what a clean checkout has after all, and must run again."""
        task = started.task
        unmade = {
            name: one for name, one in self._holding.missing().items() if name in started.held
        }
        if entry.results and not unmade:
            return False
        doubtful = {
            name for name, one in unmade.items() if one.doubtful and name not in writes.names
        }
        if doubtful:
            self._holding.give_up(doubtful)
            task.reason = f"it does not make {min(doubtful)}, which is therefore data"
            return True
        # Its own folder was still there, for what later lessons had put in it.
        standing = self._products.standing()
        own = tuple(f"{name}/" for name, one in standing.items() if entry.script in one.makers)
        inside = {name for name in started.found if name.startswith(own)} & standing.keys()
        inside = {name for name in inside if entry.script not in standing[name].makers}
        said = " ".join(problem.message for problem in entry.problems)
        folders = {folder[:-1] for folder in own} & started.found.keys()
        noticed = (
            f in writes.asked if entry.results else os.path.basename(f) in said for f in folders
        )
        if inside - task.cleared and any(noticed):
            task.cleared, task.alone = task.cleared | inside, True
            task.reason = f"{min(inside)} was in a folder that it makes"
            return True
        return False

    def _explained(self, problem: Problem) -> Problem:
        for name, product in self._holding.missing().items():
            if product.state != FOLDER and f"{os.path.basename(name)}'" in problem.message:
                return replace(problem, hint=_UNMADE.format(name, min(product.makers)))
        return problem


def _clash(writes: Writes, others: list[tuple[set[str], Writes]], result: Outcome) -> str:
    """A file that the script used while another wrote it, so that it must run again alone."""
    theirs = {name for held, one in others for name in held | one.names}
    if writes.unwatched:  # it may have read any of them, and what it seemed to make may be theirs
        shared = theirs | (writes.guessed if any(one.unwatched for _, one in others) else set())
    elif result.moved or not result.entry.results:
        shared = writes.touched() & {*theirs, *map(folder_of, theirs)}
    else:
        shared = {name for name in writes.touched() & theirs if not writes.is_folder(name)}
    return min(shared, key=lambda name: (writes.is_folder(name), name), default="")
