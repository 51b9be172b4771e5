"""Splits a script or a notebook into its code cells."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from lessonpress.syntax.cells.notebook import NotebookCell, notebook_cells
from lessonpress.syntax.cells.options import Header, read_header
from lessonpress.syntax.cells.tags import marker_tags

MARKER = re.compile(r"\s*#\s?%%(?![%\w])")


class CodeCell(Struct, frozen=True):
    source: str  # as written, options included
    line: int = 1  # where `source` starts in a script; 1 in a notebook
    tags: tuple[str, ...] = ()  # from its metadata, or its `# %%` line

    @property
    def header(self) -> Header:
        return read_header(self.source, self.tags)


def code_cells(path: str, data: bytes) -> tuple[CodeCell, ...]:
    """The parts of a notebook that affect its run: not its prose, ids or outputs."""
    return tuple(cell for _, cell in numbered_code(notebook_cells(path, data)))


def numbered_code(cells: list[NotebookCell]) -> Iterator[tuple[int, CodeCell]]:
    """Each code cell, after its number among all the notebook's cells."""
    for number, cell in enumerate(cells, 1):
        if cell.cell_type == "code":
            yield number, CodeCell(cell.text, 1, cell.tags)


def layout(cells: Iterable[tuple[int, CodeCell]]) -> str:
    """Where the code cells stand among the others, such as "2 3 5"."""
    return " ".join(str(number) for number, _ in cells)


def marker_lines(lines: list[str]) -> list[int]:
    return [n for n, line in enumerate(lines, 1) if MARKER.match(line)]


def cells_at(lines: list[str], markers: list[int]) -> tuple[CodeCell, ...]:
    tags = {n: marker_tags(lines[n - 1].partition("%%")[2]) for n in markers}
    cells = [
        CodeCell("\n".join(lines[start : end - 1]), start + 1, tags.get(start, ()))
        for start, end in zip([0, *markers], [*markers, len(lines) + 1], strict=True)
    ]
    return tuple(cells if cells[0].source.strip() or not markers else cells[1:])
