"""Watches imports, those that fail included."""

import os
import sys
from collections.abc import Iterable, Sequence
from importlib.machinery import SourceFileLoader
from types import CodeType

from lessonpress.runtime.watch.journal import Journal
from lessonpress.runtime.watch.paths import AUTHOR, ProjectPaths
from lessonpress.runtime.watch.stamps import modules_stamp


class Modules:
    def __init__(self, journal: Journal) -> None:
        self._journal, self._paths = journal, journal.paths
        self._libraries: set[str] = set()  # packages that hold none of the author's code

    def note_import(self, name: str, folders: Sequence[str] | None) -> None:
        package, _, last = name.rpartition(".")
        if package not in self._libraries:
            self._journal.note("import", name.partition(".")[0])
            if self.note_search_path(sys.path if folders is None else folders):
                self._journal.note("import", last)
            elif package:
                self._libraries.add(package)

    def note_search_path(self, folders: Iterable[str]) -> bool:
        """Note those of the folders that hold the author's code, and say if there were any."""
        authors = [
            path
            for path in map(os.path.abspath, set(folders).difference(self._paths.search))
            if self._paths.owner(path) == AUTHOR
        ]
        for path in sorted(authors):
            name = self._paths.name(path)
            if (
                os.path.isabs(name)
                and self._journal.path
                and path in map(os.path.abspath, sys.path)
            ):
                self._journal.note("outside", name)
            self._journal.note("modules", name, modules_stamp)
        return bool(authors)


def ignore_bytecode(paths: ProjectPaths) -> None:
    """A .pyc is validated by size and whole-second mtime, so a quick edit could go unnoticed."""
    cached = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        if paths.owner(loader.path) != AUTHOR:
            return cached(loader, name)
        return loader.source_to_code(loader.get_data(loader.path), loader.path)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
