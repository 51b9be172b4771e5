"""Sets the code, in the script's order, as near as it can be to the prose that shows it."""

import re
from collections.abc import Callable, Iterator, Sequence
from textwrap import dedent
from typing import NamedTuple

from lessonpress.download.jobs import Code

# Each stands on a line of its own. No text of the lesson's can hold a NUL.
BREAK = "\0\0"  # a new Markdown cell starts here
_MARKED = re.compile(r"(?m)^(.*)\0(\d*)\0$")
_WEIGHTS = {"cell": 1_000_000, "figure": 1_000, "record": 1}


class Spot(NamedTuple):
    """A place in the prose that shows a cell, or something that it made."""

    cell: int  # 0 for none
    kind: str  # one of `_WEIGHTS`, or "exercise"


def mark(index: int) -> str:
    return f"\0{index}\0"


def weave(
    prose: str, spots: Sequence[Spot], code: Sequence[Code], words: Callable[..., str]
) -> Iterator[str | Code]:
    """Markdown cells and code cells, in reading order."""
    position = {number: index for index, cell in enumerate(code) for number in cell.numbers}
    chosen = _in_order(spots, position)
    done, start, pending = 0, 0, ""
    for found in _MARKED.finditer(prose):
        pending += prose[start : found.start()]
        start = found.end()
        index = int(found[2]) if found[2] else None
        spot = Spot(0, "break") if index is None else spots[index]
        if index in chosen:
            yield _tidy(pending)
            yield from code[done : position[spot.cell] + 1]
            done, pending = position[spot.cell] + 1, ""
        elif spot.kind == "break" or (spot.kind == "exercise" and code):
            yield _tidy(pending)
            pending = ""
            if spot.kind == "exercise":
                yield Code("", ())  # for the reader to work in
        elif spot.kind in ("cell", "figure") and spot.cell in position:
            side = "above" if position[spot.cell] < done else "below"
            pending += f"{found[1]}*{words(f'notebook_{spot.kind}_{side}')}*"
        else:
            pending += found[1].rstrip()
    yield _tidy(pending + prose[start:])
    yield from code[done:]


def _in_order(spots: Sequence[Spot], position: dict[int, int]) -> set[int | None]:
    """The weightiest run of spots whose cells are in the script's order."""
    # By position in the code: the weight of the best run that ends there, and its spots.
    runs: dict[int, tuple[int, tuple[int, ...]]] = {-1: (0, ())}
    for index, spot in enumerate(spots):
        if (at := position.get(spot.cell)) is not None:
            weight, run = max((r for end, r in runs.items() if end < at), key=lambda r: r[0])
            if weight + _WEIGHTS[spot.kind] > runs.get(at, runs[-1])[0]:
                runs[at] = weight + _WEIGHTS[spot.kind], (*run, index)
    return set(max(runs.values(), key=lambda run: run[0])[1])


def _tidy(markdown: str) -> str:
    """A cell that starts inside a list would otherwise be indented, and read as code."""
    lines = re.sub(r"\A(?:[ >]*\n)+", "", markdown + "\n").split("\n")
    while lines and not lines[-1].strip(" >"):
        lines.pop()
    inside = next((n for n, line in enumerate(lines) if line[:1] not in ("", " ")), len(lines))
    rest = ["\n".join(lines[inside:])] if lines[inside:] else []
    return "\n".join([dedent("\n".join(lines[:inside])), *rest]).strip("\n")
