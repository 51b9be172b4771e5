"""Puts a notebook's cells on the page as their tags and options say, or leaves them off."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Any

from markdown_it.token import Token

from lessonpress.blocks import BLOCKS
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Node
from lessonpress.model.problems import Failed, Mistake, Problem
from lessonpress.model.results import CellOptions
from lessonpress.stages.parse.arguments import read_arguments
from lessonpress.stages.parse.notebook.tokens import markdown_tokens, raw_tokens
from lessonpress.syntax.cells.notebook import NotebookCell
from lessonpress.syntax.cells.options import prose_options, read_header
from lessonpress.syntax.privacy import open_solution


@dataclass
class LessonCell:
    kind: str  # "code", "markdown" or "raw"
    options: CellOptions
    text: str = ""  # its prose: blank where it is code, options or front matter
    label: str = ""
    has_code: bool = False


def lesson_cells(path: str, cells: Iterable[NotebookCell]) -> list[LessonCell]:
    found, problems = [], []
    for number, cell in enumerate(cells, 1):
        if cell.cell_type == "code":  # its slips are told when it is compiled
            top = read_header(cell.text, cell.tags)
            found.append(LessonCell("code", top.options, "", top.label, bool(top.code)))
            continue
        text, options, slips = prose_options(cell.text, cell.tags)
        found.append(LessonCell(cell.cell_type, options, text))
        for index, message, hint in slips:
            problems.append(Problem(path, max(index + 1, 1), message, hint, cell=number))
    if problems:
        raise Failed(*problems)
    return found


def cell_tokens(cells: Sequence[LessonCell], env: dict[str, Any]) -> list[Token]:
    report: Diagnostics = env["report"]
    starts = report.origin.cell_starts
    own = [_prose(cell, start, env) for cell, start in zip(cells, starts, strict=True)]
    placed = set(_placed((token for tokens in own for token in tokens), report))
    code = (index for index, cell in enumerate(cells) if cell.kind == "code")
    for number, index in enumerate(code, 1):
        cell = cells[index]
        # A labelled cell may be placed behind a wall.
        if cell.has_code and not cell.options.hidden and cell.label not in placed:
            own[index] = [_marker(f"cell #{number}", starts[index]), _marker("", starts[index])]
    tokens = []
    shown = (index for index in range(len(cells)) if own[index])
    for audience, group in groupby(shown, lambda index: cells[index].options.audience):
        run = list(group)
        inner = [token for index in run for token in own[index]]
        if audience != "free":
            inner = _section(audience, inner, starts[run[0]], starts[run[-1]], report)
        tokens += inner
    return tokens


def check_solutions(
    cells: Sequence[LessonCell], nodes: Iterable[Node], report: Diagnostics
) -> None:
    """Prose that is marked as a solution, or to be folded away, must not stand open."""
    marked = {
        number
        for number, cell in enumerate(cells, 1)
        if cell.kind != "code" and (cell.options.solution or cell.options.folded)
    }
    lines = _open_lines(nodes) if marked else ()
    for number in sorted(marked & {report.origin.problem(line, "").cell for line in lines}):
        with report.at(report.origin.cell_starts[number - 1]):
            if cells[number - 1].options.solution:
                raise open_solution("this cell")
            hint = 'put its text inside "::: answer", or tag it "remove-cell"'
            raise Mistake("only a code cell can be folded", hint)


def _prose(cell: LessonCell, start: int, env: dict[str, Any]) -> list[Token]:
    # The text of a removed cell is still checked, lest it hold a `::: pro` that is lost.
    if cell.kind == "code" or cell.options.hidden or cell.options.no_code:
        return []
    is_markdown = cell.kind == "markdown" or ":::" in cell.text
    return (markdown_tokens if is_markdown else raw_tokens)(cell.text, start, env)


def _placed(tokens: Iterable[Token], report: Diagnostics) -> Iterator[str]:
    """The labels that `::: cell` blocks name."""
    for token in tokens:
        if token.type == "marker" and token.content.split()[:1] == ["cell"] and token.map:
            with suppress(Mistake):  # the tree builder tells of it
                label, _ = read_arguments("cell", BLOCKS["cell"], token.content[4:].strip())
                if "<<" in label:  # that cell would show where it stands too, perhaps unpaid
                    message = "in a notebook, a cell's label cannot hold a value"
                    report.add(token.map[0] + 1, message, "write the label out")
                elif label:
                    yield label


def _section(
    name: str, tokens: list[Token], first: int, last: int, report: Diagnostics
) -> list[Token]:
    """Cells that are tagged `pro` or `instructor`, as the section of that name."""
    steps = (1 if token.content else -1 for token in tokens if token.type == "marker")
    depths = list(accumulate(steps, initial=0))
    if min(depths) < 0 or depths[-1]:
        message = f'a block is only partly inside these cells, which are tagged "{name}"'
        report.add(first, message, 'tag all its cells, or give its ":::" lines untagged cells')
        return tokens
    return [_marker(name, first), *tokens, _marker("", last)]


def _marker(text: str, line: int) -> Token:
    return Token("marker", "", 0, map=[line - 1, line], content=text)


def _open_lines(nodes: Iterable[Node]) -> Iterator[int]:
    for node in nodes:
        if node.kind not in ("pro", "instructor", "spoiler"):
            if not (node.kind in BLOCKS and BLOCKS[node.kind].hides_answer):
                yield node.line
            yield from _open_lines(node.children)
