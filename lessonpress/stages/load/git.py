"""Asks git about the author's repository."""

import os
import subprocess
from pathlib import Path


def git(folder: Path, *arguments: str) -> str | None:
    """Git's output. None if it fails, as it does outside a repository, or is not installed."""
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True)
    except FileNotFoundError, subprocess.CalledProcessError:
        return None
    return os.fsdecode(done.stdout).rstrip("\r\n")
