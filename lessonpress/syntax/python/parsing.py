"""Reads an author's Python, with any IPython magics in it, keeping every line's number."""

import ast
import re
import warnings
from importlib.util import decode_source

from lessonpress.model.problems import Failed, Problem
from lessonpress.syntax.cells.source import CodeCell, cells_at, marker_lines
lazy from lessonpress.syntax.python.magics import parse_with_magics

MAY_HOLD_MAGIC = re.compile(r"^\s*[%!?]|=\s*[%!]|\?\s*$", re.MULTILINE)


def decode(path: str, data: bytes) -> str:
    try:
        return decode_source(data)
    except (SyntaxError, UnicodeDecodeError) as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Failed(
            Problem(path, line, "this file is not UTF-8 text", "save it as UTF-8")
        ) from None


def parse(text: str, path: str, cell: int = 0) -> ast.Module:
    try:
        with warnings.catch_warnings():
            # A warning from this parse would name no file.
            warnings.simplefilter("ignore")
            return _parse(text, in_notebook=cell > 0)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Failed(unreadable(error, path, cell)) from None


def unreadable(error: Exception, path: str, cell: int) -> Problem:
    message = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
    hint = "replace the non-breaking space with a plain one" if "U+00A0" in message else ""
    return Problem(path, getattr(error, "lineno", None) or 1, message, hint, cell=cell)


def _parse(text: str, in_notebook: bool) -> ast.Module:
    try:
        return ast.parse(text)
    except SyntaxError:
        if not in_notebook and not MAY_HOLD_MAGIC.search(text):
            raise
    return parse_with_magics(text, in_notebook)


def first_line(statement: ast.stmt) -> int:
    decorators = getattr(statement, "decorator_list", [])
    return min([statement.lineno, *(decorator.lineno for decorator in decorators)])


def split_script(text: str, module: ast.Module) -> tuple[CodeCell, ...]:
    lines = text.split("\n")
    return cells_at(lines, [n for n in marker_lines(lines) if _between_statements(module.body, n)])


def _between_statements(body: list[ast.stmt], line: int) -> bool:
    """Whether a cell may start here: at the top level, or directly under an `if` or a `with`."""
    for statement in body:
        if first_line(statement) <= line <= (statement.end_lineno or 0):
            if not isinstance(statement, ast.If | ast.With):
                return False
            opening = (
                statement.test
                if isinstance(statement, ast.If)
                else statement.items[-1].context_expr
            )
            inside = (opening.end_lineno or 0) < line <= (statement.body[-1].end_lineno or 0)
            return inside and _between_statements(statement.body, line)
    return True
