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
from lessonpress.stages.compute.collector import DependencyCollector
from lessonpress.stages.compute.dependencies import Snapshot
from lessonpress.stages.compute.environment import start_method
from lessonpress.stages.compute.fork_servers import ForkServerClient, ForkServerPool
from lessonpress.stages.compute.generated import Baseline, GeneratedFiles
from lessonpress.stages.compute.listener import Listener
from lessonpress.stages.compute.outcome import Outcome, answer_of, journal_of, moved_so_far, outcome
from lessonpress.stages.compute.packages import providers
from lessonpress.stages.compute.preloads import Preloads, preloads_for
from lessonpress.stages.compute.stash import Stash
from lessonpress.stages.compute.store import BLOBS, Entry, Store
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
    preloads: Preloads
    seconds: float  # last time
    alone: bool  # it writes a file that another script writes too
    tries: int = 0
    place: int = 0  # among the lessons
    after: set[str] = field(default_factory=set)  # the scripts whose files it may read
    cleared: set[str] = field(default_factory=set)  # others' files that it must run without

    def rank(self) -> tuple[int, int, float]:
        """Those with fewer libraries run while the rest are imported; then the longest first."""
        return self.place if self.alone else -1, len(self.preloads.libraries), -self.seconds


@dataclass
class RunningJob:
    task: Task
    job: Job
    server: ForkServerClient
    held: set[str]  # taken out of the project for it
    baseline: Baseline
    cancelled: bool = False
    beside: list[tuple[set[str], Writes]] = field(default_factory=list)  # runs that ended meanwhile
    joint: set[str] = field(default_factory=set)  # the products of those


