"""`.lessonpress/runs/`: each script's last result, with its dependencies."""

import os
import shutil
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
lazy import psutil

from lessonpress.cache.blobs import CACHE, Blob
from lessonpress.cache.lock import locked
from lessonpress.cache.tables import read_table, write_table
from lessonpress.model.problems import Problem
from lessonpress.model.results import Run
from lessonpress.stages.compute.dependencies import (
    OVERWRITTEN,
    Dependency,
    Snapshot,
)
from lessonpress.stages.compute.digests import Digests
from lessonpress.stages.compute.library_files import LibraryFiles

RUNS = f"{CACHE}/runs"
BLOBS = f"{RUNS}/blobs"

AUTHORS = "the author's"  # in `built_on`: the file existed, and no script had generated it

# Each generated file's signature and digest at the start of a run.
Baseline = dict[str, tuple[str, str]]

_MAX_WORKDIR_AGE = 24 * 3600  # seconds


class Entry(Struct, frozen=True, forbid_unknown_fields=True):  # so another version's is a miss
    results: Blob | None  # None if the script failed
    problems: tuple[Problem, ...] = ()
    blobs: list[str] = []
    dependencies: list[Dependency] = []
    imports: frozenset[str] = frozenset()  # every module name that was looked for
    uncacheable: str = ""  # why it must run in every build, if it must
    seconds: float = 0
    files: Run = Run(None)  # the file lists for `run`
    layout: str = ""  # the notebook's cell positions that the results refer to
    script: str = ""  # the file that ran
    # The names below have their links resolved.
    writes: dict[str, str] = {}  # the final state of each file that it wrote
    needs: frozenset[str] = frozenset()  # the files that it depends on
    built_on: dict[str, str] = {}  # the initial state of those in `writes` that it modified
    logs: frozenset[str] = frozenset()  # those that it only appended to
    # Files that it might make if they were missing; True once it has run without one and did not.
    optional_inputs: dict[str, bool] = {}
    unwatched: bool = False  # it may read any file

    def run(self) -> Run:
        portable = not self.uncacheable and all(dep.kind != "location" for dep in self.dependencies)
        return replace(self.files, results=self.results, problems=self.problems, portable=portable)

    def change(self, snapshot: Snapshot, own_writes: bool = True) -> str:
        """Describes the first dependency that has changed. Empty if none has."""
        for dep in self.dependencies:
            now = snapshot.state(dep.kind, dep.name, self.imports)
            if now != dep.state and (own_writes or dep.state != OVERWRITTEN):
                return dep.describe_change(now)
        return ""


class Store:
    """Several processes may use the folder at once, and it may be deleted at any moment."""

    def __init__(self, root: Path) -> None:
        self.root, self._folder = root, root / RUNS
        # Holds this process's jobs, and tells others that it may be using any blob.
        self.workdir = f"{RUNS}/work-{os.getpid()}-{id(self):x}"
        self._needs_pruning = False
        self.entries: dict[str, Entry] = {}
        self.digests = Digests(self._folder / "digests")
        self.library_files = LibraryFiles(self._folder / "libraries")

    def load(self) -> None:
        self.make_folders()
        self._read()

    def snapshot(self) -> Snapshot:
        return Snapshot(self.root, self.digests, self.library_files)

    def make_folders(self) -> None:
        (self.root / BLOBS).mkdir(parents=True, exist_ok=True)
        if not (self.root / self.workdir).is_dir():
            with locked(self._folder / "lock"):
                (self.root / self.workdir).mkdir()

    def save(self, path: str, entry: Entry) -> None:
        """Saved at once, so that a build that is killed loses only the scripts still running."""
        self.make_folders()
        with locked(self._folder / "lock"):
            self._read()
            if entry.results:
                self.entries[path] = entry
            elif last := self.entries.get(path):
                # Keep the last result for an undo, but rerun if it failed with the same inputs.
                same_inputs = set(entry.dependencies) <= set(last.dependencies)
                failed = "it failed last time" if same_inputs else ""
                self.entries[path] = replace(last, uncacheable=last.uncacheable or failed)
            write_table(self._folder / "index", self.entries)
        self._needs_pruning = True

    def prune(self, in_use: Mapping[str, Entry]) -> None:
        """Remove what nothing refers to. No job of this process may be running."""
        gone = [p for p in self.entries.keys() - in_use if not (self.root / p).exists()]
        with suppress(OSError):
            self.digests.save()
            if self._needs_pruning or gone or set(os.listdir(self._folder)) - self._own_names():
                with locked(self._folder / "lock"):
                    self._prune(gone, in_use)

    def close(self) -> None:
        _remove(self.root / self.workdir)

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
        live = {name for one in (*self.entries.values(), *in_use.values()) for name in one.blobs}
        dead = [path for path in (self.root / BLOBS).iterdir() if path.name not in live]
        for path in (*others, *dead):
            _remove(path)
        self._needs_pruning = False


def is_in_use(path: Path) -> bool:
    """Whether it is the working folder of a build that is still alive."""
    word, _, rest = path.name.partition("-")
    pid = rest.partition("-")[0]
    if word != "work" or not pid.isdecimal():
        return False
    if time.time() - path.stat().st_mtime > _MAX_WORKDIR_AGE:  # the pid may have been reused
        return False
    if sys.platform == "linux":  # spares each build beside a preview the import of psutil
        return os.path.exists(f"/proc/{pid}")
    return psutil.pid_exists(int(pid))


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)  # does nothing to a file or a link
    with suppress(OSError):
        path.unlink()
