"""The fork server. It takes requests from the engine on standard input, until that closes.

Its main thread imports and forks. Other threads only wait, so that a fork inherits no held lock.
"""

import gc
import json
import os
import queue
import subprocess
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

import msgspec

from lessonpress.runtime.launch import process_tree
from lessonpress.runtime.launch.messages import Cancel, Ended, Job, Preload
from lessonpress.runtime.launch.preload import preload, warm_up
from lessonpress.runtime.launch.supervisor import Supervisor
from lessonpress.runtime.launch.worker import run_job
from lessonpress.runtime.watch.hooks import Watcher
from lessonpress.runtime.watch.paths import ProjectPaths


def main(start: str, *job: str) -> NoReturn:
    """`start` is "fork" or "spawn"; a spawned script's process comes here too, with its job."""
    gc.disable()  # imports create many lasting objects and little garbage
    process_tree.adopt_orphans()
    watcher = Watcher(ProjectPaths(os.getcwd(), sys.path))
    watcher.note_installation()
    if job:
        run_job(msgspec.convert(json.loads(job[0]), Job), watcher, job[1])
    ForkServer(watcher, start == "fork").serve()


class ForkServer:
    def __init__(self, watcher: Watcher, forks: bool) -> None:
        self._watcher, self._forks = watcher, forks
        self._requests, self._replies = os.dup(0), os.dup(1)
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        reader, self._lifeline_writer = os.pipe()
        self._lifeline = f"/proc/{os.getpid()}/fd/{reader}"
        self._inbox: queue.SimpleQueue[Preload | Job] = queue.SimpleQueue()
        self._running: dict[str, Supervisor] = {}
        self._cancelled: set[str] = set()
        self._lock = threading.Lock()  # held while the set of child processes changes

    def serve(self) -> NoReturn:
        threading.Thread(target=self._listen, daemon=True).start()
        while True:
            request = self._inbox.get()
            if self._forks:
                preload(request.modules)
            if isinstance(request, Job):
                self._start(request)
                warm_up()  # afterwards, so that a lone script does not wait for it

    def _listen(self) -> None:
        decode = msgspec.json.Decoder(Preload | Job | Cancel).decode
        with suppress(OSError, msgspec.DecodeError), open(self._requests, "rb") as lines:
            for request in map(decode, lines):
                if not isinstance(request, Cancel):
                    self._inbox.put(request)
                    continue
                with self._lock:
                    self._cancelled.add(request.folder)
                    if supervisor := self._running.get(request.folder):
                        supervisor.cancelled = True
        # The engine has finished, or has been killed.
        with self._lock:
            for supervisor in self._running.values():
                process_tree.kill_tree(supervisor.pid)
                process_tree.kill_leftovers(supervisor.pid, set())
            os._exit(0)

    def _start(self, job: Job) -> None:
        with self._lock:
            if job.folder in self._cancelled:
                self._reply(Ended(job.folder, "cancelled", 0, 0))
                return
            try:
                pid, wait = self._fork(job) if self._forks else self._spawn(job)
            except OSError:
                self._reply(Ended(job.folder, "refused", 0, 0))
                return
            supervisor = self._running[job.folder] = Supervisor(job, pid, wait)
        threading.Thread(target=self._supervise, args=[supervisor], daemon=True).start()

    def _fork(self, job: Job) -> tuple[int, Callable[[], int]]:
        if sys.platform == "win32":
            return self._spawn(job)
        with warnings.catch_warnings(action="ignore"):  # about forking with threads running
            pid = os.fork()
        if pid == 0:
            for pipe in (self._requests, self._replies, self._lifeline_writer):
                os.close(pipe)
            run_job(job, self._watcher, self._lifeline)

        def wait() -> int:
            with suppress(ChildProcessError):
                return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            return 1

        return pid, wait

    def _spawn(self, job: Job) -> tuple[int, Callable[[], int]]:
        text = json.dumps(msgspec.to_builtins(job))
        process = subprocess.Popen([sys.executable, *sys.orig_argv[1:], text, self._lifeline])
        return process.pid, process.wait

    def _supervise(self, supervisor: Supervisor) -> None:
        ended = supervisor.until_ended()
        with self._lock:
            del self._running[ended.folder]
            if ended.status or not supervisor.has_result():
                others = {other.pid for other in self._running.values()}
                process_tree.kill_leftovers(supervisor.pid, others)
            self._reply(ended)

    def _reply(self, ended: Ended) -> None:
        with suppress(OSError):
            os.write(self._replies, msgspec.json.encode(ended) + b"\n")
