"""The cells of an `.ipynb` file, without what Jupyter stored beside them."""

import json
from typing import Any, Literal

import msgspec
from msgspec import Struct

from lessonpress.cells.tags import metadata_tags
from lessonpress.problems import Failed, Problem

Lines = str | list[str]

RESAVE = "open it in Jupyter and save it again, or restore it from version control"


class NotebookCell(Struct, frozen=True):
    cell_type: Literal["code", "markdown", "raw"]
    source: Lines
    metadata: dict[str, Any] = {}
    attachments: dict[str, dict[str, Lines]] | None = None

    @property
    def text(self) -> str:
        return "".join(self.source).replace("\r\n", "\n").replace("\r", "\n")

    @property
    def tags(self) -> tuple[str, ...]:
        return metadata_tags(self.metadata, is_code=self.cell_type == "code")


class _Kernel(Struct):
    language: str = "python"


class _About(Struct):
    kernelspec: _Kernel | None = None


class _Notebook(Struct):
    nbformat: int
    cells: list[NotebookCell] | None = None
    metadata: _About | None = None


def notebook_cells(path: str, data: bytes) -> list[NotebookCell]:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Failed(Problem(path, line, "this notebook is not UTF-8 text", RESAVE)) from None
    try:
        notebook = msgspec.convert(json.loads(text), _Notebook)
        msgspec.json.encode(notebook)  # JSON can spell half a character, which no page can hold
    except json.JSONDecodeError as error:
        raise Failed(_not_json(path, error)) from None
    except (msgspec.ValidationError, ValueError, RecursionError) as error:
        raise Failed(_misshapen(path, str(error))) from None
    kernel = notebook.metadata and notebook.metadata.kernelspec
    if kernel and not kernel.language.lower().startswith(("python", "ipython")):
        message = f"this notebook is written in {kernel.language}"
        raise Failed(Problem(path, 1, message, "only Python notebooks can be run"))
    if notebook.nbformat < 4:
        return _upgraded(path, text)
    if notebook.cells is None:
        raise Failed(_misshapen(path, "it has no list of cells"))
    return notebook.cells


def _not_json(path: str, error: json.JSONDecodeError) -> Problem:
    if not error.doc.strip():
        return Problem(path, 1, "this notebook is an empty file", RESAVE)
    if error.doc.startswith("<<<<<<<", error.pos):
        message = "this notebook holds an unfinished merge"
        return Problem(path, error.lineno, message, "resolve the conflict that starts here")
    message = f"this notebook is damaged at column {error.colno}: {error.msg}"
    return Problem(path, error.lineno, message, RESAVE)


def _misshapen(path: str, cause: str) -> Problem:
    number = cause.partition("$.cells[")[2].partition("]")[0]
    cell = int(number) + 1 if number else 0
    return Problem(path, 1, f"this notebook is damaged: {cause}", RESAVE, cell=cell)


def _upgraded(path: str, text: str) -> list[NotebookCell]:
    # Only old formats need nbformat, whose import costs more than a whole small build.
    import nbformat

    try:
        cells = nbformat.reads(text, as_version=4).cells  # type: ignore[no-untyped-call]
        return msgspec.convert(cells, list[NotebookCell])
    except Exception as error:
        raise Failed(_misshapen(path, str(error))) from None
