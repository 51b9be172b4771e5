"""Runs a script or a notebook as this process's `__main__`, and collects its results."""

import builtins
import inspect
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any
lazy import asyncio

from msgspec.structs import replace

from lessonpress.cache.blobs import BlobStore
from lessonpress.model.paths import is_notebook
from lessonpress.model.problems import Failed
from lessonpress.model.results import Cell, Results, Script
from lessonpress.runtime import session
from lessonpress.runtime.jupyter import act_like_jupyter
from lessonpress.runtime.outputs import Outputs
from lessonpress.runtime.program import (
    MAY_FAIL,
    SHOW,
    START,
    STEP,
    compile_notebook,
    compile_script,
)
from lessonpress.runtime.reporter import Reporter, summary
from lessonpress.runtime.stdout import capture_stdout
from lessonpress.runtime.unseeded import UnseededDraws


def execute(script: Script, root: Path, blobs: BlobStore) -> Results:
    """Run `script` here. It takes the process over, so a process runs one script only."""
    file = root / script.path
    program = (compile_notebook if is_notebook(file) else compile_script)(script.path, file)
    namespace = _become_main(file)
    with capture_stdout(blobs.root / blobs.folder) as stdout:
        reporter = Reporter(root, script.path)
        notebook = namespace if is_notebook(file) else None
        outputs = Outputs(stdout, blobs, reporter, [top for _, top in program.cells], notebook)
        build = session.running = session.Session(blobs, reporter, outputs)
        vars(builtins).update({START: outputs.start_cell, SHOW: outputs.show_value})
        vars(builtins).update({MAY_FAIL: _error_as_output, STEP: UnseededDraws(reporter).check})
        warnings.showwarning = reporter.show_warning
        try:
            act_like_jupyter(outputs, notebook or {})
            try:
                for piece in program.pieces:
                    _run(piece, namespace)
            except SystemExit as stop:
                if stop.code not in (None, 0):
                    raise
            outputs.finish_cell()
        except (Exception, SystemExit) as error:
            for warning in reporter.warnings:  # one of them may explain the failure
                print(warning, file=sys.__stderr__, flush=True)
            problem = reporter.problem(error)
            detail = f"{problem.detail}{outputs.last_printed()}".strip()
            raise Failed(replace(problem, detail=detail)) from None
    cells = tuple(
        Cell(
            n + 1,
            top.shown,
            top.label,
            top.caption,
            top.options,
            () if top.options.no_output else outputs.of_cell(n),
            cell.line + top.lines["caption"],
        )
        for n, (cell, top) in enumerate(program.cells)
    )
    remarks = tuple(reporter.warnings), tuple(reporter.advice)
    return Results(build.records, build.figures, cells, program.layout, build.makers, *remarks)


def _become_main(file: Path) -> dict[str, Any]:
    main = ModuleType("__main__")
    vars(main)["__builtins__"] = builtins
    if not is_notebook(file):
        main.__file__ = str(file)
        vars(main)["__loader__"] = SourceFileLoader("__main__", str(file))
    # A spawned worker sends back instances of the script's classes under the second name.
    sys.modules["__main__"] = sys.modules["__mp_main__"] = main
    sys.argv = [str(file)]
    return vars(main)


def _run(code: CodeType, namespace: dict[str, Any]) -> None:
    result = eval(code, namespace)
    if code.co_flags & inspect.CO_COROUTINE:
        asyncio.run(result)


@contextmanager
def _error_as_output() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        print(summary(error))
