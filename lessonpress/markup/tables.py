"""Pipe tables that lose nothing. The stock rule splits at every bar and drops surplus cells."""

import re

from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit, getLine, table

_OPEN_TERM = re.compile(r"\[\[[^\[\]]*$")


def table_rule(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    before = len(state.tokens)
    if not table(state, first, last, silent):
        return False
    tokens = state.tokens[before:]
    rows = [index for index, token in enumerate(tokens) if token.type == "tr_open"]
    for start, end in zip(rows[1:], [*rows[2:], len(tokens)], strict=False):
        shown = [token for token in tokens[start:end] if token.type == "inline"]
        line = (tokens[start].map or [first])[0]
        cells = _cells(getLine(state, line).strip())
        if any(cell and not cell.startswith("<!--") for cell in cells[len(shown) :]):
            hint = "add a column; or write \\| for a bar inside a cell, and \\mid in a formula"
            state.env["notes"].add(line + 1, "this row has more cells than its header", hint)
        for index, token in enumerate(shown):
            token.content = cells[index] if index < len(cells) else ""
    return True


def _cells(row: str) -> list[str]:
    """The bar of `[[leaf|leaves]]` does not end a cell."""
    cells: list[str] = []
    for piece in escapedSplit(row)[row.startswith("|") :]:
        if cells and "]]" in piece and _OPEN_TERM.search(cells[-1][-250:]):
            cells[-1] += f"|{piece}"
        else:
            cells.append(piece)
    return [cell.strip() for cell in cells]
