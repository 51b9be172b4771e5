"""Refuses any output folder whose replacement could lose or leak something."""

import os
from pathlib import Path

from lessonpress.cache.blobs import CACHE
from lessonpress.outputs import Edition
from lessonpress.problems import Failed, Problem
from lessonpress.write.folders import Folder, written_files

MARKER = ".lessonpress-site"
_AUTHORS = ("content", "lessons_compute", "templates", "build", CACHE, ".git")
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def marker_text(edition: Edition) -> bytes:
    return f"Lessonpress made this folder ({edition}). Each build replaces all of it.\n".encode()


def destination(root: Path, out: Path | None, edition: Edition) -> Path:
    asked = out or root / ("site-instructor" if edition == "instructor" else "site")
    folder, root = asked.resolve(), root.resolve()
    if cause := _objection(folder, root, edition):
        name = folder.relative_to(root).as_posix() if root in folder.parents else str(asked)
        hint = "nothing was changed; choose a new or empty folder with --out, or move this one away"
        raise Failed(Problem(name, 1, f"cannot publish here: {cause}", hint))
    return folder


def _objection(folder: Path, root: Path, edition: Edition) -> str:
    if root.is_relative_to(folder) or any(folder.is_relative_to(root / n) for n in _AUTHORS):
        return "it holds the project's own files"
    if edition == "instructor" and folder.is_relative_to((root / "site").resolve()):
        return "the instructor's edition shows paid text, and site/ is what gets deployed"
    if not folder.exists():
        return ""
    if not folder.is_dir() or os.path.ismount(folder):
        return "it is a file or a mount point, which cannot be replaced by a folder"
    names = {path.name for path in folder.iterdir()} - _LITTER
    if names and MARKER not in names and not _all_ours(folder, root, edition):
        return "it has files in it that Lessonpress did not make"
    if ".git" in names:
        return "it is a git checkout, and each build replaces the whole folder"
    was_public = MARKER in names and (folder / MARKER).read_bytes() == marker_text("public")
    if edition == "instructor" and was_public:
        return "it holds the public site, and the instructor's edition shows paid text"
    return ""


def _all_ours(folder: Path, root: Path, edition: Edition) -> bool:
    """The marker may have been deleted by hand; then the cache can still vouch for each file."""
    files = Folder(folder, written_files(root / CACHE / edition)).files
    return all(digest for _, digest in files.values())
