"""Large things travel between stages as files named by their content."""

import os
import sys
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from threading import get_ident

from msgspec import Struct, msgpack

CACHE = ".lessonpress"


class Blob(Struct, frozen=True, array_like=True):
    path: str  # from the project root, so that a copied project keeps its cache
    digest: str


class Damaged(Exception):
    """A file does not hold what it did; the build starts again without the cache."""


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


def replace_file(path: Path, data: bytes) -> None:
    """Write so that a reader sees the old bytes or the new ones, never a part."""
    scratch = path.with_name(f"{path.name}.{os.getpid()}-{get_ident()}.tmp")
    scratch.write_bytes(data)
    if sys.platform == "win32":  # which refuses while another process is reading the old file
        for _ in range(50):
            with suppress(PermissionError):
                scratch.replace(path)
                return
            time.sleep(0.02)
    scratch.replace(path)


class BlobStore:
    """Reads any blob of a project, and puts new ones in one existing folder."""

    def __init__(self, root: Path, folder: str) -> None:
        self.root, self.folder = root, folder
        self.added: list[Blob] = []

    def put(self, data: bytes) -> Blob:
        name = digest(data)
        blob = Blob(f"{self.folder}/{name}", name)
        replace_file(self.root / blob.path, data)
        self.added.append(blob)
        return blob

    def get(self, blob: Blob) -> bytes:
        try:
            data = (self.root / blob.path).read_bytes()
        except OSError as error:
            raise Damaged(blob.path) from error
        if digest(data) != blob.digest:
            raise Damaged(blob.path)
        return data

    def store(self, value: object) -> Blob:
        return self.put(msgpack.encode(value))

    def fetch[T](self, blob: Blob, kind: type[T]) -> T:
        return msgpack.decode(self.get(blob), type=kind)
