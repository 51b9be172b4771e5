"""`::: table KEY`: recorded rows, with options that pick, rename and format the columns."""

import math
import re
from collections.abc import Iterator
from html import escape
from typing import Any

from markupsafe import Markup

from lessonpress.blocks.block import Block
from lessonpress.blocks.options import (
    find_column,
    named_record,
    number_option,
    option,
    recorded_rows,
)
from lessonpress.blocks.static import caption, words, wrap
from lessonpress.model import limits
from lessonpress.model.document import Node
from lessonpress.model.payloads import Alignment, Payload
from lessonpress.syntax.expressions.formats import check_format, is_number, show
from lessonpress.syntax.scope import Scope
from lessonpress.theme.fragment import Fragment

_ROWS_SHOWN = 1_000  # unless `rows` asks for more; the page says when rows are left out
_ROWS_SEARCHED = 50
_EXACT_DECIMALS, _ROUNDED_DECIMALS = 6, 4
_TINY = 1e-4  # anything smaller is written with a power of ten
# A comma right after the colon, or before a precision, is a thousands separator. One in
# brackets is part of a name, as in pandas' "(0, 18]".
_BETWEEN_COLUMNS = re.compile(r"(?<![:+]),\s*(?![\s.]|\d{3}\b|[^(\[,;]*[)\]])|;\s*")
_COLUMN = re.compile(r"(?P<key>.+?)(?::(?P<format>\S*))?(?:\s+as\s+(?P<heading>.+))?")


class Column(Payload, frozen=True):
    heading: str
    numeric: bool
    cells: list[str]


class Table(Payload, frozen=True):
    columns: list[Column]
    shown: int  # of its rows
    total: int


def _resolve(node: Node, scope: Scope) -> Node:
    rows = recorded_rows(node, scope)
    shown = rows[: int(number_option(node, scope, "rows", whole=True) or _ROWS_SHOWN)]
    keys = list(dict.fromkeys(key for row in shown for key in row))
    columns = []
    chosen = _columns(node, scope, keys)
    scope.report.weigh(node.line, len(shown) * len(chosen) * limits.CELL_BYTES)
    for key, spec, heading in chosen:
        values = [row.get(key) for row in shown]
        present: list[Any] = [value for value in values if not _is_missing(value)]
        numeric = all(map(is_number, present))
        specs = _formats(values) if numeric and not spec else [spec] * len(values)
        name = f'the column "{key}"'
        cells = [_cell(*pair, name) for pair in zip(values, specs, strict=True)]
        for value, cell_spec, cell in zip(values, specs, cells, strict=True):
            scope.check_rounding(value, cell_spec, cell, name, node.line)
        columns.append(Column(heading, numeric, cells))
    return scope.filled(node, Table(columns, len(shown), len(rows)))


def _render(node: Node, page: Fragment) -> str:
    # Joined here, as a template is ten times slower over a long table.
    columns = []
    for column in node.payload_as(Table).columns:
        opening = '<td class="right">' if column.numeric else "<td>"
        columns.append([f"{opening}{escape(cell)}</td>" for cell in column.cells])
    rows = "".join(f"<tr>{''.join(row)}</tr>\n" for row in zip(*columns, strict=True))
    return page.template("blocks/table.html", node=node, rows=Markup(rows))


def _static(node: Node) -> Iterator[Node]:
    table = node.payload_as(Table)
    head = (
        Node("th", 0, "", (Node("text", 0, one.heading),), Alignment("right" * one.numeric))
        for one in table.columns
    )
    rows = [
        Node("tr", 0, "", tuple([Node("td", 0, "", (Node("text", 0, cell),)) for cell in row]))
        for row in zip(*(column.cells for column in table.columns), strict=True)
    ]
    body = wrap("tbody", *rows[:_ROWS_SEARCHED], wrap("unsearched", *rows[_ROWS_SEARCHED:]))
    yield from (Node("source", payload=named_record(node)), *caption(node))
    yield wrap("pipe_table", wrap("thead", wrap("tr", *head)), body)
    if table.shown < table.total:
        yield wrap(
            "paragraph", words("rows_shown", shown=f"{table.shown:,}", total=f"{table.total:,}")
        )


def _columns(node: Node, scope: Scope, keys: list[str]) -> list[tuple[str, str, str]]:
    """Key, format and heading of each column in `columns="depth, test:.1% as Test score"`."""
    if not option(node, scope, "columns"):
        return [(key, "", key) for key in keys]
    columns = []
    # Split before the values go in, so that a comma in one of them is only text.
    for written in filter(None, _BETWEEN_COLUMNS.split(node.options["columns"])):
        text = scope.text(written, node.line).strip()
        column = _COLUMN.fullmatch(text)
        if text in keys or not column:
            key, spec, heading = text, "", text
        else:
            key, spec = column["key"].strip(), column["format"] or ""
            heading = column["heading"] or key
        columns.append((find_column(node, key, keys), check_format(spec), heading))
    return columns


def _cell(value: Any, spec: str, name: str) -> str:
    """A table shows what a sentence may not: a gap, an infinity, a grid search's settings."""
    if _is_missing(value):
        return "–"
    if value in (math.inf, -math.inf):
        return "∞" if value > 0 else "−∞"
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_cell(item, spec, name)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(_cell(item, spec, name) for item in value)
    return show(value, spec, name)


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _formats(values: list[Any]) -> list[str]:
    sizes = [abs(value) if isinstance(value, float) else None for value in values]
    shared = _shared_format([size for size in sizes if size and _TINY <= size < math.inf])
    return ["" if size is None else ".3g" if 0 < size < _TINY else shared for size in sizes]


def _shared_format(sizes: list[float]) -> str:
    """The fewest decimals that a column needs, so that its points line up."""
    for decimals in range(_EXACT_DECIMALS + 1):
        if all(math.isclose(round(n, decimals), n, rel_tol=1e-14, abs_tol=1e-9) for n in sizes):
            return f".{decimals}f"
    # The smallest keeps three significant digits.
    return f".{max(_ROUNDED_DECIMALS, 2 - math.floor(math.log10(min(sizes))))}f"


TABLE = Block(
    "table",
    _render,
    _static,
    "name",
    needs="the key of a recorded table",
    options=("columns", "rows"),
    resolve=_resolve,
    made=named_record,
    numbered="by lesson",
    anchored=True,
)
