"""Watches files and folders being read, looked for and written."""

import os
import sys
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from lessonpress.script.watch.callers import Callers, is_being_reimported
from lessonpress.script.watch.journal import Journal
from lessonpress.script.watch.stamps import ABSENT, FOLDER, file_stamp, listing_stamp, signature
from lessonpress.script.watch.territory import AUTHOR, OURS, PYTHON, SITE

# These search folders for their own ends; what they find is noted as modules and packages.
_SEARCHERS = {
    "importlib._bootstrap_external",
    "_frozen_importlib_external",
    "importlib.metadata",
    "zipimport",
}
# These look at the machine, not at the author's data.
_SURVEYORS = {"matplotlib.font_manager", "threadpoolctl", "platform", "ctypes.util", "sysconfig"}
# These look up source to quote it, which is no use of it by the cell.
_QUOTERS = {"inspect", "linecache"}
_MACHINE = ("/proc/", "/sys/", "/dev/fd/", "/dev/std", "/dev/null", "/dev/tty", "/dev/urandom")
_WINDOWS_NULL = r"\\.\nul"
_SYSTEM = ("/usr/", "/etc/", sys.prefix + os.sep, sys.base_prefix + os.sep)


class Files:
    def __init__(self, journal: Journal, callers: Callers) -> None:
        self._journal, self._callers = journal, callers
        self._territory = journal.territory
        self._library_folders: set[str] = set()
        self.script = ""  # its identity is its code, so our own reading of it does not count

    def events(self) -> dict[str, Callable[..., None]]:
        return {
            "open": self._open,
            "os.listdir": self._list,
            "os.scandir": self._list,
            "os.mkdir": self._make_folder,
            "os.remove": self._change,
            "os.rmdir": self._change,
            "os.rename": self._move,
            "os.link": self._move,
            "os.symlink": self._move,
            "shutil.copyfile": self._move,  # Windows copies without opening
            "sqlite3.connect": self._connect,
        }

    def look(self, target: Any) -> None:
        self._input("seen", target, file_stamp)

    def _open(self, target: Any, _mode: str | None, flags: int) -> None:
        # Importing the libraries opens thousands of files, so those take the short way.
        if isinstance(target, str) and target.rpartition(os.sep)[0] in self._library_folders:
            return
        if flags & (os.O_TRUNC | os.O_EXCL):
            self._output("made", target)
            return
        if not flags & os.O_WRONLY:
            self._input("read", target, file_stamp)
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._change(target)

    def _list(self, target: Any) -> None:
        if not isinstance(target, int):
            self._input("listing", "." if target is None else target, listing_stamp)
        elif "shutil" not in self._callers.asking()[2]:
            self._journal.note("unseen", "lists a folder by its descriptor")

    def _make_folder(self, target: Any, *_: object) -> None:
        if signature(target)[0] == ABSENT:
            self._output("made", target)

    def _change(self, target: Any, *_: object) -> None:
        self._output("changed", target)

    def _move(self, source: Any, target: Any, *_: object) -> None:
        self._input("read", source, file_stamp)
        self._change(source)
        self._output("made", target)

    def _connect(self, database: Any) -> None:
        path = os.fsdecode(database)
        if path.startswith("file:"):
            from urllib.request import url2pathname

            path = url2pathname(urlsplit(path).path)
        if path not in ("", ":memory:"):
            self._input("read", path, file_stamp)
            self._change(path)
            self._journal.note("database", self._territory.name(_absolute(path)))

    def _output(self, kind: str, target: Any) -> None:
        if (path := self._watched(target)) and not self._callers.asking()[2] & _SURVEYORS:
            self._journal.note(kind, self._territory.name(path))

    def _input(self, kind: str, target: Any, stamp: Callable[[str], str]) -> None:
        if not (path := self._watched(target)):
            return
        owner, _, modules = self._callers.asking()
        searching = modules & _SEARCHERS and kind != "read"
        if searching or (path == self.script and owner == OURS):
            return
        name = self._territory.name(path)
        if os.path.isabs(name):
            if modules & _SURVEYORS:
                return
            above = self._territory.root.startswith(os.path.join(path, ""))
            probing = kind == "seen" and (above or owner != AUTHOR)
            if probing and signature(path)[0] == FOLDER:
                return  # on the way to somewhere else
            preloading = not self._journal.path
            routine = probing or preloading or path.startswith(_SYSTEM) or owner == "matplotlib"
            if not routine or not os.path.isabs(target):
                self._journal.note("outside", name)
        elif not (modules & _QUOTERS or is_being_reimported()):
            self._journal.touch(name, self._territory.name(self._callers.importing()))
        by_library = owner != AUTHOR or "shutil" in modules  # it looks at a copy's target first
        self._journal.note("probed" if kind == "seen" and by_library else kind, name, stamp)

    def _watched(self, target: Any) -> str:
        """The absolute path, unless it is one that is not followed by its content."""
        if isinstance(target, int):
            return ""
        if (path := _absolute(target)) == _WINDOWS_NULL:
            return ""
        owner = self._territory.owner(path)
        # A library that looks for plug-ins opens the metadata of every package there is.
        browsing = owner.endswith("-info") and self._callers.asking()[0] != AUTHOR
        if owner not in (AUTHOR, PYTHON, OURS, SITE) and not browsing:
            self._journal.note("installed", owner)
        folder = os.path.dirname(path)
        if owner != AUTHOR and not browsing and self._territory.owner(folder) == owner:
            self._library_folders.add(folder)
        ours = self._territory.name(path).partition("/")[0] == ".lessonpress"
        return "" if owner != AUTHOR or ours or f"{path}/".startswith(_MACHINE) else path


def _absolute(target: Any) -> str:
    path = os.fsdecode(target)
    if ".." in path.replace(os.sep, "/").split("/"):  # after a link, ".." is not where it seems
        folder, name = os.path.split(path)
        path = os.path.join(os.path.realpath(folder), name)
    return os.path.abspath(path)
