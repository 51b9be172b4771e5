"""Takes what scripts made out of the project before they run again, as in a clean checkout.

A file is held in the cache until the runs are over. Only one that has been made anew is dropped;
any other goes back, or to `set-aside/`. Each move is noted first, so a later build can finish the
work of one that was killed.
"""

import os
from collections.abc import Collection
from contextlib import suppress
from itertools import count
from pathlib import Path
lazy import shutil

from msgspec import Struct

from lessonpress.cache.blobs import CACHE
from lessonpress.cache.tables import read_table, write_table
from lessonpress.model.problems import listed
from lessonpress.runtime.watch.stamps import FOLDER, entries, text_digest
from lessonpress.runtime.watch.territory import Territory
from lessonpress.stages.compute.listener import Listener
from lessonpress.stages.compute.products import Found, Product, Products
from lessonpress.stages.compute.store import is_occupied
lazy from lessonpress.runtime.watch.journal import read_journal
lazy from lessonpress.stages.compute.committed import committed
lazy from lessonpress.stages.compute.writes import Writes
lazy from lessonpress.stages.write.aside import SET_ASIDE, set_aside

HELD = f"{CACHE}/held"
_LAST_WRITE = 1  # seconds after a killed build was last heard of; a later one is the author's


class Ledger(Struct):
    held: dict[str, Product] = {}
    owed: dict[str, set[str]] = {}  # the makers of each that have yet to run through without it
    running: dict[str, tuple[str, Found]] = {}  # by journal: the script, and what it found


