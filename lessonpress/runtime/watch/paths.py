"""Resolves paths, and finds a file's owner: the author, Python, a package or Lessonpress."""

import os
import re
import sys
from collections.abc import Sequence
from typing import Any

PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

# Owners. Any other is the top-level name of an installed package.
AUTHOR, PYTHON, OURS, SITE = "", "<python>", "<lessonpress>", "<site-packages>"

_STANDARD = os.path.dirname(os.__file__)


def is_site(folder: str) -> bool:
    return os.path.basename(folder) in ("site-packages", "dist-packages")


def is_standard(folder: str) -> bool:
    within = (folder + os.sep).startswith(_STANDARD + os.sep) and not is_site(folder)
    return within or bool(re.fullmatch(r"DLLs|python\d+\.zip", os.path.basename(folder)))


class ProjectPaths:
    def __init__(self, root: str, search: Sequence[str]) -> None:
        self.root = root
        self.search = list(search)  # where imports are looked for, after the project's folders
        self._inside = os.path.join(root, "")
        self._sites = [folder + os.sep for folder in search if is_site(folder)]
        self._standard = tuple(folder + os.sep for folder in search if is_standard(folder))

    def owner(self, path: str) -> str:
        path += os.sep
        if path.startswith(PACKAGE + os.sep):
            return OURS
        for site in self._sites:
            if path.startswith(site):
                top = path[len(site) :].partition(os.sep)[0]
                if top == "__pycache__":  # of the modules that are one file each
                    top = os.path.basename(path[:-1])
                return top if top.endswith("-info") else top.partition(".")[0] or SITE
        return PYTHON if path.startswith((*self._standard, "<frozen")) else AUTHOR

    def name(self, path: str) -> str:
        """Relative inside the project, so that a copy of the project keeps its cache."""
        if (path + os.sep).startswith(self._inside):
            return path[len(self._inside) :].replace(os.sep, "/") or "."
        return path

    def path(self, name: str) -> str:
        return os.path.join(self.root, name)


def joined(target: Any, dir_fd: int | None = None) -> str:
    """An absolute path, with any ".." left in."""
    if isinstance(target, int):
        return _opened(target)
    path = os.fsdecode(target)
    if os.path.isabs(path):
        return path
    return os.path.join(os.getcwd() if dir_fd is None or dir_fd < 0 else _opened(dir_fd), path)


def dotdot_prefixes(path: str) -> list[str]:
    """The prefix before each "..". If it is a link, ".." means the parent of its target."""
    parts = path.replace(os.sep, "/").split("/") if ".." in path else []
    return ["/".join(parts[:n]) + "/" for n, part in enumerate(parts) if part == ".."]


def absolute(path: str) -> str:
    if ups := dotdot_prefixes(path):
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
