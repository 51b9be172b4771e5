"""Turns a DataFrame into the table that a cell shows, with pandas' own number formats."""

from typing import Any

from lessonpress.model.results import Frame

GAP = "…"
USUAL_ROWS = 30  # unless the author sets pandas' display.max_rows
MOST_ROWS, MOST_COLUMNS = 1_000, 100


def frame_of(table: Any) -> Frame:
    import pandas as pd

    most_rows = pd.get_option("display.max_rows") or MOST_ROWS
    most_rows = USUAL_ROWS if most_rows == 60 else min(most_rows, MOST_ROWS)
    most_columns = min(pd.get_option("display.max_columns") or MOST_COLUMNS, MOST_COLUMNS)
    rows = _ends(
        len(table), most_rows, min(pd.get_option("display.min_rows") or most_rows, most_rows)
    )
    columns = _ends(table.shape[1], most_columns, most_columns)
    part = table.iloc[rows, columns]
    labels = [_texts(pd.Series(part.index.get_level_values(n))) for n in range(part.index.nlevels)]
    values = [_texts(column) for _, column in part.items()]
    header = [
        [""] * (len(labels) - 1) + [_name(name), *map(str, part.columns.get_level_values(level))]
        for level, name in enumerate(part.columns.names)
    ]
    names = [_name(name) for name in part.index.names]
    if any(names) and header[-1][len(labels) - 1]:
        header.append(names + [""] * len(values))
    elif any(names):
        header[-1][: len(labels)] = names
    numeric = [False] * len(labels) + [dtype.kind in "iufc" for dtype in part.dtypes]
    body = [list(row) for row in zip(*labels, *values, strict=True)]
    if len(columns) < table.shape[1]:
        middle = len(labels) + len(columns) // 2
        numeric.insert(middle, False)
        for row in header + body:
            row.insert(middle, GAP)
    if len(rows) < len(table):
        body.insert(len(rows) // 2, [GAP] * len(numeric))
    grids = tuple(map(tuple, header)), tuple(map(tuple, body))
    return Frame(*grids, len(labels), tuple(numeric), table.shape, part.shape != table.shape)


def _ends(length: int, most: int, kept: int) -> list[int]:
    half = max(kept // 2, 1)
    return list(range(length)) if length <= most else [*range(half), *range(length - half, length)]


def _name(name: object) -> str:
    return "" if name is None else str(name)


def _texts(column: Any) -> list[str]:
    # One value to a line, since pandas escapes line breaks; a categorical adds a footer.
    text = column.reset_index(drop=True).to_string(index=False, header=False, max_rows=None)
    return [line.strip() for line in text.split("\n")[: len(column)]]
