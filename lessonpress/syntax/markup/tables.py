"""Pipe tables that lose nothing. The stock rule splits at every bar and drops surplus cells."""

import re

from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import getLine, table

from lessonpress.syntax.markup.maths import formula_at

_MARKS = re.compile(r"`+|\\.|[$|]|<!--|\[\[[^\[\]]{1,250}\]\]")
_LONGEST_COMMENT = 2_000  # so that a row of unclosed ones takes no quadratic time
_RULER = re.compile(r":?-+:?")


def table_rule(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    if first + 2 > last or "|" not in (header := getLine(state, first)):
        return False
    before, columns = len(state.tokens), len(_RULER.findall(getLine(state, first + 1)))
    # The stock rule counts a header's bars itself, so it is shown the ruler in the header's place.
    marks = (state.bMarks, state.eMarks, state.tShift)
    own = [mark[first] for mark in marks]
    if columns and "|" in getLine(state, first + 1) and len(_cells(header, columns)) == columns:
        for mark in marks:
            mark[first] = mark[first + 1]
    found = table(state, first, last, silent)
    for mark, position in zip(marks, own, strict=True):
        mark[first] = position
    tokens = state.tokens[before:]
    rows = [index for index, token in enumerate(tokens) if token.type == "tr_open"]
    for start, end in zip(rows, [*rows[1:], len(tokens)], strict=False):
        shown = [token for token in tokens[start:end] if token.type == "inline"]
        line = (tokens[start].map or [first])[0]
        cells = _cells(getLine(state, line), columns)
        if any(cell and not cell.startswith("<!--") for cell in cells[columns:]):
            hint = "add a column; or write \\| for a bar that is in neither a formula nor a term"
            state.env["report"].add(line + 1, "this row has more cells than its header", hint)
        for index, token in enumerate(shown):
            token.content = cells[index] if index < len(cells) else ""
    return found


def _cells(row: str, columns: int) -> list[str]:
    """What could be two prices is taken for a formula only if the row is otherwise too long."""
    cells = _split(row.strip(), doubtful=False)
    return _split(row.strip(), doubtful=True) if len(cells) > columns else cells


def _split(row: str, doubtful: bool) -> list[str]:
    """The bars of a formula or a comment, and that of `[[leaf|leaves]]`, do not end a cell."""
    cells, at, ticks = [""], int(row.startswith("|")), ""
    while mark := _MARKS.search(row, at):
        cells[-1] += row[at : mark.start()]
        text, at = mark[0], mark.end()
        if text == "|":
            cells.append("")
            ticks = ""
            continue
        if text[0] == "`":
            ticks = "" if ticks == text else ticks or text
        if text == "<!--" and not ticks and (end := row.find("-->", at, at + _LONGEST_COMMENT)) > 0:
            text, at = row[mark.start() : end], end
        formula = text[0] in "$\\" and not ticks and formula_at(row, mark.start(), len(row))
        if formula and (doubtful or not _may_be_prices(formula[0], cells[-1][-1:])):
            at = formula[2]
            cells[-1] += row[mark.start() : at]
        else:
            cells[-1] += text.replace("\\|", "|")
    cells[-1] += row[at:]
    return [cell.strip() for cell in (cells if cells[-1] else cells[:-1])]


def _may_be_prices(tex: str, before: str) -> bool:
    if not re.search(r"(?<!\\)\|", tex):
        return False
    is_loose = tex != tex.strip() or re.match(r"[\d.]|<<", tex)
    has_letters = re.search(r"[^\W\d]", tex)
    return bool(before.isalnum() or not has_letters or (is_loose and re.search(r"\s\||\|\s", tex)))
