"""Watches files and folders being read, looked for and written."""

import os
import sys
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from lessonpress.runtime.watch import stamps
from lessonpress.runtime.watch.callers import (
    IMPORT_MACHINERY,
    importing_helper,
    is_being_reimported,
    origin,
)
from lessonpress.runtime.watch.journal import Journal
from lessonpress.runtime.watch.paths import (
    AUTHOR,
    OURS,
    PYTHON,
    SITE,
    absolute,
    dotdot_prefixes,
    joined,
    real_entry,
)
from lessonpress.runtime.watch.stamps import ABSENT, FOLDER, file_stamp, signature

# These inspect the system, so the files that they use are not inputs.
_SYSTEM_PROBES = {
    "matplotlib.font_manager",
    "threadpoolctl",
    "platform",
    "ctypes.util",
    "sysconfig",
}
# These read source for tracebacks and warnings, which does not mean that the cell uses the file.
_SOURCE_READERS = {"inspect", "linecache"}
_MACHINE = ("/proc/", "/sys/", "/dev/fd/", "/dev/std", "/dev/null", "/dev/tty", "/dev/urandom")
_WINDOWS_NULL = r"\\.\nul"
# Python may be reached through a link, and still find its time zones by its real place.
_PYTHON = (sys.prefix, sys.base_prefix, os.path.realpath(sys.base_prefix))
_SYSTEM = ("/usr/", "/etc/", *(folder + os.sep for folder in _PYTHON))


