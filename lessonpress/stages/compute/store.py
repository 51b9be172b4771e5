"""`.lessonpress/runs/`: each script's last result, with the facts that it rests on."""

import os
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
lazy import shutil

from msgspec import Struct
from msgspec.structs import replace
lazy import psutil

from lessonpress.cache.blobs import CACHE, Blob
from lessonpress.cache.lock import locked
from lessonpress.cache.tables import read_table, write_table
from lessonpress.model.problems import Problem
from lessonpress.model.results import Run, Touches
from lessonpress.stages.compute.dependencies import OVERWRITTEN, Dependency, Snapshot
from lessonpress.stages.compute.digests import Digests
from lessonpress.stages.compute.library_files import LibraryFiles
lazy from lessonpress.stages.compute.reasons import describe_change

RUNS = f"{CACHE}/runs"
BLOBS = f"{RUNS}/blobs"

AUTHORS = "the author's"  # how a script found a file that no script is known to have made

_MAX_WORKDIR_AGE = 24 * 3600  # seconds


class Entry(Struct, frozen=True):
    dependencies: list[Dependency]
    imports: frozenset[str]  # every module name that was looked for
    results: Blob | None
    blobs: list[str]
    reads: tuple[str, ...]
    seconds: float
    uncacheable: str = ""  # why the facts are not the whole story, if they are not
    problems: tuple[Problem, ...] = ()
    probed: tuple[str, ...] = ()
    listed: tuple[str, ...] = ()
    touches: Touches = {}
    layout: str = ""  # the notebook's, when its results' places were last checked
    script: str = ""  # the file that ran
    # By their real names: how it left each file that it wrote, and the files that it rests on.
    writes: dict[str, str] = {}
    needs: frozenset[str] = frozenset()
    outside: tuple[str, ...] = ()
    built_on: dict[str, str] = {}  # how it found the files in `writes` that it did not overwrite
    logs: frozenset[str] = frozenset()  # those that it only added to
    altered: tuple[str, ...] = ()
    # Files that it might make if they were missing, and whether it has been seen not to.
    optional_inputs: dict[str, bool] = {}
    unwatched: bool = False  # it may read any file

    def run(self) -> Run:
        portable = not (
            self.uncacheable or any(dep.kind == "location" for dep in self.dependencies)
        )
        seen = self.reads, self.probed, self.listed, self.touches
        return Run(self.results, self.problems, *seen, portable, self.outside, self.altered)

    def change(self, snapshot: Snapshot, own_writes: bool = True) -> str:
        """The first thing that is not as it was, or nothing."""
        for dep in self.dependencies:
            now = snapshot.state(dep.kind, dep.name, self.imports)
            if now != dep.state and (own_writes or dep.state != OVERWRITTEN):
                return describe_change(dep, now)
        return ""


class Store:
    """Several processes may use the folder at once, and it may be deleted at any moment."""

    def __init__(self, root: Path) -> None:
        self._root, self._folder = root, root / RUNS
        # Holds this process's jobs, and tells others that it may be using any blob.
        self.workdir = f"{RUNS}/work-{os.getpid()}-{id(self):x}"
        self._needs_pruning = False
        self.entries: dict[str, Entry] = {}
        self.digests = Digests(self._folder / "digests")
        self.library_files = LibraryFiles(self._folder / "libraries")

    def load(self) -> None:
        self.make_folders()
        self._read()

    def make_folders(self) -> None:
        (self._root / BLOBS).mkdir(parents=True, exist_ok=True)
        if not (self._root / self.workdir).is_dir():
            with locked(self._folder / "lock"):
                (self._root / self.workdir).mkdir()

    def save(self, path: str, entry: Entry) -> None:
        """Saved at once, so that a build that is killed loses only the scripts still running."""
        self.make_folders()
        with locked(self._folder / "lock"):
            self._read()
            if entry.results:
                self.entries[path] = entry
            elif last := self.entries.get(path):
                # Undoing the mistake brings the last result back, unless nothing explains it.
                failed = (
                    "it failed last time"
                    if set(entry.dependencies) <= set(last.dependencies)
                    else ""
                )
                self.entries[path] = replace(last, uncacheable=last.uncacheable or failed)
            write_table(self._folder / "index", self.entries)
        self._needs_pruning = True

    def prune(self, in_use: Mapping[str, Entry]) -> None:
        """Remove what nothing refers to. No job of this process may be running."""
        gone = [p for p in self.entries.keys() - in_use if not (self._root / p).exists()]
        with suppress(OSError):
            self.digests.save()
            if self._needs_pruning or gone or set(os.listdir(self._folder)) - self._own_names():
                with locked(self._folder / "lock"):
                    self._prune(gone, in_use)

    def close(self) -> None:
        _remove(self._root / self.workdir)

    def _read(self) -> None:
        self.entries = read_table(self._folder / "index", dict[str, Entry]) or {}

    def _own_names(self) -> set[str]:
        return {"blobs", "digests", "index", "libraries", "lock", self.workdir.rpartition("/")[2]}

    def _prune(self, gone: list[str], in_use: Mapping[str, Entry]) -> None:
        others = [path for path in self._folder.iterdir() if path.name not in self._own_names()]
        if any(map(is_in_use, others)):
            return
        self._read()
        if gone:
            self.entries = {path: kept for path, kept in self.entries.items() if path not in gone}
            write_table(self._folder / "index", self.entries)
        live = {
            name for entry in (*self.entries.values(), *in_use.values()) for name in entry.blobs
        }
        dead = [path for path in (self._root / BLOBS).iterdir() if path.name not in live]
        for path in (*others, *dead):
            _remove(path)
        self._needs_pruning = False


def is_in_use(path: Path) -> bool:
    word, _, rest = path.name.partition("-")
    pid = rest.partition("-")[0]
    if word != "work" or not pid.isdecimal():
        return False
    if time.time() - path.stat().st_mtime > _MAX_WORKDIR_AGE:  # its number may have gone to another
        return False
    if sys.platform == "linux":  # spares each build beside a preview the import of psutil
        return os.path.exists(f"/proc/{pid}")
    return psutil.pid_exists(int(pid))


def _remove(path: Path) -> None:
    try:
        path.rmdir() if path.is_dir() else path.unlink()
    except OSError:
        shutil.rmtree(path, ignore_errors=True)
