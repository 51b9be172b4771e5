"""Hides from a script the files that earlier runs left, which a clean checkout would not have.

Without this, "load the pickle if it is there, or else compute it" would give its first answer for
ever. The files stay where they are, for other scripts may be reading them.
"""

import json
import os
from contextlib import suppress

from lessonpress.script.watch.callers import SEARCHERS, Callers
from lessonpress.script.watch.journal import Journal
from lessonpress.script.watch.stamps import FOLDER, entries, signature, text_digest
from lessonpress.script.watch.territory import AUTHOR

LEFTOVERS = "leftovers"  # in the job's folder: each file's name, signature and role

# Roles. A file is hidden from the script that made it, and from one that might make it too.
OWN = "own"
MEMO = "memo"  # another's, who looked for it before making it
OTHER = "other"  # another's: hidden only from the question whether it exists

_SEEING_ALL = {*SEARCHERS, "shutil"}
_QUESTIONS = {"exists", "lexists", "isfile", "is_file", "access"}
_MAKING_FOLDERS = {"makedirs", "mkdir"}
_REMOVING = {"remove", "unlink", "rmdir", "rmtree"}  # code that deletes old files must find them


def aside(job_folder: str, name: str) -> str:
    """Where a leftover waits while the script makes it anew, to be put back if that fails."""
    return os.path.join(job_folder, f"aside-{text_digest(name)}")


class Leftovers:
    def __init__(self, journal: Journal, callers: Callers) -> None:
        self._journal, self._callers, self._territory = journal, callers, journal.territory
        self._known: dict[str, list[str]] = {}  # by real path
        self._names: set[str] = set()

    def load(self) -> bool:
        """Says whether the script has any of its own."""
        with suppress(OSError), open(os.path.join(self._journal.folder, LEFTOVERS), "rb") as file:
            named = json.load(file).items()
            self._known = {os.path.normpath(self._territory.path(n)): v for n, v in named}
        self._names = set(map(os.path.basename, self._known))
        return any(role == OWN for _, role in self._known.values())

    def role(self, path: str) -> str:
        """Nothing, unless the file, or all that the folder holds, is as an earlier run left it."""
        if os.path.basename(path) not in self._names:
            return ""
        mark, role = self._known.get(os.path.realpath(path), ("", ""))
        if mark != signature(path)[0]:
            return ""
        if mark == FOLDER and any(self.role(entry.path) != OWN for entry in entries(path)):
            return ""
        return role

    def hides_from_look(self, path: str, function: str) -> bool:
        if not (role := self.role(path)):
            return False
        owner, frame, modules = self._callers.asking()
        if modules & _SEEING_ALL:
            return False
        functions = {function, *self._callers.through()}
        if signature(path)[0] == FOLDER:
            tidying = _REMOVING.intersection(frame.f_code.co_names)
            return owner == AUTHOR and not tidying and not functions & _MAKING_FOLDERS
        return role in (OWN, MEMO) or (owner == AUTHOR and bool(functions & _QUESTIONS))

    def hide_from_listing(self, folder: str) -> set[str]:
        _, frame, modules = self._callers.asking()
        if modules & _SEEING_ALL:
            return set()
        own = [entry for entry in entries(folder) if self.role(entry.path) == OWN]
        tidying = _REMOVING.intersection(frame.f_code.co_names)
        for entry in own:
            (self.reveal if tidying else self.deny)(entry.path)
        return set() if tidying else {entry.name for entry in own}

    def is_unknown(self, path: str) -> bool:
        """Whether the script takes it not to be there."""
        role = self.role(path)
        return role == OWN or (bool(role) and self._journal.has("denied", self._name(path)))

    def deny(self, path: str) -> None:
        self._journal.note("denied", self._name(path))

    def reveal(self, path: str) -> None:
        """From now on the script sees it, and the folders that it is in."""
        path = os.path.realpath(path) if self._known else ""
        while path != os.path.dirname(path):
            self._known.pop(path, None)
            path = os.path.dirname(path)

    def clear_away(self, path: str) -> None:
        """For a script that is about to add to the file: hiding it would not be enough."""
        if self.is_unknown(path):
            import shutil

            self.deny(path)
            shutil.move(os.path.realpath(path), aside(self._journal.folder, self._name(path)))

    def _name(self, path: str) -> str:
        return self._territory.name(os.path.realpath(path))
