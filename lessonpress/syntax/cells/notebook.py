"""The cells of an `.ipynb` file, without what Jupyter stored beside them."""

import json
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace
lazy import nbformat

from lessonpress.model.paths import COMPUTE
from lessonpress.model.problems import Failed, Problem
from lessonpress.syntax.cells.tags import metadata_tags, private_keys
from lessonpress.syntax.conflicts import refuse_conflicts
from lessonpress.syntax.privacy import ineffective_in_prose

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
        notebook = msgspec.convert(whole := json.loads(text), _Notebook)
        msgspec.json.encode(notebook)  # JSON can spell half a character, which no page can hold
    except json.JSONDecodeError as error:
        refuse_conflicts(path, text)
        raise Failed(_not_json(path, error)) from None
    except (msgspec.ValidationError, ValueError, RecursionError) as error:
        raise Failed(_misshapen(path, str(error))) from None
    kernel = notebook.metadata and notebook.metadata.kernelspec
    if kernel and not kernel.language.lower().startswith(("python", "ipython")):
        message = f"this notebook is written in {kernel.language}"
        raise Failed(Problem(path, 1, message, "only Python notebooks can be run"))
    cells = _upgraded(path, text) if notebook.nbformat < 4 else notebook.cells
    if cells is None:
        raise Failed(_misshapen(path, "it has no list of cells"))
    metadata = whole.get("metadata") or {}
    if problems := list(_ineffective_marks(path, metadata, cells)):
        raise Failed(*problems)
    if metadata.get("hide_input") is True:  # Jupyter's "Hide input all"
        return [replace(cell, metadata=cell.metadata | {"hide_input": True}) for cell in cells]
    return cells


def _ineffective_marks(
    path: str, metadata: dict[str, Any], cells: list[NotebookCell]
) -> Iterator[Problem]:
    """Privacy marks that have no effect: in a notebook's metadata, or in a script's Markdown."""
    for key in private_keys(metadata):
        message = f'"{key}" protects nothing in a notebook\'s metadata'
        hint = 'remove it, and write "access: pro" or "draft: true" in the lesson\'s front matter'
        yield Problem(path, 1, message, hint)
    if PurePath(path).parts[-3:-2] == (COMPUTE,):
        for number, cell in enumerate(cells, 1):
            if cell.cell_type != "code":
                for index, message, hint in ineffective_in_prose(cell.text):
                    yield Problem(path, index + 1, message, hint, cell=number)


def _not_json(path: str, error: json.JSONDecodeError) -> Problem:
    if not error.doc.strip():
        return Problem(path, 1, "this notebook is an empty file", RESAVE)
    message = f"this notebook is damaged at column {error.colno}: {error.msg}"
    return Problem(path, error.lineno, message, RESAVE)


def _misshapen(path: str, cause: str) -> Problem:
    number = cause.partition("$.cells[")[2].partition("]")[0]
    cell = int(number) + 1 if number else 0
    return Problem(path, 1, f"this notebook is damaged: {cause}", RESAVE, cell=cell)


def _upgraded(path: str, text: str) -> list[NotebookCell]:
    # Only old formats need nbformat, whose import costs more than a whole small build.
    try:
        cells = nbformat.reads(text, as_version=4).cells  # type: ignore[no-untyped-call]
        return msgspec.convert(cells, list[NotebookCell])
    except Exception as error:
        raise Failed(_misshapen(path, str(error))) from None
