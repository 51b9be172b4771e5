"""Moves a script's generated files out of the project, so that it runs as in a clean checkout.

They are held in the cache until the runs are over. A file that was generated again is then dropped;
any other goes back, or to `set-aside/`. A manifest is written before each move, so that the next
build can recover after a kill.
"""

import os
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path
lazy import shutil

from msgspec import Struct

from lessonpress.cache.blobs import CACHE
from lessonpress.cache.tables import read_table, write_table
from lessonpress.model.problems import listed
from lessonpress.runtime.watch.paths import ProjectPaths
from lessonpress.runtime.watch.stamps import FOLDER, entries, text_digest
from lessonpress.stages.compute.generated import GeneratedFile, GeneratedFiles
from lessonpress.stages.compute.listener import Listener
from lessonpress.stages.compute.store import Baseline, is_in_use
lazy from lessonpress.stages.compute.writes import Writes
lazy from lessonpress.stages.load.git import git
lazy from lessonpress.stages.write.backup import backup_folders, set_aside

HELD = f"{CACHE}/held"
_MANIFEST = "ledger"
_LAST_WRITE = 1  # seconds after a killed build's last heartbeat; a later write is the author's


class Manifest(Struct):
    held: dict[str, GeneratedFile] = {}
    owed: dict[str, set[str]] = {}  # by file: its makers that have not yet run successfully
    running: dict[str, tuple[str, Baseline]] = {}  # by journal: the script and its baseline


