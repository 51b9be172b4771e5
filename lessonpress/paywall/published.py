"""Reads the key ids in a published slots file. `publish.py` has the byte layout."""

import struct
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from msgspec import Struct


class Published(Struct, frozen=True):
    site: bytes
    live: set[str]  # ids
    revoked: set[str]


def read_published(path: Path) -> Published | None:
    """None for a damaged file, which opens for nobody."""
    data = path.read_bytes()
    body = data[4:-32]
    if sha256(body).digest() != data[-32:]:
        return None
    site, _, live, _ = struct.unpack_from(">16s8sII", body)
    lengths = 33 + body[32]
    start = lengths + 1 + body[lengths]
    end = start + 76 * live

    def ids(first: int, last: int, step: int) -> Iterator[str]:
        return (body[at : at + 16].hex() for at in range(first, last, step))

    return Published(site, set(ids(start, end, 76)), set(ids(end, len(body), 16)))
