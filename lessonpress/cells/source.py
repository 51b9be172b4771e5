"""Splits a script or a notebook into its code cells."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from lessonpress.cells.notebook import NotebookCell, notebook_cells
from lessonpress.cells.privacy import idle_in_code
from lessonpress.problems import Failed, Problem, nearest

if TYPE_CHECKING:
    import ast

MARKER = re.compile(r"\s*#\s?%%(?![%\w])")
OPTION = re.compile(r"\s*#\s?\|\s*(?:([\w-]+)\s*:)?(.*)")
OPTIONS = ("label", "caption")


class CodeCell(Struct, frozen=True):
    source: str  # as written, options included
    line: int = 1  # where `source` starts in a script; 1 in a notebook
    may_fail: bool = False  # tagged `raises-exception`: its error is its output
    skipped: bool = False  # tagged `skip-execution`


class Heading(Struct, frozen=True):
    """What the `#|` lines at the top of a cell say, and the code below them."""

    code: str
    label: str
    caption: str
    hidden: bool
    lines: dict[str, int]  # of the label and the caption: from 0, within the cell
    misspelt: tuple[tuple[int, str], ...]  # line from 0, and hint


def code_cells(path: str, data: bytes) -> tuple[CodeCell, ...]:
    """All that decides what a notebook's run gives: not its prose, ids or outputs."""
    return tuple(cell for _, cell in numbered_code(notebook_cells(path, data)))


def numbered_code(cells: list[NotebookCell]) -> Iterator[tuple[int, CodeCell]]:
    """Each code cell, after its number among all the notebook's cells."""
    for number, cell in enumerate(cells, 1):
        if cell.cell_type == "code":
            may_fail, skipped = cell.tagged("raises-exception"), cell.tagged("skip-execution")
            yield number, CodeCell(cell.text, 1, may_fail, skipped)


def layout(cells: Iterable[tuple[int, CodeCell]]) -> str:
    """Where the code cells stand among the others, such as "2 3 5"."""
    return " ".join(str(number) for number, _ in cells)


def split_script(text: str, module: "ast.Module") -> tuple[CodeCell, ...]:
    from lessonpress.cells.syntax import between_statements

    lines = text.split("\n")
    markers = [n for n, line in enumerate(lines, 1) if MARKER.match(line)]
    markers = [n for n in markers if between_statements(module.body, n)]
    cells = [
        CodeCell("\n".join(lines[start : end - 1]), start + 1)
        for start, end in zip([0, *markers], [*markers, len(lines) + 1], strict=True)
    ]
    return tuple(cells if cells[0].source.strip() or not markers else cells[1:])


def heading(source: str) -> Heading:
    from textwrap import dedent

    lines = source.split("\n")
    values = dict.fromkeys(OPTIONS, "")
    code: list[str] = []
    misspelt = []
    name, places = "", dict.fromkeys(OPTIONS, 0)
    for index, line in enumerate(lines):
        option = OPTION.match(line)
        if not option and line.strip() and not line.lstrip().startswith("#"):
            code += lines[index:]
            break
        if not option:
            code.append(line)
        elif option[1] in OPTIONS:
            name = option[1]
            values[name] = option[2].strip()
            places[name] = index
        elif name == "caption" and (not option[1] or line.partition("|")[2].startswith("  ")):
            values[name] += " " + line.partition("|")[2].strip()
        else:
            # Other options are left to the tools that they belong to, such as Quarto.
            name = ""
            if option[1] and "-" not in option[1] and (hint := nearest(option[1].lower(), OPTIONS)):
                misspelt.append((index, hint))
    shown = dedent("\n".join(code)).strip("\n").rstrip()
    hidden = re.match(r"\s*#\s?hide", shown) is not None
    label, caption = (_unquoted(values[name]) for name in OPTIONS)
    return Heading(shown, label, caption, hidden, places, tuple(misspelt))


def _unquoted(value: str) -> str:
    quoted = re.fullmatch(r'"([^"]*)"|\'([^\']*)\'', value)
    return value[1:-1] if quoted else value


def checked_headings(path: str, cells: list[tuple[int, CodeCell]]) -> list[Heading]:
    headings = [heading(cell.source) for _, cell in cells]
    problems = []
    labels = set()
    for (number, cell), found in zip(cells, headings, strict=True):
        slips = [(index, "unknown cell option", hint) for index, hint in found.misspelt]
        for index, message, hint in (*slips, *idle_in_code(cell.source)):
            problems.append(Problem(path, cell.line + index, message, hint, cell=number))
        if found.label and found.label in labels:
            message = f'an earlier cell is labelled "{found.label}" too'
            line = cell.line + found.lines["label"]
            problems.append(Problem(path, line, message, "give each its own label", cell=number))
        labels.add(found.label)
    if problems:
        raise Failed(*problems)
    return headings
