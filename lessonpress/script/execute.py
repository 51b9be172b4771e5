"""Runs a script or a notebook as this process's `__main__`, and gathers what it leaves."""

import builtins
import inspect
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from msgspec.structs import replace

from lessonpress.cache.blobs import Shelf
from lessonpress.problems import Failed
from lessonpress.results import Cell, Results, Script
from lessonpress.script import session
from lessonpress.script.jupyter import act_like_jupyter
from lessonpress.script.outputs import Outputs
from lessonpress.script.places import Places, summary
from lessonpress.script.printed import catching
from lessonpress.script.program import HOOKS, Piece, compile_notebook, compile_script


def execute(script: Script, root: Path, shelf: Shelf) -> Results:
    """Run `script` here. It takes the process over, so a process runs one script only."""
    file = root / script.path
    is_notebook = file.suffix.lower() == ".ipynb"
    program = (compile_notebook if is_notebook else compile_script)(script.path, file)
    namespace = _become_main(file, is_notebook)
    with catching(shelf.root / shelf.folder) as printed:
        showable = {
            index
            for index, (_, top) in enumerate(program.cells)
            if (is_notebook or top.label) and not top.hidden
        }
        places = Places(root, script.path)
        outputs = Outputs(printed, shelf, places, showable)
        build = session.running = session.Session(shelf, places, outputs)
        vars(builtins)[HOOKS] = outputs
        if is_notebook:
            outputs.keep_results_in(namespace)
        try:
            act_like_jupyter(outputs, namespace if is_notebook else {})
            try:
                for piece in program.pieces:
                    _run(piece, namespace)
            except SystemExit as stop:
                if stop.code not in (None, 0):
                    raise
            outputs.finish_cell()
        except (Exception, SystemExit) as error:
            problem = places.problem(error)
            detail = f"{problem.detail}{outputs.last_words()}".strip()
            raise Failed(replace(problem, detail=detail)) from None
    cells = tuple(
        Cell(
            n + 1,
            top.code,
            top.label,
            top.caption,
            top.hidden,
            outputs.of_cell(n),
            cell.line + top.lines["caption"],
            outputs.draws.by_cell.get(n, ()),
        )
        for n, (cell, top) in enumerate(program.cells)
    )
    return Results(build.records, build.figures, cells, program.layout)


def _become_main(file: Path, is_notebook: bool) -> dict[str, Any]:
    main = ModuleType("__main__")
    vars(main)["__builtins__"] = builtins
    if not is_notebook:
        main.__file__ = str(file)
        main.__loader__ = SourceFileLoader("__main__", str(file))
    # A spawned worker sends back instances of the script's classes under the second name.
    sys.modules["__main__"] = sys.modules["__mp_main__"] = main
    sys.argv = [str(file)]
    return vars(main)


def _run(piece: Piece, namespace: dict[str, Any]) -> None:
    try:
        result = eval(piece.code, namespace)
        if piece.code.co_flags & inspect.CO_COROUTINE:
            import asyncio

            asyncio.run(result)
    except Exception as error:
        if not piece.may_fail:
            raise
        print(summary(error))
