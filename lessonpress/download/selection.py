"""Chooses the cells that readers get: none that is the instructor's, and no answer."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from lessonpress.cache.blobs import Shelf
from lessonpress.document import Node
from lessonpress.download.borrowing import borrowed
from lessonpress.download.cells import ScriptCell, runnable, script_cells, syntax
from lessonpress.download.jobs import Code, CodeJob, Selection
from lessonpress.download.names import SHARED_RANDOM
from lessonpress.download.needs import Mentions, find_needs
from lessonpress.problems import Problem
from lessonpress.results import Results

Where = Literal["lesson", "answer", "instructor"]
_WIDEST_FIRST: tuple[Where, ...] = ("lesson", "answer", "instructor")
_EXITS = re.compile(r"\bsys\.exit\(|\bSystemExit\b")  # a kernel takes any exit for a failure


def select(job: CodeJob, shelf: Shelf) -> Selection:
    cells = script_cells(job.script.path, shelf.get(job.source))
    nodes = list(_located(shelf.fetch(job.body, tuple[Node, ...]), "lesson"))
    shown = _shown(nodes, cells, job)
    modules = {
        c.number: syntax(runnable([c], set()))
        for c in cells
        if not c.written.heading.options.skipped
    }
    for group in _groups(cells):
        if len(group) > 1:  # its first cell ends in the middle of a statement
            modules[group[0].number] = syntax(runnable(group, {c.number for c in group[1:]}))
    absent = {number for number, where in shown.items() if where != "lesson"}
    results = shelf.fetch(job.results, Results)
    drawing = {cell.number: cell.draws for cell in results.cells}
    # An answer is public, so one that later cells build on can stay, folded.
    while needed := {n for _, n, _ in borrowed(modules, absent, drawing) if shown[n] == "answer"}:
        absent -= needed
    problems = {
        lender: _cannot_do_without(cells[user - 1], cells[lender - 1], name, job.script.path)
        for user, lender, name in reversed(list(borrowed(modules, absent, drawing)))
    }
    folded = {
        node.data["cell"]["number"]
        for node, _ in nodes
        if node.kind == "cell" and {"fold", "nocode"} & node.data["options"].keys()
    }
    code = [
        _code(group, absent, shown, folded)
        for group in _groups(cells)
        if any(cell.number not in absent for cell in group)
    ]
    for first, *rest in _groups(cells):
        if first.number in absent and any(cell.number not in absent for cell in rest):
            problems[first.number] = _cannot_close(first, job.script.path)
    kept = Mentions(syntax(one.text) for one in code if one.manner != "skipped")
    return Selection(
        shelf.store([one for one in code if one.text]),
        _makers(results, cells, job.script.path),
        find_needs(job, kept, absent, shelf),
        tuple(problems.values()),
    )


def _located(nodes: Iterable[Node], where: Where) -> Iterator[tuple[Node, Where]]:
    """Each node, with the narrowest kind of text that holds it or that it opens."""
    for node in nodes:
        inner = where
        if node.kind == "instructor":
            inner = "instructor"
        elif node.kind in ("answer", "explanation") and where == "lesson":
            inner = "answer"
        yield node, inner
        if node.kind == "option" and inner == "lesson":  # its label, then its feedback
            yield from _located(node.children[1:], "answer")
        else:
            yield from _located(node.children, inner)


def _shown(
    nodes: list[tuple[Node, Where]], cells: list[ScriptCell], job: CodeJob
) -> dict[int, Where]:
    """The widest place in which each cell is shown."""
    places = [(node.data["cell"]["number"], where) for node, where in nodes if node.kind == "cell"]
    places.sort(key=lambda place: _WIDEST_FIRST.index(place[1]), reverse=True)
    shown: dict[int, Where] = {}
    # A notebook's hidden cell has no node, and belongs to the block that it stands in.
    for node, where in nodes:
        if job.origin.path == job.script.path and where != "lesson" and "last_line" in node.data:
            for cell in cells:
                if node.line < job.origin.cell_starts[cell.place - 1] < node.data["last_line"]:
                    shown[cell.number] = where
    tagged = (c.number for c in cells if c.written.heading.options.audience == "instructor")
    return shown | dict(places) | dict.fromkeys(tagged, "instructor")


def _groups(cells: list[ScriptCell]) -> list[list[ScriptCell]]:
    groups: list[list[ScriptCell]] = []
    for cell in cells:
        if cell.continues:
            groups[-1].append(cell)
        else:
            groups.append([cell])
    return groups


def _code(
    group: list[ScriptCell], absent: set[int], shown: dict[int, Where], folded: set[int]
) -> Code:
    first, text = group[0], runnable(group, absent)
    numbers = tuple(cell.number for cell in group if cell.number not in absent)
    options = first.written.heading.options
    may_fail = options.may_fail or bool(_EXITS.search(text))
    if options.skipped:
        return Code(text, numbers, "skipped")
    if any(shown.get(number) == "answer" for number in numbers):
        return Code(text, numbers, "answer", may_fail)
    hidden = options.hidden or options.no_code or options.folded or first.number in folded
    return Code(text, numbers, "folded" if hidden and len(group) == 1 else "open", may_fail)


def _cannot_do_without(user: ScriptCell, lender: ScriptCell, name: str, path: str) -> Problem:
    label = lender.written.heading.label
    which = f'the cell "{label}"' if label else f"cell {lender.place}"
    what = name if name in SHARED_RANDOM else f'"{name}"'
    message = (
        f"this cell needs {what} as {which} leaves it, but that cell is for the instructor, "
        "so the notebook download leaves it out"
    )
    hint = "move what both need to a cell of its own, or the instructor's cell to the script's end"
    lines = user.written.source.split("\n")
    word = re.compile(rf"^[^#]*\b{re.escape('random' if name in SHARED_RANDOM else name)}\b")
    at = next((index for index, line in enumerate(lines) if word.search(line)), 0)
    return Problem(path, user.written.line + at, message, hint, cell=user.place)


def _cannot_close(opener: ScriptCell, path: str) -> Problem:
    message = "the notebook download leaves this cell out, but later cells are indented under it"
    return Problem(path, opener.written.line, message, 'give its last "if" or "with" a new cell')


def _makers(results: Results, cells: list[ScriptCell], path: str) -> dict[str, int]:
    places = {f"figure {name}": figure.place for name, figure in results.figures.items()}
    for key, record in results.records.items():
        if isinstance(record.value, list | dict):
            places[f"record {key}"] = record.place
    makers = {}
    for thing, place in places.items():
        if place.startswith(f"{path}:"):
            at = Problem.at(place, "")
            holding = (c for c in cells if c.place == at.cell and c.written.line <= at.line)
            makers[thing] = max((cell.number for cell in holding), default=0)
    return makers
