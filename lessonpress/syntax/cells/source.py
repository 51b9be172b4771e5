"""Splits a script or a notebook into its code cells."""

import re
from collections.abc import Iterable, Iterator
lazy import ast

from msgspec import Struct

from lessonpress.model.problems import Failed, Problem
from lessonpress.syntax.cells.notebook import NotebookCell, notebook_cells
from lessonpress.syntax.cells.options import Heading, heading
from lessonpress.syntax.cells.privacy import idle_in_code
from lessonpress.syntax.cells.tags import marker_tags
lazy from lessonpress.syntax.cells.syntax import between_statements

MARKER = re.compile(r"\s*#\s?%%(?![%\w])")


class CodeCell(Struct, frozen=True):
    source: str  # as written, options included
    line: int = 1  # where `source` starts in a script; 1 in a notebook
    tags: tuple[str, ...] = ()  # from its metadata, or its `# %%` line

    @property
    def heading(self) -> Heading:
        return heading(self.source, self.tags)


def code_cells(path: str, data: bytes) -> tuple[CodeCell, ...]:
    """All that decides what a notebook's run gives: not its prose, ids or outputs."""
    return tuple(cell for _, cell in numbered_code(notebook_cells(path, data)))


def numbered_code(cells: list[NotebookCell]) -> Iterator[tuple[int, CodeCell]]:
    """Each code cell, after its number among all the notebook's cells."""
    for number, cell in enumerate(cells, 1):
        if cell.cell_type == "code":
            yield number, CodeCell(cell.text, 1, cell.tags)


def layout(cells: Iterable[tuple[int, CodeCell]]) -> str:
    """Where the code cells stand among the others, such as "2 3 5"."""
    return " ".join(str(number) for number, _ in cells)


def split_script(text: str, module: ast.Module) -> tuple[CodeCell, ...]:
    lines = text.split("\n")
    return cells_at(lines, [n for n in marker_lines(lines) if between_statements(module.body, n)])


def marker_lines(lines: list[str]) -> list[int]:
    return [n for n, line in enumerate(lines, 1) if MARKER.match(line)]


def cells_at(lines: list[str], markers: list[int]) -> tuple[CodeCell, ...]:
    tags = {n: marker_tags(lines[n - 1].partition("%%")[2]) for n in markers}
    cells = [
        CodeCell("\n".join(lines[start : end - 1]), start + 1, tags.get(start, ()))
        for start, end in zip([0, *markers], [*markers, len(lines) + 1], strict=True)
    ]
    return tuple(cells if cells[0].source.strip() or not markers else cells[1:])


def checked_headings(path: str, cells: list[tuple[int, CodeCell]]) -> list[Heading]:
    headings = [cell.heading for _, cell in cells]
    problems = []
    labels = set()
    for (number, cell), found in zip(cells, headings, strict=True):
        for index, message, hint in (*found.slips, *idle_in_code(cell.source)):
            # A script's tags are on the line above the cell.
            problems.append(Problem(path, max(cell.line + index, 1), message, hint, cell=number))
        if found.label and found.label in labels:
            message = f'an earlier cell is labelled "{found.label}" too'
            line = cell.line + found.lines["label"]
            problems.append(Problem(path, line, message, "give each its own label", cell=number))
        labels.add(found.label)
    if problems:
        raise Failed(*problems)
    return headings
