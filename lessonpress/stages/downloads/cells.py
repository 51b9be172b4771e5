"""A script's cells, each made fit to run on its own in a kernel."""

import ast
import re
from collections.abc import Collection

from msgspec import Struct

from lessonpress.model.paths import is_notebook
from lessonpress.model.problems import Failed
from lessonpress.syntax.cells.notebook import notebook_cells
from lessonpress.syntax.cells.options import read_header
from lessonpress.syntax.cells.source import CodeCell, numbered_code
from lessonpress.syntax.python.parsing import decode, first_line, parse, split_script

_RECORDERS = ("record", "record_tree")
_MAIN = re.compile(r"__name__ == '__main__'|'__main__' == __name__")


class ScriptCell(Struct, frozen=True):
    number: int  # among the code cells
    written: CodeCell
    place: int = 0  # among all of a notebook's cells; 0 in a script
    continues: bool = False  # it starts inside a statement of the cell before


def script_cells(path: str, data: bytes) -> list[ScriptCell]:
    if is_notebook(path):
        cells = notebook_cells(path, data)
        return [
            ScriptCell(number, cell, place)
            for number, (place, cell) in enumerate(numbered_code(cells), 1)
        ]
    text = decode(path, data)
    module = parse(text, path)
    split = split_script(text, module)
    lines, statements = _unguarded(text.split("\n"), module, [cell.line for cell in split])
    spans = [range(first_line(one) + 1, (one.end_lineno or 0) + 1) for one in statements]
    found = []
    for number, cell in enumerate(split, 1):
        source = "\n".join(lines[cell.line - 1 : cell.line + cell.source.count("\n")])
        continues = any(cell.line in span for span in spans)
        found.append(
            ScriptCell(number, CodeCell(source, cell.line, cell.tags), continues=continues)
        )
    return found


def _unguarded(
    lines: list[str], module: ast.Module, starts: list[int]
) -> tuple[list[str], list[ast.stmt]]:
    """Cells under `if __name__ == "__main__":` move to the top level, on the same lines."""
    statements: list[ast.stmt] = []
    for statement in module.body:
        inner = range(statement.lineno + 1, (statement.end_lineno or 0) + 1)
        if not (
            isinstance(statement, ast.If)
            and not statement.orelse
            and _MAIN.fullmatch(ast.unparse(statement.test))
            and lines[statement.lineno - 1].partition("#")[0].rstrip().endswith(":")
            and any(start in inner for start in starts)
        ):
            statements.append(statement)
            continue
        quoted = {
            line
            for node in ast.walk(statement)
            if isinstance(node, ast.Constant | ast.JoinedStr)
            for line in range(node.lineno + 1, (node.end_lineno or 0) + 1)
        }
        first = statement.body[0]
        indent = lines[first.lineno - 1][: first.col_offset]
        lines[statement.lineno - 1] = ""
        for line in set(inner) - quoted:
            lines[line - 1] = lines[line - 1].removeprefix(indent)
        statements += statement.body
    return lines, statements


def runnable(cells: list[ScriptCell], left_out: Collection[int]) -> str:
    """The code of cells that one statement spans, or of a single cell."""
    sources = [
        f"{_indentation(cell.written.source)}pass"
        if cell.number in left_out
        else cell.written.source
        for cell in cells
    ]
    return _quiet(read_header("\n".join(sources)).code)


def _indentation(source: str) -> str:
    code = re.search(r"(?m)^([ \t]*)[^#\s]", source)
    return code[1] if code else ""


def _quiet(code: str) -> str:
    """Add a semicolon after a final `record`, or a kernel would show its value twice."""
    body = syntax(code).body
    last = body[-1] if body else None
    called = getattr(last.value, "func", None) if isinstance(last, ast.Expr) else None
    if not last or getattr(called, "id", getattr(called, "attr", "")) not in _RECORDERS:
        return code
    lines, at = code.split("\n"), (last.end_lineno or 1) - 1
    line = lines[at].encode()
    before, after = line[: last.end_col_offset].decode(), line[last.end_col_offset :].decode()
    if before.endswith(")") and after.lstrip()[:1] in ("", "#"):
        lines[at] = f"{before};{after}"
    return "\n".join(lines)


def syntax(code: str) -> ast.Module:
    """Empty for a cell that is there to show a syntax error."""
    try:
        return parse(code, "", cell=1)
    except Failed:
        return ast.Module([], [])
