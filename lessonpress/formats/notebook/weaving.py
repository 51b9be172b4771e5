"""Sets the code, in the script's order, as near as it can be to the prose that shows it."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from textwrap import dedent
from typing import NamedTuple

from lessonpress.model.downloads import Code

# A mark stands on a line of its own, and takes the empty line after it. No text can hold a NUL.
_MARKED = re.compile(r"(?m)^(.*)\0(\d+)\0$\n?(?:[ >]*\n)?")
_WEIGHTS = {"cell": 1_000_000, "figure": 1_000, "record": 1}


class Spot(NamedTuple):
    """A place in the prose that shows a cell, or something that it made."""

    cell: int  # 0 for none
    kind: str  # one of `_WEIGHTS`, or "workspace", "part" or "end"
    caption: str = ""


def mark(index: int) -> str:
    return f"\0{index}\0"


def weave(
    prose: str, spots: Sequence[Spot], code: Sequence[Code], words: Callable[..., str]
) -> Iterator[str | Code]:
    """Markdown cells, some of them empty, and code cells, in reading order."""
    position = {number: index for index, cell in enumerate(code) for number in cell.numbers}
    marks = list(_MARKED.finditer(prose))
    spots = [spots[int(found[2])] for found in marks]
    chosen = _in_order(spots, position)
    placed = {position[spots[index].cell] for index in chosen}
    done, start, pending, previous = 0, 0, "", 0
    for index, (found, spot) in enumerate(zip(marks, spots, strict=True)):
        pending += prose[start : found.start()]
        start, margin = found.end(), found[1]
        caption = f"{margin}{spot.caption}\n{margin.rstrip()}\n" if spot.caption else ""
        if index in chosen:
            at = end = position[spot.cell]
            # Folded cells that follow tend to record what this one found.
            while end + 1 < len(code) and end + 1 not in placed and code[end + 1].manner != "open":
                end += 1
            lead: list[str | Code] = [pending + caption]
            if at > done:
                lead = [pending, *code[done:at], caption]
            yield from map(_tidy, [*lead, *code[at : end + 1]])
            done, pending = end + 1, ""
        elif spot.kind in ("part", "end") or (spot.kind == "workspace" and code):
            yield _tidy(pending)
            pending = ""
            if spot.kind == "workspace":
                yield Code("", ())  # for the reader to work in
            elif spot.kind == "end":
                yield from code[done:]
                done = len(code)
        elif spot.cell in position and (
            spot.kind == "cell" or (spot.kind == "figure" and spot.cell != previous)
        ):
            side = "above" if position[spot.cell] < done else "below"
            pending += (
                f"{caption}{margin}*{words(f'notebook_{spot.kind}_{side}')}*\n{margin.rstrip()}\n"
            )
        elif margin.strip(" >"):  # the bullet of an item that starts here
            pending += f"{margin}&nbsp;\n\n"
        previous = spot.cell
    yield _tidy(pending + prose[start:])


def _in_order(spots: Sequence[Spot], position: dict[int, int]) -> set[int]:
    """The weightiest run of spots whose cells are in the script's order."""
    # By position in the code: the weight of the best run that ends there, and its spots.
    runs: dict[int, tuple[int, tuple[int, ...]]] = {-1: (0, ())}
    for index, spot in enumerate(takewhile(lambda spot: spot.kind != "end", spots)):
        if (at := position.get(spot.cell)) is not None:
            weight, run = max((r for end, r in runs.items() if end < at), key=lambda r: r[0])
            if weight + _WEIGHTS[spot.kind] > runs.get(at, runs[-1])[0]:
                runs[at] = weight + _WEIGHTS[spot.kind], (*run, index)
    return set(max(runs.values(), key=lambda run: run[0])[1])


def _tidy(piece: str | Code) -> str | Code:
    """A cell that starts inside a list would otherwise be indented, and read as code."""
    if isinstance(piece, Code):
        return piece
    lines = re.sub(r"\A(?:[ >]*\n)+", "", piece + "\n").split("\n")
    while lines and not lines[-1].strip(" >"):
        lines.pop()
    inside = next((n for n, line in enumerate(lines) if line[:1] not in ("", " ")), len(lines))
    rest = ["\n".join(lines[inside:])] if lines[inside:] else []
    return "\n".join([dedent("\n".join(lines[:inside])), *rest]).strip("\n")
