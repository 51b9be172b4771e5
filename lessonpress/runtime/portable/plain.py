"""Copies a value into plain data: None, bool, int, float, str, lists and str-keyed dicts."""

import dataclasses
import datetime
import enum
import math
import numbers
import sys
from collections.abc import Collection, Mapping
from contextlib import suppress
from decimal import Decimal
from pathlib import PurePath
from typing import Any

from .mistakes import Mistake

MOST_ITEMS = 5_000_000
MOST_DEPTH = 150
KEEPS_CENTS = 10**13  # below this, a float keeps any number's first two decimals
SMALLER = "record a summary, or only the rows that the lesson shows"


def plain(value: object, key: str) -> Any:
    return _Copier(key).copy(value, 0)


class _Copier:
    def __init__(self, key: str) -> None:
        self.key = key
        self.items = 0
        # Not imported here: a value can be of their types only if the script has imported them.
        self.numpy: Any = sys.modules.get("numpy")
        self.pandas: Any = sys.modules.get("pandas")

    def copy(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if value is None or kind is str or kind is float or kind is int or kind is bool:
            return value
        if depth > MOST_DEPTH:
            raise Mistake(
                f'"{self.key}" holds itself, or is nested more than {MOST_DEPTH} levels deep',
                "record a flatter summary",
            )
        if kind is list or kind is tuple:
            return self._list(value, depth)
        if kind is dict:
            return self._dict(list(value), list(value.values()), depth)
        if self.pandas and (kind.__module__ or "").startswith("pandas"):
            return self._from_pandas(value, depth)
        if self.numpy and isinstance(value, self.numpy.ndarray | self.numpy.generic):
            return self._from_numpy(value, depth)
        return self._other(value, depth)

    def _other(self, value: Any, depth: int) -> Any:
        if isinstance(value, enum.Enum):
            return self.copy(value.value, depth + 1)
        if isinstance(value, str):
            return str.__str__(value) + ""
        if isinstance(value, numbers.Integral):
            return int(value)
        if isinstance(value, numbers.Rational | Decimal):
            return self._exact(value)
        if isinstance(value, numbers.Real):
            return float(value)
        if isinstance(value, datetime.datetime):
            return value.isoformat(" ").removesuffix(" 00:00:00")
        if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
            return str(value)
        if isinstance(value, PurePath) and not value.is_absolute():
            return value.as_posix()
        if self.pandas and isinstance(value, self.pandas.DataFrame | self.pandas.Series):
            return self._from_pandas(value, depth)
        if isinstance(value, Mapping):
            return self._dict(list(value), list(value.values()), depth)
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            items = self._dict(value._fields, value, depth)
            for name in getattr(value, "_extra_fields", ()):  # SciPy's, such as a t-test's `df`
                with suppress(Mistake):  # it may be a fitted model
                    items[name] = self.copy(getattr(value, name), depth + 1)
            return items
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            names = [field.name for field in dataclasses.fields(value)]
            return self._dict(names, [getattr(value, name) for name in names], depth)
        if isinstance(value, set | frozenset):
            return sorted(self._list(value, depth), key=_in_order)
        if hasattr(value, "to_dicts"):  # Polars
            return self.copy(value.to_dicts(), depth + 1)
        if hasattr(value, "tolist") and not isinstance(value, type):  # tensors
            return self.copy(value.tolist(), depth + 1)
        is_model = hasattr(value, "fit")  # an ensemble is a collection too
        if isinstance(value, Collection) and not (is_model or isinstance(value, bytes | bytearray)):
            return self._list(value, depth)
        raise self._unfit(value)

    def _exact(self, value: Any) -> int | float:
        """A Decimal or a Fraction, as a float unless that would change digits that a page shows."""
        if isinstance(value, Decimal) and not value.is_finite():
            return math.nan if value.is_nan() else float(value)
        if value == 0 or sys.float_info.min <= abs(value) < KEEPS_CENTS:
            return float(value)
        if abs(value) <= sys.float_info.max and type(value)(repr(float(value))) == value:
            return float(value) if abs(value) < 2**53 else int(value)
        if abs(value) < Decimal("1e4300") and value == int(value):  # Python writes no longer one
            return int(value)
        raise Mistake(
            f'"{self.key}" holds a {type(value).__name__} with digits that a float would lose',
            "record str(value) to keep them all, or round(value) or float(value) to let them go",
        )

    def _from_numpy(self, value: Any, depth: int) -> Any:
        self._count(value.size)
        kind = value.dtype.kind
        if value.dtype.names:
            if value.ndim:
                return self._list(value, depth)
            return self._dict(value.dtype.names, [value[n] for n in value.dtype.names], depth)
        if kind == "f" and value.dtype.itemsize < 8:
            # The shortest digits that name a float32, not those of the nearest float64.
            return value.astype(str).astype(float).tolist()
        if kind == "f":
            return value.astype(float).tolist()
        if kind in "biuU":
            return value.tolist()
        self.items -= value.size
        if kind in "mM":
            return self._list(value, depth) if value.ndim else self._time(value, depth)
        return self.copy(value.tolist(), depth + 1)

    def _time(self, value: Any, depth: int) -> Any:
        """As Python writes it; as NumPy does, where Python has no such date or length of time."""
        if value is self.numpy.ma.masked or self.numpy.isnat(value):
            return None
        if self.numpy.datetime_data(value.dtype)[0] not in ("Y", "M", "generic"):
            in_python = value.astype(f"{value.dtype.kind}8[us]")
            if in_python == value and not isinstance(in_python.item(), int):
                return self.copy(in_python.item(), depth + 1)
        return str(value).replace("T", " ")

    def _from_pandas(self, value: Any, depth: int) -> Any:
        pandas = self.pandas
        if value is pandas.NA or value is pandas.NaT:
            return None
        if isinstance(value, pandas.DataFrame):
            return self._rows(value, depth)
        if isinstance(value, pandas.Series):
            items = self._column(value, depth)
            # The labels of value_counts() are classes, even when they happen to run 0, 1, 2.
            is_tally = str(value.name) in ("count", "proportion")
            is_tally = is_tally and not isinstance(value.index, pandas.RangeIndex)
            if _is_row_numbers(value.index) and not is_tally:
                return items
            return dict(zip(self._names(self._column(value.index, depth)), items, strict=True))
        if isinstance(value, pandas.Index | pandas.api.extensions.ExtensionArray):
            return self._column(value, depth)
        if isinstance(value, pandas.Interval | pandas.Period):
            return str(value)
        return self._other(value, depth)

    def _column(self, column: Any, depth: int) -> list[Any]:
        if isinstance(column.dtype, self.numpy.dtype) and column.dtype.kind in "biuf":
            return list(self._from_numpy(column.to_numpy(), depth))
        array = getattr(column, "array", column)
        if "float32" in str(getattr(array, "categories", array).dtype).lower():
            # One by one, since iterating would make float64s of them.
            column = [array[position] for position in range(len(array))]
        return self._list(column, depth)

    def _rows(self, frame: Any, depth: int) -> list[dict[str, Any]]:
        labels = [self.copy(label, depth + 1) for label in frame.columns]
        columns = [self._column(column, depth) for _, column in frame.items()]
        index = frame.index
        # Even 0, 1, 2 are labels when they were given or grouped by, as classes and clusters are.
        numbered = isinstance(index, self.pandas.RangeIndex) and _is_row_numbers(index)
        for level in reversed(range(0 if numbered else index.nlevels)):
            name = self.copy(index.names[level], depth + 1)
            values = self._column(index.get_level_values(level), depth)
            if name is not None and name in labels:
                if repr(columns[labels.index(name)]) == repr(values):  # NaN is not equal to NaN
                    continue
                name = None  # that column holds something else, such as each group's count
            alone = index.nlevels == 1 and "index" not in labels
            labels.insert(0, ("index" if alone else f"level_{level}") if name is None else name)
            columns.insert(0, values)
        names = self._names(labels)
        across = " ".join(str(name) for name in frame.columns.names if name not in (None, ""))
        if across and (corner := len(names) - len(frame.columns)):
            names[corner - 1] += f" \\ {across}"  # or a crosstab's columns would read as its rows
        return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]

    def _list(self, values: Collection[Any], depth: int) -> list[Any]:
        self._count(len(values))
        return [self.copy(value, depth + 1) for value in values]

    def _dict(self, keys: Collection[Any], values: Collection[Any], depth: int) -> dict[str, Any]:
        names = self._names([self.copy(key, depth + 1) for key in keys])
        return dict(zip(names, self._list(values, depth), strict=True))

    def _names(self, labels: list[Any]) -> list[str]:
        names: dict[str, None] = {}
        for label in labels:
            parts = label if isinstance(label, list) else [label]
            name = " ".join(str(part) for part in parts if part != "")
            if name in names:
                raise Mistake(
                    f'"{self.key}" has two columns or entries named "{name}"',
                    "rename one of them; for a Series, record list(series) to drop its labels",
                )
            names[name] = None
        return list(names)

    def _count(self, items: int) -> None:
        self.items += items
        if self.items > MOST_ITEMS:
            raise Mistake(
                f'"{self.key}" is too large to record: the limit is {MOST_ITEMS:,} values',
                SMALLER,
            )

    def _unfit(self, value: object) -> Mistake:
        hint = "record numbers, text, lists, dicts or tables; str(value) records its text"
        if hasattr(value, "fit"):
            hint = "record a model's scores or settings; record_tree() records a tree"
        elif hasattr(value, "savefig") or hasattr(value, "figure"):
            hint = "save_fig() saves a figure"
        elif callable(value):
            hint = "call it, with (), to get its value"
        elif hasattr(value, "__next__"):
            hint = "wrap it in list()"
        return Mistake(
            f'"{self.key}" holds a {type(value).__name__}, which cannot be recorded', hint
        )


def _is_row_numbers(index: Any) -> bool:
    """Whether each label is its own position, so that a list answers a lookup as pandas does."""
    unnamed_integers = index.nlevels == 1 and index.name is None and index.dtype.kind in "iu"
    return bool(unnamed_integers and not index.hasnans and list(index) == [*range(len(index))])


def _in_order(item: Any) -> tuple[int, Any]:
    if isinstance(item, list):
        return 2, [_in_order(part) for part in item]
    return (0, item) if isinstance(item, int | float) and item == item else (1, str(item))
