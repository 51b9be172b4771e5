"""Asks Git which files it tracks: a checkout has those, so they are data whoever made them."""

import os
import subprocess
from collections.abc import Collection
from functools import cache
from pathlib import Path


def committed(root: Path, names: Collection[str]) -> set[str]:
    """Where Git cannot say, any file may be."""

    @cache
    def repository(folder: Path) -> Path | None:
        return next((one for one in (folder, *folder.parents) if (one / ".git").exists()), None)

    tracked, found = cache(_tracked), set()
    for name in names:
        if top := repository((root / name).parent):
            listed = tracked(top)
            if listed is None or (root / name).relative_to(top).as_posix() in listed:
                found.add(name)
    return found


def _tracked(top: Path) -> set[str] | None:
    try:
        done = subprocess.run(["git", "ls-files", "-z"], cwd=top, capture_output=True, check=True)
    except OSError, subprocess.CalledProcessError:
        return None
    return set(os.fsdecode(done.stdout).split("\0"))
