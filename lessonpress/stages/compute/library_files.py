"""Notices an edit by hand to an installed package, which leaves its version as it was.

An installer writes a package's RECORD last, so only a file that is newer than that can have been
edited. This costs a `stat` for each file that any script uses, and survives a fresh installation.
"""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from lessonpress.cache.tables import read_table, write_table


class LibraryFiles:
    """The files of each installed package that scripts have used, relative to site-packages."""

    def __init__(self, file: Path) -> None:
        self._file = file

    @cached_property
    def _used(self) -> dict[str, list[str]]:
        return read_table(self._file, dict[str, list[str]]) or {}

    def add(self, info_folder: str, files: set[str]) -> None:
        package = os.path.basename(info_folder)
        known = self._used.get(package)
        if known is None or not files.issubset(known):
            del self._used  # another build may have added some
            self._used[package] = sorted({*self._used.get(package, ()), *files})
            with suppress(OSError, UnicodeError):
                write_table(self._file, self._used)

    def edited(self, info_folder: str) -> dict[str, int] | None:
        """When each edited file was saved, or 0 if it is gone. None if the files are not known."""
        if (package := os.path.basename(info_folder)) not in self._used:
            return None
        site, found = os.path.join(os.path.dirname(info_folder), ""), {}
        try:
            installed = os.stat(f"{info_folder}/RECORD").st_mtime_ns
        except OSError:
            installed = os.stat(info_folder).st_mtime_ns
        stat = os.stat
        for name in self._used[package]:
            try:
                if (saved := stat(site + name).st_mtime_ns) > installed:
                    found[site + name] = saved
            except OSError:
                found[site + name] = 0
        return found
