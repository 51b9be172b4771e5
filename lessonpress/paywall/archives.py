"""Looks inside compressed files, since a spreadsheet of sales is one."""

import re
from collections.abc import Iterator

_LARGEST = 50_000_000  # bytes read of each file inside
_CARRIED = rb"UEsDB[0-9A-Za-z+/]{100,}=*"  # a zip file in base64, as a notebook carries its data


def split_carried(data: bytes) -> tuple[bytes, list[bytes]]:
    """The file without the archives that are written into it, and those."""
    from binascii import a2b_base64

    carried = (found.rstrip(b"=") for found in re.findall(_CARRIED, data))
    # Surplus padding is ignored, and a lone last symbol holds no byte.
    archives = [a2b_base64(text[: len(text) - (len(text) % 4 == 1)] + b"==") for text in carried]
    return re.sub(_CARRIED, b".", data), archives


def unpacked(data: bytes) -> Iterator[bytes]:
    """What a zip or gzip file holds. Any other file, or one that does not open, is itself."""
    if not data.startswith((b"PK\x03\x04", b"\x1f\x8b")):
        yield data
        return
    import gzip
    import zlib
    from io import BytesIO
    from zipfile import BadZipFile, ZipFile

    try:
        if data.startswith(b"PK"):
            archive = ZipFile(BytesIO(data))
            yield from (archive.open(entry).read(_LARGEST) for entry in archive.infolist())
        else:
            yield gzip.GzipFile(fileobj=BytesIO(data)).read(_LARGEST)
    except (BadZipFile, OSError, EOFError, RuntimeError, ValueError, zlib.error):
        yield data