class Holding:
    def __init__(self, root: Path, desk: str, products: Products, listener: Listener) -> None:
        self._root, self._products, self._listener = root, products, listener
        self._folder = root / HELD / os.path.basename(desk)
        self._ledger = Ledger()

    def tidy(self) -> None:
        """Clear up after builds that were killed, and after scripts that are gone."""
        for entry in entries(str(self._root / HELD)):
            with suppress(OSError):
                if not is_occupied(Path(entry.path)):
                    Holding(self._root, entry.name, self._products, self._listener)._recover()
        if gone := self._products.gone_makers():
            with self._products.editing() as known:
                names = {name for name, one in known.items() if one.makers <= gone}
            self._hold(names)
            with self._products.editing() as known:
                for name in names & known.keys():
                    del known[name]

    def begin(self, script: str, journal: str, also: Collection[str]) -> tuple[set[str], Found]:
        """Take out the script's files and those in `also`. Gives those, and the ones that stay."""
        known = self._products.standing().items()
        own = (name for name, one in known if script in one.makers and not one.is_log)
        held, found = self._hold({*own, *also}), self._products.found()
        self._ledger.running[journal] = script, found
        self._save()
        return held, found

    def beat(self) -> None:
        """After a kill, this time tells the scripts' last writes from the author's first."""
        with suppress(OSError):
            os.utime(self._folder / "ledger")

    def end(self, journal: str, succeeded: bool) -> None:
        script, _ = self._ledger.running.pop(journal)
        for makers in self._ledger.owed.values() if succeeded else ():
            makers.discard(script)
        with suppress(OSError):
            self._save()

    def missing(self) -> dict[str, Product]:
        """The held files that have not been made again."""
        held = self._ledger.held.items()
        made = self._products.standing() if held else {}
        # Merely opening a database leaves an empty file, which must not replace the full one.
        return {n: one for n, one in held if n not in made and _is_vacant(self._root / n)}

    def give_up(self, names: Collection[str]) -> None:
        """Put these back for good, as the author's data."""
        with suppress(OSError), self._products.editing() as known:
            for name in names:
                self._move(name, self._root / name)
                known.pop(name, None)
                del self._ledger.held[name]

    def release(self) -> dict[str, Product]:
        """No script may be running. Gives the files that went back, as their scripts failed."""
        if self._ledger == Ledger() and not self._folder.exists():
            return {}
        back, unmade = {}, dict[str, list[str]]()
        aside = next(f for n in count(1) if not (self._root / (f := f"{SET_ASIDE}/{n}")).exists())
        with suppress(OSError):  # what cannot be moved stays held
            for name, one in sorted(self.missing().items()):
                owed = any(map(self._products.exists, self._ledger.owed[name]))
                wanted = owed or one.doubtful or os.path.isabs(name)
                if wanted and not any(folder.is_file() for folder in (self._root / name).parents):
                    with self._products.editing() as known:
                        known[name] = back[name] = one
                    self._move(name, self._root / name)
                elif one.state != FOLDER and self._move(name, self._root / aside / _inside(name)):
                    unmade.setdefault(min(one.makers), []).append(name)
            self._ledger = Ledger()
            for entry in entries(str(self._folder)):
                os.unlink(entry.path)
            self._folder.rmdir()
        for script, names in unmade.items():
            self._listener.said(script, f"no longer made, so moved to {aside}/: {listed(names)}")
        return back

    def _hold(self, names: set[str]) -> set[str]:
        standing = self._products.standing() if names else {}
        if not (names := names & standing.keys()):
            return set()
        files = {name for name in names if standing[name].state != FOLDER}
        # What is in a database's log may be the author's.
        logged = {n for n in files if f"{n}-wal" not in standing and self._has(f"{n}-wal")}
        authors = committed(self._root, files) | logged
        names -= authors
        self._copy_aside({name: standing[name] for name in names if standing[name].precious})
        ledger = self._ledger
        for name in names:
            ledger.held[name], ledger.owed[name] = standing[name], set(standing[name].makers)
        self._save()
        with self._products.editing() as known:
            for name in sorted(names, reverse=True):  # a folder after what is in it
                self._take_out(name, standing[name])
            names = {name for name in names if not self._has(name)}
            for name in names | authors:
                known.pop(name, None)
        return names

    def _take_out(self, name: str, product: Product) -> None:
        if product.state == FOLDER:
            with suppress(OSError):  # it stays if anything is left in it
                (self._root / name).rmdir()
        elif self._products.state(name) == product.state:  # the author may just have saved it
            self._place(name).unlink(missing_ok=True)  # it has been made again since
            shutil.move(self._root / name, self._place(name))

    def _copy_aside(self, products: dict[str, Product]) -> None:
        for top in {Path(name).anchor for name in products}:
            names = sorted(name for name in products if Path(name).anchor == top)
            folder = set_aside(list(map(_inside, names)), self._root / top, self._root)
            message = f"starts afresh, so what earlier runs left is in {folder}/: {listed(names)}"
            self._listener.said(min(products[names[0]].makers), message)

    def _move(self, name: str, target: Path) -> bool:
        if self._ledger.held[name].state == FOLDER:
            target.mkdir(parents=True, exist_ok=True)
        elif os.path.lexists(self._place(name)):
            target.parent.mkdir(parents=True, exist_ok=True)
            return bool(shutil.move(self._place(name), target))
        return False

    def _recover(self) -> None:
        if not (ledger := read_table(self._folder / "ledger", Ledger)):
            return
        self._ledger, beat = ledger, (self._folder / "ledger").stat().st_mtime
        for journal, (script, found) in ledger.running.items():
            with suppress(OSError):
                end = max(beat, (self._root / journal).stat().st_mtime) + _LAST_WRITE
                lines = read_journal(str(self._root / journal))
                writes = Writes(lines, Territory(str(self._root), []), found)
                there = filter(self._has, writes.products() - writes.guessed)
                names = [name for name in there if (self._root / name).lstat().st_mtime < end]
                self._products.record(script, names, writes.doubtful(), writes.logs, killed=True)
        self.release()

    def _has(self, name: str) -> bool:
        return os.path.lexists(self._root / name)

    def _place(self, name: str) -> Path:
        return self._folder / text_digest(name)

    def _save(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        write_table(self._folder / "ledger", self._ledger)


def _is_vacant(path: Path) -> bool:
    return not os.path.lexists(path) or (path.is_file() and path.lstat().st_size == 0)


def _inside(name: str) -> str:
    """The file's name under `set-aside/`."""
    return Path(name).relative_to(Path(name).anchor).as_posix()
