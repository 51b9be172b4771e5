"""Backs up, in a numbered folder of `set-aside/`, files that a build would otherwise destroy."""

import shutil
from collections.abc import Sequence
from pathlib import Path

SET_ASIDE = "set-aside"  # not in the cache, which must stay safe to delete


def set_aside(paths: Sequence[str], site: Path, root: Path) -> str:
    """Copies them to a new numbered folder, unless one has them all already. Returns its name."""
    *taken, free = backup_folders(root)
    for folder in taken:
        if all(_is_copy(root / folder / path, site / path) for path in paths):
            return folder
    for path in paths:
        (root / free / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(site / path, root / free / path, follow_symlinks=False)
    return free


def backup_folders(root: Path) -> list[str]:
    """The numbered folders that exist, and then the first free one."""
    folders = [f"{SET_ASIDE}/1"]
    while (root / folders[-1]).exists():
        folders.append(f"{SET_ASIDE}/{len(folders) + 1}")
    return folders


def _is_copy(copy: Path, file: Path) -> bool:
    if copy.is_symlink() or file.is_symlink():
        return copy.is_symlink() and file.is_symlink() and copy.readlink() == file.readlink()
    return copy.is_file() and copy.read_bytes() == file.read_bytes()
