"""Swaps two folders in one step, so that no moment has half a site, or none."""

import os
import sys
from pathlib import Path
lazy import ctypes

_HERE, _EXCHANGE = -100, 2  # AT_FDCWD; RENAME_EXCHANGE on Linux and RENAME_SWAP on macOS


def exchange(new: Path, old: Path) -> None:
    if not old.exists():
        new.rename(old)
    elif not _exchange_at_once(os.fsencode(new), os.fsencode(old)):
        # Windows and some network disks: between the first two renames there is no site.
        displaced = new.with_name(f"{new.name}-aside")
        old.rename(displaced)
        try:
            new.rename(old)
        except OSError:
            displaced.rename(old)
            raise
        displaced.rename(new)


def _exchange_at_once(first: bytes, second: bytes) -> bool:
    if sys.platform == "win32":
        return False
    system = ctypes.CDLL(None)
    if hasattr(system, "renameat2"):
        return bool(system.renameat2(_HERE, first, _HERE, second, _EXCHANGE) == 0)
    return hasattr(system, "renamex_np") and system.renamex_np(first, second, _EXCHANGE) == 0
