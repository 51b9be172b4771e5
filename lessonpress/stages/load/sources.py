"""Reads an author's files."""

from contextlib import suppress
from pathlib import Path

from lessonpress.model import limits
from lessonpress.model.paths import COMPUTE, is_notebook
from lessonpress.model.problems import Failed, Problem
from lessonpress.model.sources import Source
lazy from lessonpress.syntax.cells.notebook import notebook_cells


def read_source(root: Path, path: str, limit: int | None = None) -> Source:
    # One string and no Path: a library has thousands of these to read in every build.
    with open(f"{root}/{path}", "rb", buffering=0) as file:  # noqa: PTH123
        size = file.seek(0, 2)
        if limit and size > limit:
            message = f"this file has {size:,} bytes, and the limit is {limit:,}"
            raise Failed(Problem(path, 1, message, "split it, or move data into a file of its own"))
        file.seek(0)
        return Source(path, file.read())


def source_lines(root: Path, path: str, cell: int = 0) -> list[str]:
    """The lines of a file or cell, to quote. Never a key list's or a secret's: logs get shared."""
    is_source = path.startswith(("content/", f"{COMPUTE}/", "templates/"))
    with suppress(Failed, OSError, ValueError, IndexError):
        if is_source and (root / path).is_file():
            limit = limits.NOTEBOOK_BYTES if cell else limits.LESSON_BYTES
            source = read_source(root, path, limit)
            if cell and is_notebook(path):
                return notebook_cells(path, source.data)[cell - 1].text.split("\n")
            return source.text().split("\n")
    return []
