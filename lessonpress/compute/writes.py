"""What a run wrote, from its journal. Files go by their real names here, with links followed."""

import os
from functools import cache

from lessonpress.script.watch.journal import Lines
from lessonpress.script.watch.stamps import ABSENT, FOLDER, signature
from lessonpress.script.watch.territory import Territory

_ASKING = ("read", "seen", "listing")


class Writes:
    def __init__(self, journal: Lines, territory: Territory) -> None:
        self._territory = territory
        self.real, self._real_folder = cache(self._real), cache(os.path.realpath)
        self.denied = {name for kind, name, _ in journal if kind == "denied"}
        self.databases = {name for kind, name, _ in journal if kind == "database"}
        self.names: set[str] = set()
        self.new: set[str] = set()  # those of which nothing from before the run is left
        self._asked: dict[str, int] = {}  # the line that first asked for each
        self.memos: set[str] = set()  # new ones that it looked for first
        self._read: set[str] = set()
        self._kept: set[str] = set()  # new, but not the script's to make again
        online = -1  # the last line that used the network
        for line, (kind, name, stamp) in enumerate(journal):
            if kind in _ASKING:
                self._asked.setdefault(self.real(name), line)
                self._read.update([self.real(name)] if kind == "read" else ())
            elif kind == "network":
                online = line
            elif kind in ("made", "changed") and name not in self.names:
                self._take(kind, name, stamp)
        if any(kind == "unseen" and "compiled code" in name for kind, name, _ in journal):
            self._take_unseen(journal)
        # A download is data, and a log that nothing reads back is the author's record.
        if online >= 0:
            self._kept = {name for name in self.new if self._asked.get(name, 0) < online}
        self._kept |= {name for kind, name, _ in journal if kind == "appended"} - self._read

    def products(self) -> set[str]:
        """What a clean checkout would not have, and the script would make again."""
        return self.new - self._kept

    def touched(self) -> set[str]:
        return self.names | self._asked.keys()

    def is_folder(self, name: str) -> bool:
        return self.mark(name) == FOLDER

    def mark(self, name: str) -> str:
        return signature(self._territory.path(name))[0]

    def _real(self, name: str) -> str:
        path = os.path.normpath(self._territory.path(name))
        if os.path.islink(path):
            return self._territory.name(os.path.realpath(path))
        folder, last = os.path.split(path)  # a script may read thousands of files from one
        return self._territory.name(os.path.join(self._real_folder(folder), last))

    def _take(self, kind: str, name: str, before: str) -> None:
        now = self.mark(name)
        # Merely opening a database changes nothing, or leaves an empty file.
        is_database = name in self.databases
        if kind == "changed" and (now == before != ABSENT or (is_database and now[:2] == "0:")):
            return
        self.names.add(name)
        unasked = self._asked.keys().isdisjoint([name, folder_of(name)])
        if before == ABSENT or (is_database and before[:2] == "0:") or (kind == "made" and unasked):
            self.new.add(name)
            if name in self._asked and not is_database:
                self.memos.add(name)

    def _take_unseen(self, journal: Lines) -> None:
        """Compiled code writes unseen, so a missing file that has appeared may be its work."""
        for kind, name, stamp in journal:
            if kind == "seen" and (real := self.real(name)) not in self.names:
                missing = stamp == ABSENT or real in self.denied
                if missing and self.mark(real) != stamp.partition(" ")[0]:
                    self._take("made", real, ABSENT)


def folder_of(name: str) -> str:
    return os.path.dirname(name) or "."
