"""Asks git about the author's repository."""

import os
import subprocess
from pathlib import Path


def git(folder: Path, *arguments: str) -> str:
    """Git's answer; nothing outside a repository, or when git is not installed."""
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=False)
    except FileNotFoundError:
        return ""
    return os.fsdecode(done.stdout).rstrip("\r\n") if done.returncode == 0 else ""
