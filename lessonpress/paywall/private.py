"""Keeping key files and the secret out of git and out of the site."""

import os
import re
from pathlib import Path

from lessonpress.cache.blobs import CACHE
from lessonpress.model.paths import COMPUTE
from lessonpress.model.problems import Failed, Problem
from lessonpress.paywall.files import LEDGER, SECRET, append_lines
from lessonpress.stages.load.git import git
from lessonpress.stages.write.marker import MARKER

# What is in these can be published, or is deleted by a build.
_UNSAFE = {"content", COMPUTE, "templates", "site", "site-instructor", CACHE}


def prepare_git(root: Path) -> None:
    """Ignore the secret, and let two branches that both add lines merge by keeping them all."""
    _ensure(root / ".gitignore", f"{SECRET}*")
    _exclude_on_every_branch(root, f"{SECRET}*")
    _ensure(root / ".gitattributes", f"/{LEDGER} merge=union", "/.gitignore merge=union")


def check_place(root: Path, path: Path, shown: str) -> None:
    """Refuse a key file that is, or would be, somewhere unsafe."""
    root, hint = root.resolve(), "keep the file beside content/, as keys.txt"
    if any((folder / MARKER).exists() for folder in path.resolve().parents):
        raise Failed(Problem(shown, 1, "keys cannot be kept in a published site", hint))
    # Both as it is written and as its links lead, since content/ itself may be a link.
    for place in (Path(os.path.abspath(path)), path.resolve()):  # noqa: PTH100
        if not place.is_relative_to(root) or place == root:
            continue
        top = place.relative_to(root).parts[0]
        if top.lower() in _UNSAFE:
            message = f"keys cannot be kept in {top}/, where they could be published or deleted"
            raise Failed(Problem(shown, 1, message, hint))
        if top.lower() in (LEDGER, SECRET, ".gitignore", ".gitattributes"):
            raise Failed(Problem(shown, 1, "a key file cannot have this name", "try keys.txt"))


def ignore(root: Path, path: Path) -> None:
    path, root = path.resolve(), root.resolve()
    if path.is_relative_to(root):
        _ensure(root / ".gitignore", _pattern(path.relative_to(root)))
    if top := git(path.parent, "rev-parse", "--show-toplevel"):
        repository = Path(top).resolve()
        if path.is_relative_to(repository):
            _exclude_on_every_branch(path.parent, _pattern(path.relative_to(repository)))


def is_committed(path: Path) -> bool:
    return bool(git(path.parent, "--literal-pathspecs", "ls-files", "--", path.name))


def _exclude_on_every_branch(folder: Path, pattern: str) -> None:
    """A line in .gitignore belongs to one branch, but the file stays when the branch changes."""
    if exclude := git(folder, "rev-parse", "--git-path", "info/exclude"):
        (folder / exclude).parent.mkdir(exist_ok=True)
        _ensure(folder / exclude, pattern)


def _pattern(relative: Path) -> str:
    return "/" + re.sub(r"([\\*?\[\]]| $)", r"\\\1", relative.as_posix())


def _ensure(path: Path, *lines: str) -> None:
    present = path.read_bytes().splitlines() if path.exists() else []
    if missing := [line for line in lines if line.encode() not in present]:
        append_lines(path, missing)
