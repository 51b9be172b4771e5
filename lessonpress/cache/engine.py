"""Identifies this engine and its libraries, so that an upgrade rebuilds every page."""

import os
import sys
from functools import cache

from lessonpress.cache.blobs import digest


@cache
def engine_stamp() -> bytes:
    # Plain `os` calls: this runs in every build, and pathlib would triple its cost.
    package = os.path.dirname(os.path.dirname(__file__))  # noqa: PTH120
    parts = [sys.version]
    folders = [package]
    for folder in folders:
        for entry in os.scandir(folder):
            if not entry.is_dir():
                stat = entry.stat()
                parts.append(f"{entry.path} {stat.st_size} {stat.st_mtime_ns}")
            elif entry.name != "__pycache__":
                folders.append(entry.path)
    for folder in filter(os.path.isdir, sys.path):
        parts += [entry.name for entry in os.scandir(folder) if entry.name.endswith("-info")]
    return digest("\n".join(sorted(set(parts))).encode(errors="replace")).encode()