class Files:
    def __init__(self, journal: Journal) -> None:
        self._journal, self._paths = journal, journal.paths
        self._library_folders: dict[str, bool] = {}  # whether each is an installed package's
        self.script = ""  # tracked as "code", so our own reads of it are ignored

    def events(self) -> dict[str, Callable[..., None]]:
        return {
            "open": lambda target, _, flags: self.open(target, flags),
            "os.listdir": self._list,
            "os.scandir": self._list,
            "os.chdir": lambda target: self._follow(self._watched(target)),
            "os.mkdir": lambda target, _, dir_fd: self.make_folder(target, dir_fd),
            "os.remove": self._remove,
            "os.rmdir": self._remove,
            "os.truncate": lambda target, _: self.open(target, os.O_WRONLY),
            "os.rename": self._move,
            "os.link": self._copy,
            "os.symlink": lambda _, target, dir_fd: self._replace(target, dir_fd),
            "shutil.copyfile": self._copy,  # Windows copies without opening
            "sqlite3.connect": self._connect,
        }

    def look(self, target: Any, dir_fd: int | None, follows: bool) -> None:
        path = "" if isinstance(target, int) else self._watched(target, dir_fd)
        if self._input("checked", path, target) and not follows:
            self._follow(path)

    def open(self, target: Any, flags: int, dir_fd: int | None = None) -> None:
        # Importing the libraries opens thousands of files, so those get a fast path.
        folder = target.rpartition(os.sep)[0] if isinstance(target, str) else None
        if folder in self._library_folders:
            if self._library_folders[folder]:
                self._journal.note("library", target)
            return
        if isinstance(target, int) or not (path := self._watched(target, dir_fd)):
            return
        state = signature(path)[0]
        if flags & (os.O_WRONLY | os.O_RDWR) and state == FOLDER:
            return  # `tempfile` raises this event for the folder that it creates a file in
        if flags & os.O_EXCL and state != ABSENT:
            self._input("checked", path, target)
        elif flags & (os.O_TRUNC | os.O_EXCL):
            self._output("made", path)
        else:
            if not flags & os.O_WRONLY and self._input("read", path, target):
                self._follow(path if state == FOLDER else "")  # for a later `dir_fd`
            if flags & (os.O_WRONLY | os.O_RDWR):
                self._output("changed", path)
            if flags & os.O_APPEND:
                self._output("appended", path)

    def _list(self, target: Any) -> None:
        target = "." if target is None else target
        if not (isinstance(target, int) and "shutil" in origin(self._paths)[2]):
            self._input("listing", self._watched(target), target)

    def make_folder(self, target: Any, dir_fd: int) -> None:
        if (path := self._watched(target, dir_fd)) and signature(path)[0] == ABSENT:
            self._output("made", path)

    def _remove(self, target: Any, dir_fd: int) -> None:
        self._output("removed", self._watched(target, dir_fd), real_entry)

    def _replace(self, target: Any, dir_fd: int) -> None:
        self._output("made", self._watched(target, dir_fd), real_entry)

    def _copy(self, source: Any, target: Any, source_fd: int = -1, target_fd: int = -1) -> None:
        self._input("read", self._watched(source, source_fd), source)
        self._output("made", self._watched(target, target_fd))

    def _move(self, source: Any, target: Any, source_fd: int, target_fd: int) -> None:
        old, new = self._watched(source, source_fd), self._watched(target, target_fd)
        if old and new and signature(old)[0] == FOLDER and not os.path.islink(old):
            for entry in stamps.entries(old):
                self._move(entry.path, os.path.join(new, entry.name), -1, -1)
        self._input("read", old, source)
        self._remove(source, source_fd)
        self._replace(target, target_fd)

    def _connect(self, database: Any) -> None:
        name = os.fsdecode(database)
        if name.startswith("file:"):
            from urllib.request import url2pathname

            name = url2pathname(urlsplit(name).path)
        if name not in ("", ":memory:") and (path := self._watched(name)):
            real = os.path.realpath(path)
            self._input("read", path, name)
            self._output("changed", path)
            self._journal.note("database", self._paths.name(real))

    def _output(self, kind: str, path: str, real: Callable[[str], str] = os.path.realpath) -> None:
        """Note a write with links resolved, so that two paths to one file compare equal."""
        if path and self._journal.path and not origin(self._paths)[2] & _SYSTEM_PROBES:
            name = self._paths.name(real(path))
            if name != self._paths.name(path):
                self._follow(path if real is os.path.realpath else os.path.dirname(path))
            if signature(folder := os.path.dirname(path))[0] == ABSENT:  # a script may yet make it
                self._journal.note("probed", self._paths.name(folder), file_stamp)
            self._journal.note(kind, name, file_stamp)

    def _input(self, kind: str, path: str, target: Any) -> bool:
        """Note a read or lookup, and return whether it counts as an input."""
        if not path:
            return False
        owner, _, modules = origin(self._paths)
        searching = modules & IMPORT_MACHINERY and kind != "read"
        if searching or (path == self.script and owner == OURS):
            return False
        name = self._paths.name(path)
        if os.path.isabs(name):
            if modules & _SYSTEM_PROBES:
                return False
            above = self._paths.root.startswith(os.path.join(path, ""))
            probing = kind == "checked" and (above or owner != AUTHOR)
            if probing and signature(path)[0] == FOLDER:
                return not above and os.path.islink(path)  # a step in resolving a longer path
            preloading = not self._journal.path
            routine = probing or preloading or path.startswith(_SYSTEM) or owner == "matplotlib"
            if not routine or isinstance(target, int) or not os.path.isabs(target):
                self._journal.note("outside", name)
        elif not (modules & _SOURCE_READERS or is_being_reimported()):
            self._journal.touch(name, self._paths.name(importing_helper(self._paths)))
        by_library = owner != AUTHOR or "shutil" in modules  # shutil stats a target before copying
        kind = "probed" if kind == "checked" and by_library else kind
        self._journal.note(kind, name, stamps.listing if kind == "listing" else file_stamp)
        return True

    def _follow(self, path: str) -> None:
        if path:
            name = self._paths.name(path)
            self._journal.note("link", name, lambda at: stamps.link_stamp(self._paths, at))

    def _watched(self, target: Any, dir_fd: int | None = None) -> str:
        """The absolute path. Empty for installed code, the cache and devices."""
        given = joined(target, dir_fd)
        if (path := absolute(given)) == _WINDOWS_NULL:
            return ""
        owner = self._paths.owner(path)
        # A library that looks for plug-ins opens the metadata of every package there is.
        browsing = owner.endswith("-info") and origin(self._paths)[0] != AUTHOR
        installed = owner not in (AUTHOR, PYTHON, OURS, SITE) and not browsing
        if installed:
            self._journal.note("installed", owner)
            self._journal.note("library", path)
        folder = os.path.dirname(path)
        if owner != AUTHOR and not browsing and self._paths.owner(folder) == owner:
            self._library_folders[folder] = installed
        ours = self._paths.name(path).partition("/")[0] == ".lessonpress"
        if owner != AUTHOR or ours or f"{path}/".startswith(_MACHINE):
            return ""
        for left in map(absolute, dotdot_prefixes(given)):
            self._follow("" if os.path.realpath(left) == left else left)
        return path
