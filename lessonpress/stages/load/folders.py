"""Lists and reads a project's folders, passing over litter and noting what cannot be used."""

import os
from pathlib import Path

from lessonpress.model.paths import COMPUTE, SCRIPT_SUFFIXES
from lessonpress.model.problems import Failed, Problem
from lessonpress.model.sources import Source
from lessonpress.stages.load.sources import read_source
from lessonpress.stages.load.static import is_passed_over


class Folders:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.problems: list[Problem] = []

    def note(self, path: str, message: str, hint: str) -> None:
        self.problems.append(Problem(path, 1, message, hint))

    def entries(self, folder: str) -> list[os.DirEntry[str]]:
        """Its files and folders, by name."""
        if not (self.root / folder).is_dir() or not self.stays_inside(folder):
            return []
        entries = sorted(os.scandir(self.root / folder), key=lambda entry: entry.name)
        wanted = (entry for entry in entries if not is_passed_over(folder, entry.name))
        return [entry for entry in wanted if self._is_usable(folder, entry)]

    def read(self, path: str, limit: int | None = None) -> Source | None:
        try:
            return read_source(self.root, path, limit)
        except Failed as failed:
            self.problems += failed.problems
        except OSError as error:
            self.note(path, f"this file cannot be read: {error.strerror}", "")
        return None

    def read_all(self, folder: str) -> list[Source]:
        found = []
        for entry in self.entries(folder):
            path = f"{folder}/{entry.name}"
            if entry.is_dir() and entry.is_symlink():  # it could lead round in a circle
                self.note(path, "this is a link to a folder", "copy the folder here")
            elif entry.is_dir():
                found += self.read_all(path)
            elif source := self.read(path):
                found.append(source)
        return found

    def stays_inside(self, path: str) -> bool:
        """Scripts and data may live anywhere, as they are not published."""
        file = self.root / path
        if path.startswith(COMPUTE) or not file.is_symlink():
            return True
        if Path(os.path.realpath(file)).is_relative_to(os.path.realpath(self.root)):
            return True
        hint = "copy it into the project"
        self.note(path, "this is a link to something outside the project", hint)
        return False

    def _is_usable(self, folder: str, entry: os.DirEntry[str]) -> bool:
        path = f"{folder}/{entry.name}"
        is_data = folder.startswith(COMPUTE) and not path.endswith(SCRIPT_SUFFIXES)
        if not entry.name.isascii() and (shown := path.encode(errors="replace").decode()) != path:
            fault = shown, "this name is not UTF-8 text", "rename it"
        elif entry.is_symlink() and not os.path.exists(entry):  # noqa: PTH110
            fault = path, "this is a link to nothing", "remove it, or restore what it led to"
        elif not (entry.is_file() or entry.is_dir()):  # reading a pipe would wait for ever
            fault = path, "this is not an ordinary file", "remove it"
        else:
            return not entry.is_symlink() or self.stays_inside(path)
        if not is_data:
            self.note(*fault)
        return False
