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

HOOKS = "__lessonpress__"  # a builtin, so that the script's own namespace holds nothing of ours
MAY_FAIL = "__lessonpress_may_fail__"  # another, which a cell that may fail runs under
STEP = "__lessonpress_step__"  # and one that is called after each statement at the top level
# These return what they were given, which is no output.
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
    cells = split_script(text, module)
    headers = _checked_headers(path, [(0, cell) for cell in cells])
    # A docstring and `from __future__` lines must stay first.
    keep = int(ast.get_docstring(module) is not None)
    while keep < len(module.body) and _is_future(module.body[keep]):
        keep += 1
    headed = list(zip(cells, headers, strict=True))
    module.body[keep:] = _with_hooks(module.body[keep:], headed, text.split("\n"), path)
    return Program(headed, [_compile(module, str(file), path)])


def compile_notebook(path: str, file: Path) -> Program:
    cells = list(numbered_code(notebook_cells(path, file.read_bytes())))
    headers = _checked_headers(path, cells)
    pieces: list[CodeType] = []
    problems: list[Problem] = []
    flags = 0
    for index, (number, cell) in enumerate(cells):
        try:
            refuse_conflicts(path, cell.source, number)
            if not (options := headers[index].options).skipped:
                code = _compile_cell(path, number, index, cell, options, flags)
                flags |= code.co_flags & FUTURE_FLAGS
                pieces.append(code)
        except Failed as failure:
            problems += failure.problems
    if problems:
        raise Failed(*problems)
    headed = [(cell, top) for (_, cell), top in zip(cells, headers, strict=True)]
    return Program(headed, pieces, layout(cells))


def _checked_headers(path: str, cells: list[tuple[int, CodeCell]]) -> list[Header]:
    headers = [cell.header for _, cell in cells]
    problems = []
    labels = set()
    for (number, cell), found in zip(cells, headers, strict=True):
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
    return headers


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
    start = _hook("start_cell", ast.Constant(index), body[0])
    if options.skipped:
        return [start]
    body = _with_steps(body)
    if not options.may_fail:
        return [start, *body]
    guard = ast.withitem(ast.Call(ast.Name(MAY_FAIL, ast.Load()), [], []))
    return [start, ast.fix_missing_locations(ast.copy_location(ast.With([guard], body), body[0]))]


def _with_steps(body: list[ast.stmt]) -> list[ast.stmt]:
    stepped: list[ast.stmt] = []
    for statement in body:
        if isinstance(statement, ast.If | ast.With):
            statement.body = _with_steps(statement.body)
        step = ast.copy_location(ast.Expr(ast.Call(ast.Name(STEP, ast.Load()), [], [])), statement)
        stepped += [statement, ast.fix_missing_locations(step)]
    return stepped


def _shown(statement: ast.stmt, lines: list[str]) -> ast.stmt:
    if not isinstance(statement, ast.Expr):
        return statement
    match statement.value:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), args, keywords):
            if name in QUIET and (args or keywords):
                return statement
    last_line = lines[min(statement.end_lineno or 1, len(lines)) - 1]
    if re.search(
        rb"^\s*;|;\s*$", last_line.encode()[statement.end_col_offset :].partition(b"#")[0]
    ):
        return statement
    return _hook("show_value", statement.value, statement)


def _hook(name: str, argument: ast.expr, at: ast.stmt) -> ast.stmt:
    method = ast.Attribute(ast.Name(HOOKS, ast.Load()), name, ast.Load())
    call = ast.Call(method, [argument], [])
    statement = ast.Expr(call)
    for node in (statement, call, method, method.value):
        ast.copy_location(node, at)
    if not hasattr(argument, "lineno"):
        ast.copy_location(argument, at)
    return statement
