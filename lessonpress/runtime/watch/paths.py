"""Turns what a call was given into the path that it means."""

import os
import sys
from typing import Any


def joined(target: Any, dir_fd: int | None = None) -> str:
    """An absolute path, with any ".." left in."""
    if isinstance(target, int):
        return _opened(target)
    path = os.fsdecode(target)
    if os.path.isabs(path):
        return path
    return os.path.join(os.getcwd() if dir_fd is None or dir_fd < 0 else _opened(dir_fd), path)


def ways_up(path: str) -> list[str]:
    """Each folder that the path leaves by "..". After a link, that is not where it seems."""
    parts = path.replace(os.sep, "/").split("/") if ".." in path else []
    return ["/".join(parts[:n]) + "/" for n, part in enumerate(parts) if part == ".."]


def absolute(path: str) -> str:
    if ups := ways_up(path):
        path = os.path.join(os.path.realpath(ups[-1]), path[len(ups[-1]) :])
    return os.path.abspath(path)


def real_entry(path: str) -> str:
    """Like `realpath`, but for a link itself and not what it leads to."""
    folder, name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), name)


def _opened(descriptor: int) -> str:
    if sys.platform == "darwin":
        import fcntl

        return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    return os.readlink(f"/proc/self/fd/{descriptor}")
