"""Runs a download's cells in a folder that holds only its files, and compares with the page."""

import ast
import re
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from tokenize import detect_encoding

from msgspec import Struct, json

from lessonpress.cache.blobs import BlobStore
from lessonpress.model.paths import COMPUTE, is_notebook
from lessonpress.model.problems import Problem
from lessonpress.model.results import Results
from lessonpress.runtime.watch.stamps import FOLDER
from lessonpress.stages.compute import Runner
from lessonpress.stages.compute.fingerprints import fingerprints
from lessonpress.stages.downloads.cells import ScriptCell
from lessonpress.stages.downloads.jobs import CodeJob, Requirements
from lessonpress.stages.downloads.requirements import FIGURE_SETTINGS
from lessonpress.syntax.cells.notebook import NotebookCell, notebook_cells
from lessonpress.syntax.python.parsing import decode, first_line, parse

# Libraries' download caches, which a reader's machine will fill in the same way.
_LIBRARY_FOLDER = re.compile(r"(?i)[/\\](\.[^/\\]+|caches?|AppData|[\w-]+[_-]data(sets)?)[/\\]")


class Difference(Struct, frozen=True):
    cell: int
    place: str
    name: str  # of the result; empty if the code failed
    error: str = ""


class Trial(Struct, frozen=True):
    differences: list[Difference]
    outside: list[Problem]  # files that the code found only because it ran on the author's machine


def try_download(
    job: CodeJob,
    cells: list[ScriptCell],
    absent: Collection[int],
    required: Requirements,
    page: Results,
    blobs: BlobStore,
) -> Trial:
    print(f"Running {job.script.path}: to try its notebook download", file=sys.stderr, flush=True)
    script = job.script
    with TemporaryDirectory(prefix="lessonpress-", ignore_cleanup_errors=True) as scratch:
        root = Path(scratch) / blobs.root.name
        _write_files(root, job, required, blobs)
        (root / script.path).write_bytes(
            _without(absent, cells, script.path, blobs.get(job.source))
        )
        with Runner(root, 1, _Silent(), job.time_limit) as runner:
            run = runner.run([script])[script.path]
        results = BlobStore(root, "").fetch(run.results, Results) if run.results else None
    kept = [cell for cell in cells if cell.number not in absent]
    outside = [found for path in run.outside if (found := _outside(path, kept, script.path))]
    if results:
        return Trial(list(_differences(page, results, cells, absent, script.path)), outside)
    failure = run.problems[0]
    is_own = failure.path == script.path
    cell = _cell_at(failure.line, failure.cell, cells) if is_own else len(cells)
    return Trial([Difference(cell, failure.place, "", failure.message)], outside)


def _write_files(root: Path, job: CodeJob, required: Requirements, blobs: BlobStore) -> None:
    """Create the files and folders that the download's set-up cell would."""
    settings = (file for file in job.reads if file.path == FIGURE_SETTINGS)
    for file in (job.source, *settings, *required.files, *required.listed):
        (root / file.path).parent.mkdir(parents=True, exist_ok=True)
        if file.digest == FOLDER:
            (root / file.path).mkdir(exist_ok=True)
        else:
            (root / file.path).write_bytes(blobs.get(file))
    beside = (f"{job.script.folder}/{folder}" for folder in required.folders)
    for folder in (*required.named_folders, *beside):
        with suppress(OSError):
            (root / folder).mkdir(parents=True, exist_ok=True)


def _without(absent: Collection[int], cells: list[ScriptCell], path: str, data: bytes) -> bytes:
    """The script with those cells emptied, and all else where it was."""
    if is_notebook(path):
        notebook = notebook_cells(path, data)
        for number in absent:
            notebook[cells[number - 1].place - 1] = NotebookCell("code", "")
        return json.encode({"cells": notebook, "nbformat": 4})
    text = decode(path, data)
    lines, statements = text.split("\n"), parse(text, path).body
    for statement in statements:
        first, last = first_line(statement), statement.end_lineno or 0
        cell = _cell_at(first, 0, cells)
        if isinstance(statement, ast.If | ast.With) and _cell_at(last, 0, cells) != cell:
            statements += statement.body
        elif cell in absent:
            indent = lines[first - 1].removesuffix(lines[first - 1].lstrip())
            lines[first - 1 : last] = [f"{indent}pass", *[""] * (last - first)]
    return "\n".join(lines).encode(detect_encoding(BytesIO(data).readline)[0])


def _differences(
    page: Results, trial: Results, cells: list[ScriptCell], absent: Collection[int], path: str
) -> Iterator[Difference]:
    theirs = fingerprints(trial)
    for name, ours in fingerprints(page).items():
        if ours.cell not in absent and (name not in theirs or theirs[name].content != ours.content):
            cell = cells[ours.cell - 1]
            start = Problem(path, cell.written.line, "", cell=cell.place)
            yield Difference(ours.cell, ours.place or start.place, name)


def _cell_at(line: int, place: int, cells: list[ScriptCell]) -> int:
    holding = (cell for cell in cells if cell.place == place and cell.written.line <= line)
    return max((cell.number for cell in holding), default=len(cells))


def _outside(file: str, cells: list[ScriptCell], path: str) -> Problem | None:
    name = Path(file).name
    message = f'the notebook download needs "{file}", which is outside the folder that readers get'
    hint = f'keep it in {COMPUTE}/ and use a relative path, or set "download: false"'
    for cell in cells:
        for line, text in enumerate(cell.written.source.split("\n"), cell.written.line):
            if name in text:
                return Problem(path, line, message, hint, cell=cell.place)
    return None if _LIBRARY_FOLDER.search(file) else Problem(path, 1, message, hint)


class _Silent:
    """Drops the trial's progress and warnings, which the page's own run has reported."""

    def queued(self, path: str) -> None: ...
    def started(self, path: str, reason: str) -> None: ...
    def said(self, path: str, text: str) -> None: ...
    def finished(self, path: str, seconds: float, outcome: str) -> None: ...