class Stash:
    def __init__(
        self, root: Path, workdir: str, generated: GeneratedFiles, listener: Listener
    ) -> None:
        self._root, self.generated, self._listener = root, generated, listener
        self._folder = root / HELD / os.path.basename(workdir)
        self._manifest = Manifest()

    def clean_up(self) -> None:
        """Clear up after builds that were killed, and after scripts that are gone."""
        for entry in entries(str(self._root / HELD)):
            with suppress(OSError):
                if not is_in_use(Path(entry.path)):
                    Stash(self._root, entry.name, self.generated, self._listener)._recover()
        if names := self.generated.orphans():
            self._hold(names)
            with self.generated.editing() as known:
                for name in names & known.keys():
                    del known[name]

    def begin(self, script: str, journal: str, also: Collection[str]) -> tuple[set[str], Baseline]:
        """Stash the script's files and those in `also`. Returns them, and the run's baseline."""
        known = self.generated.unchanged().items()
        own = (name for name, one in known if script in one.makers and not one.is_log)
        held, baseline = self._hold({*own, *also}), self.generated.baseline()
        self._manifest.running[journal] = script, baseline
        self._save()
        return held, baseline

    def heartbeat(self) -> None:
        """Record that the build is alive. Recovery treats later writes as the author's."""
        with suppress(OSError):
            os.utime(self._folder / _MANIFEST)

    def end(self, journal: str, succeeded: bool) -> None:
        script, _ = self._manifest.running.pop(journal)
        for makers in self._manifest.owed.values() if succeeded else ():
            makers.discard(script)
        with suppress(OSError):
            self._save()

    def missing(self) -> dict[str, GeneratedFile]:
        """The held files that have not been made again."""
        held = self._manifest.held.items()
        made = self.generated.unchanged() if held else {}
        # Merely opening a database leaves an empty file, which must not replace the full one.
        return {n: one for n, one in held if n not in made and _is_vacant(self._root / n)}

    def restore_as_data(self, names: Collection[str]) -> None:
        """Put these back for good, as the author's data."""
        with suppress(OSError), self.generated.editing() as known:
            for name in names:
                self._move(name, self._root / name)
                known.pop(name, None)
                del self._manifest.held[name]

    def restore(self) -> dict[str, GeneratedFile]:
        """Empty the stash, once no script is running. Returns the files that were put back."""
        if self._manifest == Manifest() and not self._folder.exists():
            return {}
        back, unmade = {}, dict[str, list[str]]()
        aside = backup_folders(self._root)[-1]
        with suppress(OSError):  # what cannot be moved stays held
            for name, one in sorted(self.missing().items()):
                owed = any(map(self.generated.exists, self._manifest.owed[name]))
                wanted = owed or one.maybe_data or os.path.isabs(name)
                if wanted and not any(folder.is_file() for folder in (self._root / name).parents):
                    with self.generated.editing() as known:
                        known[name] = back[name] = one
                    self._move(name, self._root / name)
                elif one.state != FOLDER and self._move(name, self._root / aside / _inside(name)):
                    unmade.setdefault(min(one.makers), []).append(name)
            self._manifest = Manifest()
            for entry in entries(str(self._folder)):
                os.unlink(entry.path)
            self._folder.rmdir()
        for script, names in unmade.items():
            self._listener.said(script, f"no longer made, so moved to {aside}/: {listed(names)}")
        return back

    def _hold(self, names: set[str]) -> set[str]:
        unchanged = self.generated.unchanged() if names else {}
        if not (names := names & unchanged.keys()):
            return set()
        files = {name for name in names if unchanged[name].state != FOLDER}
        # A write-ahead log that no script generated may hold the author's changes.
        logged = {n for n in files if f"{n}-wal" not in unchanged and self._has(f"{n}-wal")}
        authors = _tracked_by_git(self._root, files) | logged
        names -= authors
        self._copy_aside({name: unchanged[name] for name in names if unchanged[name].needs_backup})
        manifest = self._manifest
        for name in names:
            manifest.held[name], manifest.owed[name] = unchanged[name], set(unchanged[name].makers)
        self._save()
        with self.generated.editing() as known:
            for name in sorted(names, reverse=True):  # a folder after what is in it
                self._take_out(name, unchanged[name])
            names = {name for name in names if not self._has(name)}
            for name in names | authors:
                known.pop(name, None)
        return names

    def _take_out(self, name: str, file: GeneratedFile) -> None:
        if file.state == FOLDER:
            with suppress(OSError):  # it stays if anything is left in it
                (self._root / name).rmdir()
        elif self.generated.state(name) == file.state:  # the author may just have saved it
            self._held_path(name).unlink(missing_ok=True)  # an older copy from this build
            shutil.move(self._root / name, self._held_path(name))

    def _copy_aside(self, generated: dict[str, GeneratedFile]) -> None:
        for top in {Path(name).anchor for name in generated}:
            names = sorted(name for name in generated if Path(name).anchor == top)
            folder = set_aside(list(map(_inside, names)), self._root / top, self._root)
            message = f"starts afresh, so what earlier runs left is in {folder}/: {listed(names)}"
            self._listener.said(min(generated[names[0]].makers), message)

    def _move(self, name: str, target: Path) -> bool:
        if self._manifest.held[name].state == FOLDER:
            target.mkdir(parents=True, exist_ok=True)
        elif os.path.lexists(self._held_path(name)):
            target.parent.mkdir(parents=True, exist_ok=True)
            return bool(shutil.move(self._held_path(name), target))
        return False

    def _recover(self) -> None:
        if not (manifest := read_table(self._folder / _MANIFEST, Manifest)):
            return
        self._manifest, heartbeat = manifest, (self._folder / _MANIFEST).stat().st_mtime
        for journal, (script, baseline) in manifest.running.items():
            with suppress(OSError):
                end = max(heartbeat, (self._root / journal).stat().st_mtime) + _LAST_WRITE
                writes = Writes(journal, ProjectPaths(str(self._root), []), baseline)
                there = filter(self._has, writes.generated() - writes.guessed)
                names = [name for name in there if (self._root / name).lstat().st_mtime < end]
                self.generated.record(script, names, writes, killed=True)
        self.restore()

    def _has(self, name: str) -> bool:
        return os.path.lexists(self._root / name)

    def _held_path(self, name: str) -> Path:
        return self._folder / text_digest(name)

    def _save(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        write_table(self._folder / _MANIFEST, self._manifest)


def _tracked_by_git(root: Path, names: Collection[str]) -> set[str]:
    """A checkout has these, so they are data whoever made them. If git fails, assume tracked."""

    @cache
    def repository(folder: Path) -> Path | None:
        return next((one for one in (folder, *folder.parents) if (one / ".git").exists()), None)

    @cache
    def listing(top: Path) -> set[str] | None:
        with suppress(OSError):
            if (output := git(top, "ls-files", "-z")) is not None:
                return set(output.split("\0"))
        return None

    def is_tracked(file: Path) -> bool:
        if not (top := repository(file.parent)):
            return False
        files = listing(top)
        return files is None or file.relative_to(top).as_posix() in files

    return {name for name in names if is_tracked(root / name)}


def _is_vacant(path: Path) -> bool:
    return not os.path.lexists(path) or (path.is_file() and path.lstat().st_size == 0)


def _inside(name: str) -> str:
    """The file's name under `set-aside/`."""
    return Path(name).relative_to(Path(name).anchor).as_posix()
