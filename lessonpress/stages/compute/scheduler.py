"""Runs queued scripts in parallel, and reruns any that was disturbed. Imported only if one runs."""

import os
import queue
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from threading import Thread

from msgspec.structs import replace

from lessonpress.model.paths import SCRIPT_SUFFIXES
from lessonpress.model.problems import Problem
from lessonpress.model.results import Script
from lessonpress.runtime.launch.messages import JOURNAL, Cancel, Ended, Job
from lessonpress.runtime.watch.stamps import FOLDER
from lessonpress.stages.compute.collector import DependencyCollector
from lessonpress.stages.compute.fork_servers import ForkServerClient, ForkServerPool
from lessonpress.stages.compute.listener import Listener
from lessonpress.stages.compute.outcome import make_entry, read_result, remarks_on
from lessonpress.stages.compute.packages import providers
from lessonpress.stages.compute.preloads import Preloads, preloads_for
from lessonpress.stages.compute.stash import Stash
from lessonpress.stages.compute.store import BLOBS, Baseline, Entry, Store
from lessonpress.stages.compute.writes import Writes, folder_of

_MOST_TRIES = 3  # for a script whose inputs keep changing while it runs
_UNMADE = (
    "{} came from an earlier run of {}, so a clean checkout lacks it; have a script make it, "
    "or keep it as data: take it back from set-aside/ if it was moved there, and commit it"
)


@dataclass
class Task:
    script: Script
    reason: str
    preloads: Preloads
    seconds: float  # how long its last run took
    exclusive: bool  # it must run alone, as it writes a file that another script writes too
    tries: int = 0
    position: int = 0  # in lesson order
    after: set[str] = field(default_factory=set)  # the scripts whose files it may read
    cleared: set[str] = field(default_factory=set)  # other scripts' files to stash before it runs

    def rank(self) -> tuple[int, int, float]:
        """Those with fewer libraries run while the rest are imported; then the longest first."""
        return self.position if self.exclusive else -1, len(self.preloads.libraries), -self.seconds


@dataclass
class RunningJob:
    task: Task
    job: Job
    server: ForkServerClient
    held: set[str]  # the files that were stashed for it
    baseline: Baseline
    cancelled: bool = False
    # Of the runs that ended during this one: their `held` and writes, and the files they generated.
    overlapped: list[tuple[set[str], Writes]] = field(default_factory=list)
    overlapped_files: set[str] = field(default_factory=set)


