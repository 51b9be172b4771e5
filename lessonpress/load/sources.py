"""An author's file, read once."""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from lessonpress import limits
from lessonpress.problems import Failed, Problem
lazy from lessonpress.cells.notebook import notebook_cells

LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")  # what merely opening a folder leaves


class Source(Struct, frozen=True, gc=False):
    path: str  # from the project root
    data: bytes

    def text(self) -> str:
        try:
            text = self.data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = self.data.count(b"\n", 0, error.start) + 1
            hint = 'save it again with the encoding "UTF-8"'
            raise Failed(Problem(self.path, line, "this file is not UTF-8 text", hint)) from None
        return text.replace("\r\n", "\n").replace("\r", "\n")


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
    is_source = path.startswith(("content/", "lessons_compute/", "templates/"))
    with suppress(Failed, OSError, ValueError, IndexError):
        if is_source and (root / path).is_file():
            limit = limits.NOTEBOOK_BYTES if cell else limits.LESSON_BYTES
            source = read_source(root, path, limit)
            if cell and path.lower().endswith(".ipynb"):
                return notebook_cells(path, source.data)[cell - 1].text.split("\n")
            return source.text().split("\n")
    return []


def is_litter(name: str) -> bool:
    """What editors and file managers leave beside an author's files."""
    return (
        name.startswith((".", "~", "#"))
        or name.endswith(("~", ".swp", ".tmp", ".bak", ".orig"))
        or name in ("__pycache__", "__MACOSX", *LITTER)
    )
