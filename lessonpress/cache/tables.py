"""Small cache files that are read whole, and count as absent when damaged."""

from pathlib import Path

from msgspec import DecodeError, msgpack

from lessonpress.cache.blobs import digest, replace_file

_CHECK = len(digest(b""))


def read_table[T](path: Path, kind: type[T]) -> T | None:
    try:
        data = path.read_bytes()
        body = data[_CHECK:]
        return msgpack.decode(body, type=kind) if data[:_CHECK] == digest(body).encode() else None
    except OSError, DecodeError:
        return None


def write_table(path: Path, value: object) -> None:
    body = msgpack.encode(value)
    replace_file(path, digest(body).encode() + body)
