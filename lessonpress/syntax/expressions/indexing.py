"""Indexing into recorded rows and labels. It refuses where pandas would mean something else."""

from collections.abc import Collection
from itertools import chain
from typing import Any

from lessonpress.model.problems import Mistake, listed, nearest


class Column(list[Any]):
    """A table's column. It refuses `[0]`, which pandas would take as a label, not a position."""


class Row(dict[str, Any]):
    """A table's row. It includes its label, so `sum` refuses it: pandas would leave that out."""


def find_label(items: Collection[str], label: Any) -> str | None:
    """Keys are recorded as text, so 3 must find "3", or "3.0".

    The corner of a crosstab, "true \\ pred", also answers to the name of its rows.
    """
    is_whole = type(label) in (int, float) and label % 1 == 0
    spellings = (str(label), *((f"{int(label)}", f"{int(label)}.0") if is_whole else ()))
    corners = (key for key in items if key.startswith(f"{label} \\ "))
    return next(chain((key for key in spellings if key in items), corners), None)


def pick(owner: Any, label: Any) -> Any:
    """Records are plain data: a dot reaches their items and never a Python attribute."""
    if isinstance(label, tuple):
        return _pick_by_axes(owner, label)
    if isinstance(owner, dict):
        if (key := find_label(owner, label)) is None:
            hint = nearest(str(label), owner, f"there are {listed(owner)}")
            raise Mistake(f'there is no item "{label}"', hint)
        return owner[key]
    if isinstance(label, slice) and isinstance(owner, str | list):
        return owner[label]
    if not isinstance(owner, list):
        raise Mistake(f'{owner!r:.40} is a single value, with no item "{label}"')
    if isinstance(label, list):
        raise Mistake("a list cannot pick several items", "pick them in the script")
    if isinstance(label, str):
        return Column(pick(row, label) for row in owner)
    if isinstance(owner, Column) and isinstance(label, int):
        hint = f"pick the row first, counting from 0, as in rows[{label}].column"
        raise Mistake(f"[{label}] after a column could mean a position or a label", hint)
    if isinstance(label, int) and not -len(owner) <= label < len(owner):
        hint = f"the list has {len(owner)} items, counted from 0"
        raise Mistake(f"there is no item [{label}]", hint)
    item = owner[label]
    return Row(item) if isinstance(item, dict) else item


def _pick_by_axes(owner: Any, labels: tuple[Any, ...]) -> Any:
    """`cm[0, 1]` as NumPy reads it, and `totals["a", "b"]` as pandas does."""
    if not labels:
        return owner
    if isinstance(owner[0] if isinstance(owner, list) and owner else owner, dict):
        return pick(owner, " ".join(map(str, labels)))  # as levels are recorded
    found = pick(owner, labels[0])
    if isinstance(labels[0], slice):
        return [pick(row, labels[1:]) for row in found]
    return pick(found, labels[1:])