class Scheduler:
    def __init__(
        self,
        root: Path,
        jobs: int,
        time_limit: float,
        store: Store,
        generated: GeneratedFiles,
        stash: Stash,
        listener: Listener,
        snapshot: Callable[[], Snapshot],
    ) -> None:
        self._root, self._jobs, self._time_limit = root, jobs, time_limit
        self._store, self._listener, self._snapshot = store, listener, snapshot
        self._servers, self._generated, self._stash = ForkServerPool(root), generated, stash
        self._last: dict[str, Entry] = {}  # failures too, which the store does not keep
        self._paths = snapshot().paths
        self._waiting: dict[str, Task] = {}
        self.started: dict[str, RunningJob] = {}  # by job folder
        self._ended: queue.SimpleQueue[Ended] = queue.SimpleQueue()
        self._threads: list[Thread] = []
        self._numbers = count()
        self.on_end: Callable[[], None] = lambda: None  # called from another thread

    def busy(self) -> set[str]:
        """The scripts that are waiting or running."""
        running = (started for started in self.started.values() if not started.cancelled)
        return {started.task.script.path for started in running} | self._waiting.keys()

    def preload_for(self, scripts: Iterable[Script]) -> bool:
        """Start importing for the script that would run first; say if that will take a while."""
        wanted = min((self._task(script, "") for script in scripts), key=Task.rank).preloads
        self._servers.refresh_config()
        self._servers.acquire(wanted)
        providers(set(), frozenset(), self._snapshot())  # reads now what the first result will need
        return start_method() == "fork" and bool(wanted.libraries - {"numpy"})

    def prewarm(self, scripts: Iterable[Script]) -> None:
        """Have parents ready for whichever script is edited next."""
        self._servers.prewarm([preloads_for(script, self._root) for script in scripts])

    def add(
        self, script: Script, reason: str, order: list[str], replays: Mapping[str, bool]
    ) -> None:
        """`turns` has the files that it takes turns with, and whether it is the first."""
        self._servers.refresh_config()
        task = self._waiting[script.path] = self._task(script, reason)
        task.place, task.after = order.index(script.path), self._producers(script.path, order)
        task.cleared = {name for name in replays if replays[name]}
        task.alone |= bool(replays)
        self._listener.queued(script.path)

    def cancel(self, path: str) -> None:
        if path in self.busy():
            self._listener.finished(path, 0, "cancelled")
        self._waiting.pop(path, None)
        for folder, started in self.started.items():
            if started.task.script.path == path and not started.cancelled:
                started.cancelled = True
                started.server.send(Cancel(folder))

    def outdated(self) -> dict[str, str]:
        """The running scripts that have read something which has changed since, and what."""
        self._stash.heartbeat()  # the preview asks this as it waits
        snapshot = self._snapshot()
        moved = {
            started.task.script.path: moved_so_far(
                started.job, self._root, snapshot, started.baseline
            )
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
                self._stash.heartbeat()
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
        self._servers.close()
        for started in self.started.values():
            self._record(started, self._account(started, [])[1], succeeded=False)
        for path in paths:
            self._listener.finished(path, 0, "cancelled")

    def _task(self, script: Script, reason: str) -> Task:
        last = self._store.entries.get(script.path)
        files = {name for name, left in last.writes.items() if left != FOLDER} if last else set()
        others = (entry for entry in self._store.entries.values() if entry is not last)
        alone = bool(files) and any(not files.isdisjoint(entry.writes) for entry in others)
        return Task(
            script, reason, preloads_for(script, self._root), last.seconds if last else 1, alone
        )

    def _producers(self, path: str, order: list[str]) -> set[str]:
        """Those to wait for, as their files are away while they run."""
        entries = self._store.entries
        if not (last := self._last.get(path) or entries.get(path)):
            return set()
        listed = {dep.name for dep in last.dependencies if dep.kind == "listing"}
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
            folder = f"{self._store.workdir}/{next(self._numbers)}"
            self._store.make_folders()
            (self._root / folder).mkdir()
            (self._root / folder / JOURNAL).touch()
            task.preloads = preloads_for(
                task.script, self._root
            )  # it may have been edited while it waited
            job = Job(folder, task.script, task.preloads.modules, BLOBS, self._time_limit)
            held, baseline = self._stash.begin(
                task.script.path, f"{folder}/{JOURNAL}", task.cleared
            )
            server = self._servers.acquire(task.preloads)
            self.started[folder] = RunningJob(task, job, server, held, baseline)
            del self._waiting[task.script.path]
            self._threads.append(server.start(job, self._deliver))
            self._listener.started(task.script.path, task.reason)

    def _deliver(self, ended: Ended) -> None:
        self._ended.put(ended)
        self.on_end()

    def _finish(self, started: RunningJob, ended: Ended) -> Entry | None:
        task, path, job = started.task, started.task.script.path, started.job
        snapshot, running = self._snapshot(), list(self.started.values())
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
        if not (writes.names or started.held or started.baseline or writes.unwatched):
            self.start_more()
        result = outcome(
            job, ended, answer, DependencyCollector(journal, writes, snapshot), writes, self._root
        )
        started.server.outdated |= result.server_outdated
        entry, remarks = self._with_history(result.entry, task), result.remarks
        # Read again, as they may have written its files while those were being looked at.
        others += [(one.held, self._writes(one)) for one in running]
        if name := _write_conflict(writes, others, result):
            task.alone, task.reason = True, f"another script wrote {name} while it ran"
        if name or result.moved:  # a disturbed run does not show what the script can do without
            self._last[path] = replace(entry, optional_inputs={})
        if name or self._needs_clean_rerun(started, writes, entry):
            self._waiting[path] = task
            return None
        if result.moved:
            task.tries += 1
            task.reason = f"{result.moved} changed while it ran"
            if task.tries < _MOST_TRIES:
                self._waiting[path] = task
                return None
            code = [dep for dep in entry.dependencies if dep.kind in ("code", "runtime")]
            entry = replace(entry, dependencies=code, uncacheable=task.reason)
            remarks += f"\n{result.moved} keeps changing while this script runs"
        if remarks:
            self._listener.said(path, remarks.strip("\n"))
        self._listener.finished(path, ended.seconds, "done" if entry.results else "failed")
        return replace(entry, problems=tuple(map(self._with_hint, entry.problems)))

    def _account(self, started: RunningJob, others: list[Writes]) -> tuple[Lines, Writes]:
        theirs = {name for one in others for name in one.names - one.guessed}
        journal = journal_of(started.job, self._root)
        return journal, Writes(journal, self._paths, started.baseline, theirs)

    def _writes(self, started: RunningJob) -> Writes:
        return Writes(journal_of(started.job, self._root), self._paths, started.baseline)

    def _record(self, started: RunningJob, writes: Writes, succeeded: bool) -> None:
        # What another made while this one ran is no more the author's for being changed by both.
        running = [one for one in self.started.values() if one is not started]
        theirs = started.joint.union(
            *(one.joint | self._writes(one).generated() for one in running)
        )
        made = writes.generated() | writes.joint(theirs)
        for other in running:
            other.joint |= made
        self._generated.record(started.task.script.path, made, writes.maybe_data(), writes.logs)
        self._stash.end(f"{started.job.folder}/{JOURNAL}", succeeded)

    def _with_history(self, entry: Entry, task: Task) -> Entry:
        """What the same code was seen to do without need not be kept from it again."""
        last = self._last.get(entry.script) or self._store.entries.get(entry.script)
        code = {dep for dep in entry.dependencies if dep.kind == "code"}
        tried = (
            last.optional_inputs
            if last and code.issuperset(f for f in last.dependencies if f.kind == "code")
            else {}
        )
        optional_inputs = {
            n: was or n in task.cleared or tried.get(n, False)
            for n, was in entry.optional_inputs.items()
        }
        self._last[entry.script] = entry = replace(entry, optional_inputs=optional_inputs)
        return entry

    def _needs_clean_rerun(self, started: RunningJob, writes: Writes, entry: Entry) -> bool:
        """Whether it did not meet what a clean checkout has after all, and must run again."""
        task = started.task
        unmade = {name: one for name, one in self._stash.missing().items() if name in started.held}
        if entry.results and not unmade:
            return False
        maybe_data = {
            name for name, one in unmade.items() if one.maybe_data and name not in writes.names
        }
        if maybe_data:
            self._stash.restore_as_data(maybe_data)
            task.reason = f"it does not make {min(maybe_data)}, which is therefore data"
            return True
        # Its own folder was still there, for what later lessons had put in it.
        unchanged = self._generated.unchanged()
        own = tuple(f"{name}/" for name, one in unchanged.items() if entry.script in one.makers)
        inside = {name for name in started.baseline if name.startswith(own)} & unchanged.keys()
        inside = {name for name in inside if entry.script not in unchanged[name].makers}
        said = " ".join(problem.message for problem in entry.problems)
        folders = {folder[:-1] for folder in own} & started.baseline.keys()
        noticed = (
            f in writes.looked_up if entry.results else os.path.basename(f) in said for f in folders
        )
        if inside - task.cleared and any(noticed):
            task.cleared, task.alone = task.cleared | inside, True
            task.reason = f"{min(inside)} was in a folder that it makes"
            return True
        return False

    def _with_hint(self, problem: Problem) -> Problem:
        for name, file in self._stash.missing().items():
            if file.state != FOLDER and f"{os.path.basename(name)}'" in problem.message:
                return replace(problem, hint=_UNMADE.format(name, min(file.makers)))
        return problem


def _write_conflict(writes: Writes, others: list[tuple[set[str], Writes]], result: Outcome) -> str:
    """A file that the script used while another wrote it, so that it must run again alone."""
    theirs = {name for held, one in others for name in held | one.names}
    if writes.unwatched:  # it may have read any of them, and what it seemed to make may be theirs
        shared = theirs | (writes.guessed if any(one.unwatched for _, one in others) else set())
    elif result.moved or not result.entry.results:
        shared = writes.touched() & {*theirs, *map(folder_of, theirs)}
    else:
        shared = {name for name in writes.touched() & theirs if not writes.is_folder(name)}
    return min(shared, key=lambda name: (writes.is_folder(name), name), default="")
