"""Remembers what each step made of each job.

A step is a pure function of its job, and the whole job is the key. So a step cannot depend on
anything that the key leaves out, and a warm build equals a clean one by construction.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any
lazy from multiprocessing.pool import ThreadPool

from msgspec import Struct, msgpack

from lessonpress.cache.blobs import CACHE, BlobStore, Damaged
from lessonpress.cache.engine import engine_stamp
from lessonpress.cache.functions import answers_in
from lessonpress.cache.lock import locked
from lessonpress.cache.tables import read_table, write_table
lazy from lessonpress.cache.workers import parallel_map

# With fewer jobs than this, starting workers costs more than they save.
_WORTH_WORKERS = 40


class _Entry(Struct, frozen=True, array_like=True, gc=False):
    result: bytes
    blobs: list[str]


class Memo:
    """The remembered steps of one edition. Use it inside `session()`."""

    def __init__(self, root: Path, name: str, workers: int = 1) -> None:
        self.root, self.workers = root, workers
        self.folder = root / CACHE / name
        self.blobs = BlobStore(root, f"{CACHE}/{name}/blobs")
        self._entries: dict[bytes, _Entry] = {}
        self._used: dict[bytes, Any] = {}
        self._used_before: dict[bytes, Any] = {}  # so that the preview need not decode them again

    def map[J, R](
        self,
        step: Callable[[J, BlobStore], R],
        jobs: Iterable[J],
        kind: type[R],
        waits: bool = False,
    ) -> list[R]:
        """`step(job, blobs)` for each job, computed only where it is not remembered.

        A step that `waits` for other processes runs its jobs in threads, however few they are.
        """
        keyed = _keyed(step, jobs)
        missing = {key: job for key, job in keyed if key not in self._entries}
        made = self._compute(step, [*missing.values()], waits)
        self._entries.update(zip(missing, made, strict=True))
        decode = msgpack.Decoder(kind).decode
        for key, _ in keyed:
            if key not in self._used:
                self._used[key] = self._used_before.get(key) or decode(self._entries[key].result)
        return [self._used[key] for key, _ in keyed]

    def call[J, R](self, step: Callable[[J, BlobStore], R], job: J, kind: type[R]) -> R:
        return self.map(step, [job], kind)[0]

    def forget[J, R](self, step: Callable[[J, BlobStore], R], jobs: Iterable[J]) -> None:
        for key, _ in _keyed(step, jobs):
            self._entries.pop(key, None)
            self._used.pop(key, None)

    @contextmanager
    def session(self, whole: bool = True) -> Iterator[None]:
        """One build. What a `whole` one did not use is forgotten afterwards."""
        (self.root / self.blobs.folder).mkdir(parents=True, exist_ok=True)
        with locked(self.folder / "lock"), answers_in(self.folder / "functions"):
            stored = read_table(self.folder / "steps", dict[bytes, _Entry]) or {}
            self._entries = dict(stored)
            self._used_before, self._used = self._used, {}
            try:
                yield
            except Damaged:
                (self.folder / "steps").unlink(missing_ok=True)
                raise
            except Exception:
                # Keep every entry: the build after the author's fix will need most of them.
                self._save(self._entries)
                raise
            kept = self._used if whole else self._entries
            if stored.keys() != kept.keys():
                self._save({key: self._entries[key] for key in kept})

    def _compute[J, R](
        self, step: Callable[[J, BlobStore], R], jobs: Sequence[J], waits: bool
    ) -> Iterable[_Entry]:
        run = partial(_run, step, self.root, self.blobs.folder)
        if waits and len(jobs) > 1:
            with ThreadPool(self.workers) as pool:  # whose threads do not hold up Ctrl-C
                return pool.map(run, jobs, chunksize=1)
        if self.workers == 1 or len(jobs) < _WORTH_WORKERS:
            return map(run, jobs)
        return parallel_map(run, jobs, self.workers)

    def _save(self, entries: dict[bytes, _Entry]) -> None:
        write_table(self.folder / "steps", entries)
        live = {name for entry in entries.values() for name in entry.blobs}
        folder = self.root / self.blobs.folder
        for name in set(os.listdir(folder)) - live:  # noqa: PTH208 (a Path for each is slow)
            (folder / name).unlink()


def _keyed[J, R](step: Callable[[J, BlobStore], R], jobs: Iterable[J]) -> list[tuple[bytes, J]]:
    salt = engine_stamp() + f"{step.__module__}.{step.__name__}".encode()
    return [(sha256(salt + msgpack.encode(job)).digest(), job) for job in jobs]


def _run[J, R](step: Callable[[J, BlobStore], R], root: Path, folder: str, job: J) -> _Entry:
    blobs = BlobStore(root, folder)
    result = msgpack.encode(step(job, blobs))
    return _Entry(result, [blob.digest for blob in blobs.added])
