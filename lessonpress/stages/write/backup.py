"""Keeps the author's files that a new site would replace."""

import shutil
from collections.abc import Sequence
from pathlib import Path

SET_ASIDE = "set-aside"  # beside content/: the cache may be deleted, and these cannot be made again


def set_aside(paths: Sequence[str], site: Path, root: Path) -> str:
    """Copies them to a new numbered folder, unless one has them all already. Returns its name."""
    number = 1
    while (folder := root / SET_ASIDE / str(number)).exists():
        if all(_is_copy(folder / path, site / path) for path in paths):
            return f"{SET_ASIDE}/{number}"
        number += 1
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(site / path, folder / path, follow_symlinks=False)
    return f"{SET_ASIDE}/{number}"


def _is_copy(copy: Path, file: Path) -> bool:
    if copy.is_symlink() or file.is_symlink():
        return copy.is_symlink() and file.is_symlink() and copy.readlink() == file.readlink()
    return copy.is_file() and copy.read_bytes() == file.read_bytes()
