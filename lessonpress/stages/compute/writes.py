"""What a run wrote, from its journal. Files go by their real names here, with links followed."""

import os
from collections.abc import Collection
from functools import cache

from lessonpress.runtime.watch.journal import Lines
from lessonpress.runtime.watch.stamps import ABSENT, FOLDER, content_digest, signature
from lessonpress.runtime.watch.territory import Territory
from lessonpress.stages.compute.products import Found
from lessonpress.stages.compute.store import AUTHORS

_ASKING = ("read", "seen", "listing")
_BESIDE_A_DATABASE = ("-wal", "-shm", "-journal")


class Writes:
    def __init__(
        self, journal: Lines, territory: Territory, found: Found, theirs: Collection[str] = ()
    ) -> None:
        """`theirs` is what other scripts wrote meanwhile."""
        self._territory, self._found = territory, found
        self.real, self._real_folder = cache(self._real), cache(os.path.realpath)
        self.databases = {name for kind, name, _ in journal if kind == "database"}
        self.unwatched = any(kind == "unseen" for kind, _, _ in journal)
        self.names: set[str] = set()
        self.new: set[str] = set()  # those of which nothing from before the run is left
        self.built_on: dict[str, str] = {}  # how it found each that it did not simply overwrite
        self.altered: set[str] = set()  # those that were there, and that it read and then changed
        self.asked: dict[str, int] = {}  # the line that first asked for each
        self._read: set[str] = set()
        self._guards: dict[str, int] = {}  # the same, for those that it then made
        self._taken: set[str] = set()  # the author's files that it consumed
        self._online = -1  # the last line that may have downloaded something
        for line, (kind, name, stamp) in enumerate(journal):
            if kind in _ASKING:
                self.asked.setdefault(self.real(name), line)
                self._read.update([self.real(name)] if kind == "read" else ())
            elif kind in ("network", "fetches"):
                self._online = line
            elif kind in ("made", "changed", "removed") and name not in self.names:
                self._take(kind, name, stamp)
        self.logs = {name for kind, name, _ in journal if kind == "appended"} - self.asked.keys()
        self.guessed: set[str] = set()
        if any(kind == "unseen" and "compiled code" in name for kind, name, _ in journal):
            self._take_unseen(journal, theirs)

    def products(self) -> set[str]:
        """What a clean checkout would not have, and scripts would make again."""
        inherited = {name for name, state in self.built_on.items() if state != AUTHORS} - self.new
        if self._taken:  # what it made may be the only copy
            made = set[str]()
        elif self._online >= 0:  # all may be the download, but for what was missed only afterwards
            made = {name for name, line in self._guards.items() if line > self._online}
        else:
            made = self.new | inherited
        return made | {name + end for name in made & self.databases for end in _BESIDE_A_DATABASE}

    def joint(self, theirs: set[str]) -> set[str]:
        """Of the products that others made while it ran, those that it changed too."""
        return self.names & theirs if self._online < 0 and self._taken <= theirs else set()

    def doubtful(self) -> set[str]:
        """The products that the script may not be able to make again."""
        return self.new if self._online >= 0 else self.guessed

    def touched(self) -> set[str]:
        return self.names | self.asked.keys()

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

    def _take(self, kind: str, name: str, stamp: str) -> None:
        now, (before, _, content) = self.mark(name), stamp.partition(" ")
        same = now == before != ABSENT
        same = same and (not content or content == content_digest(self._territory.path(name)))
        # The call may have failed, or its command been passed over: the file is then not the run's.
        if same and (kind, now) != ("removed", FOLDER):
            return
        is_database = name in self.databases
        if kind == "changed" and is_database and now[:2] == "0:":  # from merely opening it
            return
        self.names.add(name)
        mark, digest = self._found.get(name, ("", ""))
        was_empty = before == ABSENT or (is_database and before[:2] == "0:")
        state = ABSENT if was_empty else digest if mark == before else AUTHORS
        # Where reads cannot be seen, it may have read whatever it replaced.
        asked = name in self.asked or (self.unwatched and state == AUTHORS)
        if FOLDER not in (before, now) and (kind != "made" or asked):
            self.built_on[name] = state
            if name in self._read and not was_empty:
                self.altered.add(name)
            if state == AUTHORS and (name in self._read or now == ABSENT):
                self._taken.add(name)
        unasked = not asked and folder_of(name) not in self.asked
        remade = kind == "removed" and now != ABSENT and name not in self._read
        remade &= not self.unwatched or now == FOLDER
        if was_empty or remade or (kind == "made" and (unasked or state != AUTHORS)):
            self.new.add(name)
            if name in self.asked and not is_database:
                self._guards[name] = self.asked[name]
            if self.built_on.get(name) == AUTHORS:
                del self.built_on[name]

    def _take_unseen(self, journal: Lines, theirs: Collection[str]) -> None:
        """Compiled code writes unseen, so a missing file that has appeared may be its work."""
        missed = (self.real(n) for kind, n, was in journal if kind in _ASKING and was == ABSENT)
        for name in set(missed).difference(self.names, theirs):
            if self.mark(name) not in (ABSENT, FOLDER):
                self._take("made", name, ABSENT)
                self.guessed.add(name)


def folder_of(name: str) -> str:
    return os.path.dirname(name) or "."
