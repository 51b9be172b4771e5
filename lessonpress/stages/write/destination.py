"""Refuses any output folder whose replacement could lose or leak something."""

import os
from pathlib import Path

from lessonpress.cache.blobs import CACHE
from lessonpress.model.outputs import Edition
from lessonpress.model.paths import COMPUTE
from lessonpress.model.problems import Failed, Problem, listed
from lessonpress.model.sources import LITTER
from lessonpress.stages.write.backup import SET_ASIDE
from lessonpress.stages.write.folders import Folder, read_record
from lessonpress.stages.write.marker import MARKER, authors_files, heading, read_marker

_AUTHORS = ("content", COMPUTE, "templates", "build", CACHE, SET_ASIDE, ".git")


def destination(root: Path, out: Path | None, edition: Edition) -> Path:
    asked = out or root / ("site-instructor" if edition == "instructor" else "site")
    folder, root = asked.resolve(), root.resolve()
    if cause := _refusal_reason(folder, root, edition, is_default=out is None):
        name = folder.relative_to(root).as_posix() if root in folder.parents else str(asked)
        hint = "nothing was changed; choose a new or empty folder with --out, or move this one away"
        raise Failed(Problem(name, 1, f"cannot publish here: {cause}", hint))
    return folder


def _refusal_reason(folder: Path, root: Path, edition: Edition, is_default: bool) -> str:
    if _within(root, folder) or any(_within(folder, root / n) for n in _AUTHORS):
        return "it holds the project's own files"
    if edition == "instructor" and _within(folder, (root / "site").resolve()):
        return "the instructor's edition shows paid text, and site/ is what gets deployed"
    if not folder.exists():
        return ""
    if not folder.is_dir() or os.path.ismount(folder):
        return "it is a file or a mount point, which cannot be replaced by a folder"
    names = {path.name for path in folder.iterdir()}.difference(LITTER)
    if ".git" in names:
        return "it is a git checkout, and each build replaces the whole folder"
    if edition == "instructor" and read_marker(folder)[:1] == [heading("public")]:
        return "it holds the public site, and the instructor's edition shows paid text"
    # In our own site/, stray files are set aside when it is written; elsewhere they stop us.
    if names and not (is_default and MARKER in names):
        added, _ = authors_files(Folder(folder, read_record(root / CACHE / edition)))
        if added:
            return f"it has files in it that Lessonpress did not make: {listed(added, 5)}"
    return ""


def _within(inner: Path, outer: Path) -> bool:
    """Whatever the case: on macOS, SITE/ is site/."""
    return Path(str(inner).casefold()).is_relative_to(str(outer).casefold())
