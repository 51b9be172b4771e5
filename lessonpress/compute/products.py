"""Remembers which files scripts have made, so that later runs do not take them for data."""

import json
import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from lessonpress.cache.blobs import CACHE
from lessonpress.cache.lock import locked
from lessonpress.cache.tables import read_table, write_table
from lessonpress.compute.store import RUNS, Entry
from lessonpress.compute.writes import Writes, folder_of
from lessonpress.digests import Digests
from lessonpress.script.launch.messages import Job
from lessonpress.script.watch.leftovers import LEFTOVERS, MEMO, OTHER, OWN, aside
from lessonpress.script.watch.stamps import ABSENT, FOLDER, signature


class Product(Struct, frozen=True, array_like=True):
    digest: str  # with any other content, the file is the author's
    makers: frozenset[str]
    is_memo: bool


class Products:
    def __init__(self, root: Path, digests: Digests) -> None:
        self._root, self._digests = root, digests
        self._file = root / CACHE / "products"  # outside runs/, which goes when it is damaged

    def announce(self, job: Job, spared: Collection[str]) -> None:
        """Tell the job which files to hide from its script."""
        leftovers = {}
        for name, product in self._standing().items():
            mark = signature(str(self._root / name))[0]
            if name not in spared and (self._is_own(product, job) or mark != FOLDER):
                role = OWN if self._is_own(product, job) else MEMO if product.is_memo else OTHER
                leftovers[name] = mark, role
        if leftovers:
            (self._root / job.folder / LEFTOVERS).write_text(json.dumps(leftovers))

    def missed(self, job: Job, writes: Writes, entry: Entry) -> set[str]:
        """The hidden files that the script does not make, but needs: to it they are data."""
        if not (unmade := writes.denied - writes.names):
            return set()
        known = self._read()
        own = {name for name in unmade if name in known and self._is_own(known[name], job)}
        if entry.results:
            # Where it now writes three files of a series, the old fourth stays hidden.
            written = set(map(_series, writes.names))
            return unmade - {name for name in own if _series(name) in written}
        said = " ".join(problem.message for problem in entry.problems)
        named = {name for name in own if os.path.basename(name) in said}
        return unmade - own | named | (own & writes.databases if "no such" in said else set())

    def put_back(self, job: Job, writes: Writes, finished: bool) -> None:
        """Return what was cleared away for a script that did not go on to replace it."""
        for name in writes.denied - writes.names if finished else writes.denied:
            with suppress(OSError):
                waiting = aside(str(self._root / job.folder), name)
                if os.path.exists(waiting) and not writes.is_folder(name):
                    shutil.move(waiting, self._root / name)

    def record(self, job: Job, writes: Writes, given_up: Collection[str]) -> None:
        if not (writes.products() or given_up):
            return
        with suppress(OSError, UnicodeError), locked(self._root / RUNS / "lock"):
            before, known = self._read(), self._standing()
            for name in known.keys() & given_up:
                last = known.pop(name)
                if others := frozenset(filter(self._exists, last.makers - {job.script.path})):
                    known[name] = Product(last.digest, others, last.is_memo)
            for name in writes.products():
                path = str(self._root / name)
                if (digest := self._digests.content(path)) != ABSENT and not os.path.islink(path):
                    makers = before[name].makers if name in before else frozenset()
                    known[name] = Product(digest, makers | {job.script.path}, name in writes.memos)
            write_table(self._file, known)

    def _is_own(self, product: Product, job: Job) -> bool:
        """A script that has been renamed still meets its own files."""
        return job.script.path in product.makers or not any(map(self._exists, product.makers))

    def _exists(self, script: str) -> bool:
        return (self._root / script).exists()

    def _standing(self) -> dict[str, Product]:
        return {
            name: product
            for name, product in self._read().items()
            if self._digests.content(str(self._root / name)) == product.digest
        }

    def _read(self) -> dict[str, Product]:
        return read_table(self._file, dict[str, Product]) or {}


def _series(name: str) -> tuple[str, str]:
    return folder_of(name), os.path.splitext(name)[1]
