"""Makes sure that nothing a script starts outlives it."""

import os
import signal
import sys
import time
from contextlib import suppress

import psutil

_SET_CHILD_SUBREAPER = 36
_GRACE = 0.5  # seconds, for a pool's tracker to release what the pool held


def adopt_orphans() -> None:
    """Become a subreaper, so that even a process that detaches remains our descendant."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def start_process_group(lifeline: str) -> None:
    """Start a process group, which Linux kills when the pipe at `lifeline` loses its writer."""
    adopt_orphans()
    if sys.platform != "win32":
        os.setsid()
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            pipe = os.open(lifeline, os.O_RDONLY | os.O_NONBLOCK)
            fcntl.fcntl(pipe, fcntl.F_SETOWN, -os.getpid())
            fcntl.fcntl(pipe, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)


def descendants(pid: int) -> list[psutil.Process]:
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def own_descendants() -> list[psutil.Process]:
    if sys.platform != "win32":
        try:
            os.waitpid(-1, os.WNOHANG)
        except ChildProcessError:
            return []  # the usual answer, without scanning every process
    return descendants(os.getpid())


def stop(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.terminate()
    deadline = time.monotonic() + _GRACE
    while (alive := list(filter(is_alive, processes))) and time.monotonic() < deadline:
        time.sleep(0.005)
    for process in alive:
        with suppress(psutil.Error):
            process.kill()


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def kill_tree(pid: int) -> None:
    children = descendants(pid)
    with suppress(psutil.Error):
        psutil.Process(pid).kill()
    stop(children)


def kill_leftovers(group: int, scripts: set[int]) -> None:
    """Kill what an ended script left: its group, and orphans that this process has adopted."""
    if sys.platform == "win32":
        return
    while orphans := [child for child in psutil.Process().children() if _is_orphan(child, scripts)]:
        stop([*orphans, *(process for orphan in orphans for process in descendants(orphan.pid))])
        for orphan in orphans:
            with suppress(ChildProcessError):
                os.waitpid(orphan.pid, 0)
    with suppress(OSError):
        os.killpg(group, signal.SIGKILL)


def _is_orphan(child: psutil.Process, scripts: set[int]) -> bool:
    if sys.platform != "win32" and child.pid not in scripts:
        with suppress(OSError):
            return os.getsid(child.pid) != os.getsid(0)
    return False
