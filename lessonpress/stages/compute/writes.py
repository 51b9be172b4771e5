"""What a run wrote, from its journal. All names here have their links resolved."""

import os
from collections.abc import Collection
from functools import cache

from lessonpress.runtime.watch.journal import read_journal
from lessonpress.runtime.watch.paths import ProjectPaths
from lessonpress.runtime.watch.stamps import ABSENT, FOLDER, content_digest, signature
from lessonpress.stages.compute.store import AUTHORS, Baseline

_LOOKUPS = ("read", "checked", "listing")
_BESIDE_A_DATABASE = ("-wal", "-shm", "-journal")


class Writes:
    def __init__(
        self,
        journal_file: str,
        paths: ProjectPaths,
        baseline: Baseline,
        theirs: Collection[str] = (),
    ) -> None:
        """`theirs` is what other scripts wrote meanwhile."""
        self.paths, self._baseline = paths, baseline
        self.journal = journal = read_journal(paths.path(journal_file))
        self.real, self._real_folder = cache(self._real), cache(os.path.realpath)
        self.databases = {name for kind, name, _ in journal if kind == "database"}
        self.unwatched = any(kind == "unwatched" for kind, _, _ in journal)
        self.names: set[str] = set()
        self.new: set[str] = set()  # those that keep no content from before the run
        self.built_on: dict[str, str] = {}  # the initial state of each that it modified
        self.altered: set[str] = set()  # existing files that it read and then changed
        self.looked_up: dict[str, int] = {}  # the journal line of each name's first lookup
        self._read: set[str] = set()
        self._checked_first: dict[str, int] = {}  # the same, for those that it then made
        self._consumed: set[str] = set()  # the author's files that it removed, or read and changed
        self._last_download = -1  # the last line that may have downloaded something
        for line, (kind, name, stamp) in enumerate(journal):
            if kind in _LOOKUPS:
                self.looked_up.setdefault(self.real(name), line)
                self._read.update([self.real(name)] if kind == "read" else ())
            elif kind in ("network", "may_download"):
                self._last_download = line
            elif kind in ("made", "changed", "removed") and name not in self.names:
                self._add_write(kind, name, stamp)
        appended = {name for kind, name, _ in journal if kind == "appended"}
        self.logs = appended - self.looked_up.keys()
        self.guessed: set[str] = set()
        if any(kind == "unwatched" and "compiled code" in name for kind, name, _ in journal):
            self._guess_compiled_writes(theirs)

    def generated(self) -> set[str]:
        """The files that a clean checkout would lack, and that a rerun would make again."""
        inherited = {name for name, state in self.built_on.items() if state != AUTHORS} - self.new
        if self._consumed:  # what it made may be the only copy
            made = set[str]()
        elif self._last_download >= 0:  # any may be a download, unless first looked for later
            made = {n for n, line in self._checked_first.items() if line > self._last_download}
        else:
            made = self.new | inherited
        return made | {name + end for name in made & self.databases for end in _BESIDE_A_DATABASE}

    def also_changed(self, theirs: set[str]) -> set[str]:
        """The files that other scripts generated during this run, and that it changed too."""
        may_be_data = self._last_download >= 0 or not self._consumed <= theirs
        return set() if may_be_data else self.names & theirs

    def maybe_data(self) -> set[str]:
        """The generated files that the script may not be able to make again."""
        return self.new if self._last_download >= 0 else self.guessed

    def touched(self) -> set[str]:
        return self.names | self.looked_up.keys()

    def is_folder(self, name: str) -> bool:
        return self.signature_of(name) == FOLDER

    def signature_of(self, name: str) -> str:
        return signature(self.paths.path(name))[0]

    def _real(self, name: str) -> str:
        path = os.path.normpath(self.paths.path(name))
        if os.path.islink(path):
            return self.paths.name(os.path.realpath(path))
        folder, last = os.path.split(path)  # a script may read thousands of files from one
        return self.paths.name(os.path.join(self._real_folder(folder), last))

    def _add_write(self, kind: str, name: str, stamp: str) -> None:
        now, (before, _, content) = self.signature_of(name), stamp.partition(" ")
        same = now == before != ABSENT
        same = same and (not content or content == content_digest(self.paths.path(name)))
        # The write failed, or the shell skipped the command, so the run did not touch the file.
        if same and (kind, now) != ("removed", FOLDER):
            return
        is_database = name in self.databases
        if kind == "changed" and is_database and now[:2] == "0:":  # from merely opening it
            return
        self.names.add(name)
        known, digest = self._baseline.get(name, ("", ""))
        was_empty = before == ABSENT or (is_database and before[:2] == "0:")
        state = ABSENT if was_empty else digest if known == before else AUTHORS
        # With unwatched reads, assume that it read any of the author's files that it replaced.
        looked_up = name in self.looked_up or (self.unwatched and state == AUTHORS)
        if FOLDER not in (before, now) and (kind != "made" or looked_up):
            self.built_on[name] = state
            if name in self._read and not was_empty:
                self.altered.add(name)
            if state == AUTHORS and (name in self._read or now == ABSENT):
                self._consumed.add(name)
        unasked = not looked_up and folder_of(name) not in self.looked_up
        remade = kind == "removed" and now != ABSENT and name not in self._read
        remade &= not self.unwatched or now == FOLDER
        if was_empty or remade or (kind == "made" and (unasked or state != AUTHORS)):
            self.new.add(name)
            if name in self.looked_up and not is_database:
                self._checked_first[name] = self.looked_up[name]
            if self.built_on.get(name) == AUTHORS:
                del self.built_on[name]

    def _guess_compiled_writes(self, theirs: Collection[str]) -> None:
        """Compiled code writes unobserved. Credit it with files that were missing and now exist."""
        missed = (name for kind, name, was in self.journal if kind in _LOOKUPS and was == ABSENT)
        for name in set(map(self.real, missed)).difference(self.names, theirs):
            if self.signature_of(name) not in (ABSENT, FOLDER):
                self._add_write("made", name, ABSENT)
                self.guessed.add(name)


def folder_of(name: str) -> str:
    return os.path.dirname(name) or "."
