"""Lets one build at a time use a cache folder."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait for the lock. The system releases it when its holder dies."""
    if sys.platform == "win32":
        from filelock import FileLock

        with FileLock(path):
            yield
    else:
        # Importing filelock would take half as long as a whole build with nothing to do.
        import fcntl

        with path.open("ab") as file:
            fcntl.lockf(file, fcntl.LOCK_EX)
            yield
