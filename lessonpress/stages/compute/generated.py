"""Remembers which files scripts have made, so that later runs do not take them for data."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from msgspec import Struct

from lessonpress.cache.blobs import CACHE
from lessonpress.cache.lock import locked
from lessonpress.cache.tables import read_table, write_table
from lessonpress.runtime.watch.stamps import ABSENT, FOLDER, signature
from lessonpress.stages.compute.digests import Digests
from lessonpress.stages.compute.store import Baseline
lazy from lessonpress.stages.compute.writes import Writes


class GeneratedFile(Struct, frozen=True, array_like=True):
    state: str  # its digest; once that differs, the file counts as the author's
    makers: frozenset[str]  # the scripts that write it
    maybe_data: bool  # it may be a download, or have been saved by the author during the run
    is_log: bool  # only appended to, so it is not stashed unless a script reads it
    needs_backup: bool  # a rerun would not make all of it again


class GeneratedFiles:
    def __init__(self, root: Path, digests: Digests) -> None:
        self._root, self._digests = root, digests
        self._file = root / CACHE / "products"  # not in runs/, which is deleted if damaged

    def unchanged(self) -> dict[str, GeneratedFile]:
        """The generated files that are still as their scripts left them."""
        return {name: one for name, one in self._read().items() if self.state(name) == one.state}

    def baseline(self) -> Baseline:
        known = self.unchanged().items()
        return {name: (signature(str(self._root / name))[0], one.state) for name, one in known}

    def orphans(self) -> set[str]:
        """The files whose makers have all been deleted or renamed."""
        exists = cache(self.exists)
        return {name for name, one in self._read().items() if not any(map(exists, one.makers))}

    def exists(self, script: str) -> bool:
        return (self._root / script).exists()

    def record(self, script: str, names: Collection[str], writes: Writes, killed: bool) -> None:
        if not names:
            return
        with suppress(OSError, UnicodeError), self.editing() as known:
            for name in names:
                makers = known.pop(name).makers if name in known else frozenset()
                if (state := self.state(name)) != ABSENT:
                    is_log = name in writes.logs
                    backup = state != FOLDER and (killed or (is_log and script in makers))
                    maybe_data = name in writes.maybe_data()
                    known[name] = GeneratedFile(
                        state, makers | {script}, maybe_data, is_log, backup
                    )

    @contextmanager
    def editing(self) -> Iterator[dict[str, GeneratedFile]]:
        with locked(self._root / CACHE / "products.lock"):
            known = self._read()
            yield known
            write_table(self._file, known)

    def state(self, name: str) -> str:
        path = str(self._root / name)
        return f"link {os.readlink(path)}" if os.path.islink(path) else self._digests.content(path)

    def _read(self) -> dict[str, GeneratedFile]:
        return read_table(self._file, dict[str, GeneratedFile]) or {}