class Scheduler:
    def __init__(
        self, store: Store, stash: Stash, listener: Listener, jobs: int, time_limit: float
    ) -> None:
        self._root, self._jobs, self._time_limit = store.root, jobs, time_limit
        self._store, self._stash, self._listener = store, stash, listener
        self._servers = ForkServerPool(store.root)
        self._last: dict[str, Entry] = {}  # failures too, which the store does not keep
        self._paths = store.snapshot().paths
        self._waiting: dict[str, Task] = {}
        self.running: dict[str, RunningJob] = {}  # by job folder
        self._ended: queue.SimpleQueue[Ended] = queue.SimpleQueue()
        self._threads: list[Thread] = []
        self._numbers = count()
        self.on_end: Callable[[], None] = lambda: None  # called from another thread

    def busy(self) -> set[str]:
        """The scripts that are waiting or running."""
        running = (run.task.script.path for run in self.running.values() if not run.cancelled)
        return {*running, *self._waiting}

    def preload_for(self, scripts: Iterable[Script]) -> None:
        """Start importing for the script that would run first."""
        wanted = min((self._task(script, "") for script in scripts), key=Task.rank).preloads
        self._servers.refresh_config()
        self._servers.acquire(wanted)
        providers(set(), frozenset(), self._store.snapshot())  # warms its cache meanwhile

    def prewarm(self, scripts: Iterable[Script]) -> None:
        """Start fork servers for whichever script is edited next."""
        self._servers.prewarm([preloads_for(script, self._root) for script in scripts])

    def add(
        self, script: Script, reason: str, order: list[str], replays: Mapping[str, bool]
    ) -> None:
        """`replays` has the shared files that it rebuilds in order; True where it goes first."""
        self._servers.refresh_config()
        task = self._waiting[script.path] = self._task(script, reason)
        task.position, task.after = order.index(script.path), self._producers(script.path, order)
        task.cleared = {name for name in replays if replays[name]}
        task.exclusive |= bool(replays)
        self._listener.queued(script.path)

    def cancel(self, path: str) -> None:
        if path in self.busy():
            self._listener.finished(path, 0, "cancelled")
        self._waiting.pop(path, None)
        for folder, run in self.running.items():
            if run.task.script.path == path and not run.cancelled:
                run.cancelled = True
                run.server.send(Cancel(folder))

    def outdated(self) -> dict[str, str]:
        """Each running script with an input that has changed since it was read, and that input."""
        self._stash.heartbeat()  # the preview polls this method, and never waits in `advance`
        snapshot, changed = self._store.snapshot(), {}
        for run in (run for run in self.running.values() if not run.cancelled):
            inputs = DependencyCollector(self._writes(run), snapshot)
            # An uncacheable script may write unobserved, so changed data may be its own output.
            is_code = inputs.changed.lower().endswith(SCRIPT_SUFFIXES)
            if inputs.changed and (is_code or not inputs.uncacheable):
                changed[run.task.script.path] = inputs.changed
        return changed

    def advance(self, wait: bool) -> Iterator[tuple[str, Entry]]:
        """Start what can start, and yield finished scripts. With `wait`, until all are done."""
        self.start_more()
        while self.running and (wait or not self._ended.empty()):
            try:
                ended = self._ended.get(timeout=0.5)  # on Windows, Ctrl-C waits for this
            except queue.Empty:
                self._stash.heartbeat()
                continue
            run = self.running.pop(ended.folder)
            if entry := self._finish(run, ended):
                yield run.task.script.path, entry
            shutil.rmtree(self._root / ended.folder, ignore_errors=True)
            self.start_more()
        while self._threads and not self.running:
            self._threads.pop().join()

    def close(self) -> None:
        paths = self.busy()
        self._servers.close()
        for run in self.running.values():
            self._record(run, self._writes(run), succeeded=False)
        for path in paths:
            self._listener.finished(path, 0, "cancelled")

    def _task(self, script: Script, reason: str) -> Task:
        last = self._store.entries.get(script.path)
        files = {name for name, left in last.writes.items() if left != FOLDER} if last else set()
        others = (entry for entry in self._store.entries.values() if entry is not last)
        exclusive = bool(files) and any(not files.isdisjoint(entry.writes) for entry in others)
        preloads = preloads_for(script, self._root)
        return Task(script, reason, preloads, last.seconds if last else 1, exclusive)

    def _producers(self, path: str, order: list[str]) -> set[str]:
        """The scripts to wait for: it may read their files, which are stashed while they run."""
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
        ready = [task for task in waiting if task.exclusive or task.after.isdisjoint(busy)]
        task = min(ready or (() if self.running else waiting), key=Task.rank, default=None)
        alongside = (run.task for run in self.running.values())
        return None if task and any(task.exclusive or one.exclusive for one in alongside) else task

    def start_more(self) -> None:
        while len(self.running) < self._jobs and (task := self._next()):
            folder = f"{self._store.workdir}/{next(self._numbers)}"
            self._store.make_folders()
            (self._root / folder).mkdir()
            (self._root / folder / JOURNAL).touch()
            script = task.script
            task.preloads = preloads_for(script, self._root)  # it may have been edited in the queue
            job = Job(folder, script, task.preloads.modules, BLOBS, self._time_limit)
            held, baseline = self._stash.begin(script.path, f"{folder}/{JOURNAL}", task.cleared)
            server = self._servers.acquire(task.preloads)
            self.running[folder] = RunningJob(task, job, server, held, baseline)
            del self._waiting[task.script.path]
            self._threads.append(server.start(job, self._deliver))
            self._listener.started(task.script.path, task.reason)

    def _deliver(self, ended: Ended) -> None:
        self._ended.put(ended)
        self.on_end()

    def _finish(self, run: RunningJob, ended: Ended) -> Entry | None:
        """The script's entry, or None if it was cancelled or has been queued again."""
        task, path, job = run.task, run.task.script.path, run.job
        snapshot, concurrent = self._store.snapshot(), list(self.running.values())
        others = [*run.overlapped, *((one.held, self._writes(one)) for one in concurrent)]
        theirs = {name for _, one in others for name in one.names - one.guessed}
        writes = self._writes(run, theirs)
        for other in concurrent:
            other.overlapped.append((run.held, writes))
        result = None if run.cancelled else read_result(job, ended, self._root)
        self._record(run, writes, succeeded=bool(result and result.results))
        if not result:
            return None
        # Start the next script early, unless generated files could make the two interfere.
        if not (writes.names or run.held or run.baseline or writes.unwatched):
            self.start_more()
        inputs, folder = DependencyCollector(writes, snapshot), self._root / job.folder
        entry = self._with_history(make_entry(job, ended, result, inputs, self._root), task)
        remarks = remarks_on(folder, ended, inputs)
        changed = inputs.changed if folder.is_dir() else "the cache"
        run.server.outdated |= inputs.server_outdated
        # Read their journals again: they may have written a file while we were hashing it.
        others += [(one.held, self._writes(one)) for one in concurrent]
        if name := _write_conflict(writes, others, suspect=bool(changed) or not entry.results):
            task.exclusive, task.reason = True, f"another script wrote {name} while it ran"
        if name or changed:  # a disturbed run proves nothing about optional inputs
            self._last[path] = replace(entry, optional_inputs={})
        if name or self._needs_clean_rerun(run, writes, entry):
            self._waiting[path] = task
            return None
        if changed:
            task.tries += 1
            task.reason = f"{changed} changed while it ran"
            if task.tries < _MOST_TRIES:
                self._waiting[path] = task
                return None
            code = [dep for dep in entry.dependencies if dep.kind in ("code", "runtime")]
            entry = replace(entry, dependencies=code, uncacheable=task.reason)
            remarks += f"\n{changed} keeps changing while this script runs"
        if remarks:
            self._listener.said(path, remarks.strip("\n"))
        self._listener.finished(path, ended.seconds, "done" if entry.results else "failed")
        return replace(entry, problems=tuple(map(self._with_hint, entry.problems)))

    def _writes(self, run: RunningJob, theirs: Collection[str] = ()) -> Writes:
        return Writes(f"{run.job.folder}/{JOURNAL}", self._paths, run.baseline, theirs)

    def _record(self, run: RunningJob, writes: Writes, succeeded: bool) -> None:
        # A file that a concurrent script generated stays generated if this one changed it too.
        concurrent = [one for one in self.running.values() if one is not run]
        theirs = (one.overlapped_files | self._writes(one).generated() for one in concurrent)
        made = writes.generated() | writes.also_changed(run.overlapped_files.union(*theirs))
        for other in concurrent:
            other.overlapped_files |= made
        self._stash.generated.record(run.task.script.path, made, writes, killed=False)
        self._stash.end(f"{run.job.folder}/{JOURNAL}", succeeded)

    def _with_history(self, entry: Entry, task: Task) -> Entry:
        """Carry over which optional inputs the same code has already been run without."""
        last = self._last.get(entry.script) or self._store.entries.get(entry.script)
        code = {dep for dep in entry.dependencies if dep.kind == "code"}
        tried = set(task.cleared)
        if last and code.issuperset(dep for dep in last.dependencies if dep.kind == "code"):
            tried.update(filter(last.optional_inputs.get, last.optional_inputs))
        optional = {name: absent or name in tried for name, absent in entry.optional_inputs.items()}
        self._last[entry.script] = entry = replace(entry, optional_inputs=optional)
        return entry

    def _needs_clean_rerun(self, run: RunningJob, writes: Writes, entry: Entry) -> bool:
        """Whether the project differed from a clean checkout after all, so it must run again."""
        task = run.task
        unmade = {name: one for name, one in self._stash.missing().items() if name in run.held}
        if entry.results and not unmade:
            return False
        if maybe_data := {name for name, one in unmade.items() if one.maybe_data} - writes.names:
            self._stash.restore_as_data(maybe_data)
            task.reason = f"it does not make {min(maybe_data)}, which is therefore data"
            return True
        # A folder that it makes could not be stashed, because other scripts had files in it.
        unchanged = self._stash.generated.unchanged()
        own = tuple(f"{name}/" for name, one in unchanged.items() if entry.script in one.makers)
        inside = {name for name in run.baseline if name.startswith(own)} & unchanged.keys()
        inside = {name for name in inside if entry.script not in unchanged[name].makers}
        said = " ".join(problem.message for problem in entry.problems)
        folders = {folder[:-1] for folder in own} & run.baseline.keys()
        noticed = (
            f in writes.looked_up if entry.results else os.path.basename(f) in said for f in folders
        )
        if inside - task.cleared and any(noticed):
            task.cleared, task.exclusive = task.cleared | inside, True
            task.reason = f"{min(inside)} was in a folder that it makes"
            return True
        return False

    def _with_hint(self, problem: Problem) -> Problem:
        for name, file in self._stash.missing().items():
            if file.state != FOLDER and f"{os.path.basename(name)}'" in problem.message:
                return replace(problem, hint=_UNMADE.format(name, min(file.makers)))
        return problem


def _write_conflict(writes: Writes, others: list[tuple[set[str], Writes]], suspect: bool) -> str:
    """A file that it used while another script wrote it. Folders count if the run is `suspect`."""
    theirs = {name for held, one in others for name in held | one.names}
    if writes.unwatched:  # it may have read any of them, and its guessed writes may be theirs
        shared = theirs | (writes.guessed if any(one.unwatched for _, one in others) else set())
    elif suspect:
        shared = writes.touched() & {*theirs, *map(folder_of, theirs)}
    else:
        shared = {name for name in writes.touched() & theirs if not writes.is_folder(name)}
    return min(shared, key=lambda name: (writes.is_folder(name), name), default="")
