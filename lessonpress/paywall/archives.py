"""Looks inside compressed files, since an .xlsx of sales is a zip file."""

import re
import tarfile
import zipfile
from binascii import a2b_base64
from collections.abc import Iterator
from importlib import import_module
from io import BytesIO

_LARGEST = 50_000_000  # bytes read of each file inside
_DEEPEST = 5  # archives inside each other; one can hold itself
_COMPRESSED = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma", b"(\xb5/\xfd": "zstd"}
_EMBEDDED = rb"UEsDB[0-9A-Za-z+/]{100,}=*"  # a zip file in base64, as a notebook carries its data


def split_embedded(data: bytes) -> tuple[bytes, list[bytes]]:
    """The data without its base64 zip files, and those files decoded."""
    embedded = (found.rstrip(b"=") for found in re.findall(_EMBEDDED, data))
    # Surplus padding is ignored, and a lone last symbol holds no byte.
    archives = [a2b_base64(text[: len(text) - (len(text) % 4 == 1)] + b"==") for text in embedded]
    return re.sub(_EMBEDDED, b".", data), archives


def unpacked(data: bytes, depth: int = 0) -> Iterator[bytes]:
    """The names and files in an archive. Any other file, or a broken archive, is yielded whole."""
    is_open = False
    try:
        for inner in _inside(data) if depth < _DEEPEST else ():
            is_open = True
            yield from unpacked(inner, depth + 1)
    except Exception:  # each format has errors of its own, and some Pythons lack a compressor
        is_open = False
    if not is_open:
        yield data


def _inside(data: bytes) -> Iterator[bytes]:
    file = BytesIO(data)
    if data.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(file)
        yield "\n".join(archive.namelist()).encode()
        yield from (archive.open(entry).read(_LARGEST) for entry in archive.infolist())
    elif data[257:262] == b"ustar":
        with tarfile.open(fileobj=file) as tar:
            yield "\n".join(tar.getnames()).encode(errors="replace")
            files = (tar.extractfile(entry) for entry in tar if entry.isfile())
            yield from (inner.read(_LARGEST) for inner in files if inner)
    for start, module in _COMPRESSED.items():
        if data.startswith(start):
            yield import_module(f"compression.{module}").open(file).read(_LARGEST)
