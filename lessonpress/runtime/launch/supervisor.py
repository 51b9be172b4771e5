"""Watches one script's process from outside, and stops it at a limit or on request."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from lessonpress.runtime.launch import messages, process_tree
from lessonpress.runtime.launch.messages import Cause, Ended, Job

_POLL = 0.05
_LINGER = 3  # seconds that threads and exit handlers get after the script's last line


class Supervisor:
    def __init__(self, job: Job, pid: int, wait: Callable[[], int]) -> None:
        self.job, self.pid = job, pid
        self._wait = wait
        self._started = time.monotonic()
        self._result_at = float("inf")
        self._status = 0
        self.cancelled = False

    def until_ended(self) -> Ended:
        reaper = threading.Thread(target=self._reap, daemon=True)
        reaper.start()
        cause: Cause = "exit"
        while cause == "exit" and reaper.is_alive():
            reaper.join(_POLL)
            cause = self._cause_to_stop() if reaper.is_alive() else cause
        if cause in ("time", "flood") and sys.platform != "win32":
            with suppress(OSError):
                os.kill(self.pid, signal.SIGUSR2)  # faulthandler dumps its stack
                reaper.join(0.1)
        if cause != "exit":
            process_tree.kill_tree(self.pid)
            reaper.join()
        return Ended(self.job.folder, cause, self._status, time.monotonic() - self._started)

    def has_result(self) -> bool:
        return _size(f"{self.job.folder}/{messages.RESULT}") > 0

    def _reap(self) -> None:
        self._status = self._wait()

    def _cause_to_stop(self) -> Cause:
        now = time.monotonic()
        if self.cancelled:
            return "cancelled"
        # A child or compiled code can print past the script's own count of its output.
        outputs = (f"{self.job.folder}/{messages.STDERR}", f"/proc/{self.pid}/fd/1")
        if max(map(_size, outputs)) > messages.MOST_OUTPUT_BYTES:
            return "flood"
        if self.has_result():
            self._result_at = min(now, self._result_at)
            return "lingered" if now - self._result_at > _LINGER else "exit"
        return "time" if now - self._started > self.job.time_limit else "exit"


def _size(path: str) -> int:
    try:
        return os.stat(path).st_size
    except OSError:
        return 0
