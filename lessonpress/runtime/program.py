"""Compiles a script or notebook, with calls added where a cell starts and where it ends in a value.

A script is compiled whole, so that it means what it means to Python. A notebook is compiled cell by
cell, as Jupyter does. Either way, all of it is compiled before any of it runs.
"""

import __future__

import ast
import linecache
import re
from bisect import bisect_right
from itertools import groupby
from pathlib import Path
from types import CodeType

from msgspec import Struct

from lessonpress.model.problems import Failed, Problem
from lessonpress.model.results import CellOptions
from lessonpress.syntax.cells.notebook import notebook_cells
from lessonpress.syntax.cells.options import Header
from lessonpress.syntax.cells.source import (
    CodeCell,
    layout,
    numbered_code,
)
from lessonpress.syntax.conflicts import refuse_conflicts
from lessonpress.syntax.privacy import ineffective_in_code
from lessonpress.syntax.python.parsing import decode, first_line, parse, split_script, unreadable

# The added calls go to builtins, so that the script's own namespace holds nothing of ours.
START = "__lessonpress_start__"  # given each cell's index
SHOW = "__lessonpress_show__"  # given a cell's last expression
STEP = "__lessonpress_step__"  # called after each statement at the top level
MAY_FAIL = "__lessonpress_may_fail__"  # the context manager around a cell that may fail
# These return their argument, which should not show as the cell's output.
QUIET = {"record", "record_tree", "xlim", "ylim", "axis", "set_xlim", "set_ylim", "set_zlim"}
FUTURE_FLAGS = __future__.annotations.compiler_flag


class Program(Struct, frozen=True):
    cells: list[tuple[CodeCell, Header]]
    pieces: list[CodeType]
    layout: str = ""


def compile_script(path: str, file: Path) -> Program:
    text = decode(path, file.read_bytes())
    refuse_conflicts(path, text)
    module = parse(text, path)
    headed = _with_headers(path, [(0, cell) for cell in split_script(text, module)])
    # A docstring and `from __future__` lines must stay first.
    keep = int(ast.get_docstring(module) is not None)
    while keep < len(module.body) and _is_future(module.body[keep]):
        keep += 1
    module.body[keep:] = _with_hooks(module.body[keep:], headed, text.split("\n"), path)
    return Program(headed, [_compile(module, str(file), path)])


def compile_notebook(path: str, file: Path) -> Program:
    cells = list(numbered_code(notebook_cells(path, file.read_bytes())))
    headed = _with_headers(path, cells)
    pieces: list[CodeType] = []
    problems: list[Problem] = []
    flags = 0
    for index, (number, cell) in enumerate(cells):
        try:
            refuse_conflicts(path, cell.source, number)
            if not (options := headed[index][1].options).skipped:
                code = _compile_cell(path, number, index, cell, options, flags)
                flags |= code.co_flags & FUTURE_FLAGS
                pieces.append(code)
        except Failed as failure:
            problems += failure.problems
    if problems:
        raise Failed(*problems)
    return Program(headed, pieces, layout(cells))


def _with_headers(path: str, cells: list[tuple[int, CodeCell]]) -> list[tuple[CodeCell, Header]]:
    headed = [(cell, cell.header) for _, cell in cells]
    problems = []
    labels = set()
    for (number, _), (cell, found) in zip(cells, headed, strict=True):
        for index, message, hint in (*found.problems, *ineffective_in_code(cell.source)):
            # A script's tags are on the line above the cell.
            problems.append(Problem(path, max(cell.line + index, 1), message, hint, cell=number))
        if found.label and found.label in labels:
            message = f'an earlier cell is labelled "{found.label}" too'
            line = cell.line + found.lines["label"]
            problems.append(Problem(path, line, message, "give each its own label", cell=number))
        labels.add(found.label)
    if problems:
        raise Failed(*problems)
    return headed


def _compile_cell(
    path: str, number: int, index: int, cell: CodeCell, options: CellOptions, flags: int
) -> CodeType:
    name = f"{path}:cell {number}"
    # With no modification time, the entry is never checked against the disk.
    linecache.cache[name] = (len(cell.source), None, cell.source.splitlines(keepends=True), name)
    try:
        module = parse(cell.source, path, number)
    except Failed as failure:
        if not options.may_fail:
            raise
        message = failure.problems[0].message.partition(": ")[2]
        module = ast.parse(f"raise SyntaxError({message!r})")
    futures = [statement for statement in module.body if _is_future(statement)]
    body = [statement for statement in module.body if not _is_future(statement)]
    if body:
        body[-1] = _shown(body[-1], cell.source.split("\n"))
        body = _as_cell(index, body, options)
    module.body = futures + body
    return _compile(module, name, path, number, flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)


def _compile(module: ast.Module, name: str, path: str, cell: int = 0, flags: int = 0) -> CodeType:
    try:
        code: CodeType = compile(module, name, "exec", flags, dont_inherit=True)
    except (SyntaxError, RecursionError) as error:
        raise Failed(unreadable(error, path, cell)) from None
    return code


def _is_future(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"


def _with_hooks(
    body: list[ast.stmt], cells: list[tuple[CodeCell, Header]], lines: list[str], path: str
) -> list[ast.stmt]:
    def cell_at(line: int) -> int:
        return bisect_right(cells, line, key=lambda headed: headed[0].line) - 1

    hooked: list[ast.stmt] = []
    for index, group in groupby(body, lambda statement: cell_at(first_line(statement))):
        *statements, last = group
        options = cells[index][1].options
        if cell_at(last.end_lineno or 0) != index and isinstance(last, ast.If | ast.With):
            if options.skipped or options.may_fail:
                message = "this cell is skipped or may fail, but later cells are indented under it"
                raise Failed(Problem(path, last.lineno, message, 'put "# %%" above this line'))
            last.body = _with_hooks(last.body, cells, lines, path)
        hooked += _as_cell(index, [*statements, _shown(last, lines)], options)
    return hooked


def _as_cell(index: int, body: list[ast.stmt], options: CellOptions) -> list[ast.stmt]:
    start = _hook(START, body[0], ast.copy_location(ast.Constant(index), body[0]))
    if options.skipped:
        return [start]
    body = _with_steps(body)
    if not options.may_fail:
        return [start, *body]
    guard = ast.withitem(_hook(MAY_FAIL, body[0]).value)
    return [start, ast.copy_location(ast.With([guard], body), body[0])]


def _with_steps(body: list[ast.stmt]) -> list[ast.stmt]:
    stepped: list[ast.stmt] = []
    for statement in body:
        if isinstance(statement, ast.If | ast.With):
            statement.body = _with_steps(statement.body)
        stepped += [statement, _hook(STEP, statement)]
    return stepped


def _shown(statement: ast.stmt, lines: list[str]) -> ast.stmt:
    if not isinstance(statement, ast.Expr):
        return statement
    match statement.value:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), args, keywords):
            if name in QUIET and (args or keywords):
                return statement
    last_line = lines[min(statement.end_lineno or 1, len(lines)) - 1]
    rest = last_line.encode()[statement.end_col_offset :].partition(b"#")[0]
    if re.search(rb"^\s*;|;\s*$", rest):  # as in Jupyter, a semicolon hides the value
        return statement
    return _hook(SHOW, statement, statement.value)


def _hook(name: str, at: ast.stmt, *arguments: ast.expr) -> ast.Expr:
    call = ast.Call(ast.copy_location(ast.Name(name), at), [*arguments])
    return ast.copy_location(ast.Expr(ast.copy_location(call, at)), at)
