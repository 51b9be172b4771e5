"""Compiles a script or notebook, with calls added where a cell starts and where it ends in a value.

A script is compiled whole, so that it means what it means to Python. A notebook is compiled cell by
cell, as Jupyter does. Either way, all of it is compiled before any of it runs.
"""

import __future__

import ast
import linecache
import re
from bisect import bisect_right
from pathlib import Path
from types import CodeType

from msgspec import Struct

from lessonpress.cells.notebook import notebook_cells
from lessonpress.cells.source import (
    CodeCell,
    Heading,
    checked_headings,
    layout,
    numbered_code,
    split_script,
)
from lessonpress.cells.syntax import decode, first_line, parse, unreadable
from lessonpress.problems import Failed, Problem

HOOKS = "__lessonpress__"  # a builtin, so that the script's own namespace holds nothing of ours
# These return what they were given, which is no output.
QUIET = {"record", "record_tree", "xlim", "ylim", "axis", "set_xlim", "set_ylim", "set_zlim"}
FUTURE_FLAGS = __future__.annotations.compiler_flag


class Piece(Struct, frozen=True):
    code: CodeType
    may_fail: bool = False


class Program(Struct, frozen=True):
    cells: list[tuple[CodeCell, Heading]]
    pieces: list[Piece]
    layout: str = ""


def compile_script(path: str, file: Path) -> Program:
    text = decode(path, file.read_bytes())
    module = parse(text, path)
    cells = split_script(text, module)
    headings = checked_headings(path, [(0, cell) for cell in cells])
    starts = [cell.line for cell in cells]
    # A docstring and `from __future__` lines must stay first.
    keep = int(ast.get_docstring(module) is not None)
    while keep < len(module.body) and _is_future(module.body[keep]):
        keep += 1
    module.body[keep:] = _with_hooks(module.body[keep:], starts, text.split("\n"))
    return Program(
        list(zip(cells, headings, strict=True)), [Piece(_compile(module, str(file), path))]
    )


def compile_notebook(path: str, file: Path) -> Program:
    cells = list(numbered_code(notebook_cells(path, file.read_bytes())))
    headings = checked_headings(path, cells)
    pieces: list[Piece] = []
    problems: list[Problem] = []
    flags = 0
    for index, (number, cell) in enumerate(cells):
        try:
            if not cell.skipped:
                code = _compile_cell(path, number, index, cell, flags)
                flags |= code.co_flags & FUTURE_FLAGS
                pieces.append(Piece(code, cell.may_fail))
        except Failed as failure:
            problems += failure.problems
    if problems:
        raise Failed(*problems)
    headed = [(cell, top) for (_, cell), top in zip(cells, headings, strict=True)]
    return Program(headed, pieces, layout(cells))


def _compile_cell(path: str, number: int, index: int, cell: CodeCell, flags: int) -> CodeType:
    name = f"{path}:cell {number}"
    # With no modification time, the entry is never checked against the disk.
    linecache.cache[name] = (len(cell.source), None, cell.source.splitlines(keepends=True), name)
    try:
        module = parse(cell.source, path, number)
    except Failed as failure:
        if not cell.may_fail:
            raise
        message = failure.problems[0].message.partition(": ")[2]
        module = ast.parse(f"raise SyntaxError({message!r})")
    futures = [statement for statement in module.body if _is_future(statement)]
    body = [statement for statement in module.body if not _is_future(statement)]
    if body:
        body[-1] = _shown(body[-1], cell.source.split("\n"))
        body.insert(0, _hook("start_cell", ast.Constant(index), body[0]))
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


def _with_hooks(body: list[ast.stmt], starts: list[int], lines: list[str]) -> list[ast.stmt]:
    hooked: list[ast.stmt] = []
    cells = [bisect_right(starts, first_line(statement)) - 1 for statement in body]
    for position, (statement, cell) in enumerate(zip(body, cells, strict=True)):
        if position == 0 or cell != cells[position - 1]:
            hooked.append(_hook("start_cell", ast.Constant(cell), statement))
        holds_cells = bisect_right(starts, statement.end_lineno or 0) - 1 != cell
        if holds_cells and isinstance(statement, ast.If | ast.With):
            statement.body = _with_hooks(statement.body, starts, lines)
        is_last = position + 1 == len(body) or cells[position + 1] != cell
        hooked.append(_shown(statement, lines) if is_last else statement)
    return hooked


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
