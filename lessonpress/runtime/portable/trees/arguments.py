"""Matches the names that an author gave to the data's columns, codes and classes, or refuses."""

import sys
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from traceback import walk_stack
from typing import Any

import pandas as pd

from ..mistakes import Mistake
from .order import better_order, resembles

MOST_SHOWN = 12
NO_AND_YES = (["0", "1"], ["false", "true"], ["no", "yes"])


def as_dict(option: str, given: Any) -> dict[Any, Any]:
    if given is None:
        return {}
    if _has_keys(given):
        return dict(given)
    raise Mistake(f"{option} must be a dict", f'write {option}={{"name": ...}}')


def by_column(option: str, given: Any, columns: Mapping[Any, str]) -> dict[Any, Any]:
    """`columns` has the key of each column in order, and its name if the data gives it one."""
    keys, own = list(columns), list(columns.values())
    if option == "labels" and (names := _as_list(option, given)) is not None:
        if len(names) != len(keys) and not (keys and all(map(resembles, own, names))):
            raise Mistake(
                f"labels is a list of {len(names)}, and X has {len(keys)} columns",
                f"list one for each column, or write {_dict_of(option, keys[:1], names[:1])}",
            )
        found, placed = dict(zip(keys, names, strict=False)), dict(enumerate(names))
    else:
        found = placed = as_dict(option, given)
    if option != "categories" and all(own) and any(i in placed for i in range(len(keys))):
        # Of units, compare only columns that have one: a unit often occurs in another's name.
        places = [i for i in range(len(keys)) if option == "labels" or i in placed]
        names = [str(placed.get(i, found.get(keys[i], ""))) for i in places]
        if order := better_order([own[i] for i in places], names):
            raise _out_of_order(option, [keys[i] for i in places], names, order)
    return found


def by_class(given: Any, labels: list[Any], own: list[str], y: Any) -> dict[Any, Any]:
    names = _as_list("classes", given)
    if names is None:
        found = as_dict("classes", given)
        if not all(
            label in found for label in labels
        ):  # extra names are fine if every one is named
            refuse_unknown("classes", found, labels, "class")
        return found
    if len(names) != len(labels):
        raise Mistake(
            f"classes must name each of the tree's {len(labels)} classes",
            f"give a name for each of {labels[:MOST_SHOWN]}, in that order, or a dict",
        )
    order = better_order(own, names, opposites=len(labels) == 2)
    if not order and not any(map(resembles, own, names)):
        order = _order_in_y(y, labels, own, names)
    if order:
        raise _out_of_order("classes", labels, names, order)
    return dict(zip(labels, names, strict=True))


def _order_in_y(y: Any, labels: list[Any], own: list[str], names: list[str]) -> list[int]:
    """The order that `y` implies: a categorical's own, or 1 for "survived" in `survived`."""
    if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        listed = [label for label in y.dtype.categories if label in labels]
        if listed != labels:
            return [listed.index(label) for label in labels]
    target = getattr(y, "name", None)
    if isinstance(target, str) and [name.lower() for name in own] in NO_AND_YES:
        is_spelt = len(names[0].split()) == 1 and not resembles(target, names[1])
        if is_spelt or all(resembles(target, name) for name in names):
            return better_order([f"not {target}", target], names, opposites=True)
    return []


def name_codes(
    column: str, given: Any, codes: Sequence[Any], texts: Sequence[str], dropped: int = 0
) -> list[str]:
    """The name of each of a column's codes or levels; its text, where the author gave none.

    `dropped` is how many more it had, before `get_dummies` left them out.
    """
    option = f"categories[{column!r}]"
    if given is not None and not _has_keys(given):
        raise Mistake(f"{option} must be a dict", 'name each code, as in {0: "low", 1: "high"}')
    found = as_dict(option, given)
    found = {str(key): name for key, name in found.items()} | found
    keys = [code if code in found else text for code, text in zip(codes, texts, strict=True)]
    if not all(key in found for key in keys):  # extra names are fine if every one is named
        known = {*codes, *texts}
        spare = [key for key in as_dict(option, given) if not {key, str(key)} & known]
        refuse_unknown(option, spare[dropped:], codes, "value")
    names = [str(found.get(key, key)) for key in keys]
    if found:
        refuse_repeats(option, names, "values")
    return names


def refuse_repeats(option: str, names: Sequence[str], noun: str) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        message = f'{option} gives two {noun} the same name, "{repeated[0]}"'
        raise Mistake(message, "give each a name of its own")


def refuse_unknown(option: str, given: Iterable[Any], known: Iterable[Any], noun: str) -> None:
    known = list(known)
    for key in given:
        if key not in known:
            names = sorted({repr(name) for name in known})
            close = get_close_matches(repr(key), names, n=1, cutoff=0.7)
            listed = ", ".join(names[:MOST_SHOWN])
            hint = f"did you mean {close[0]}?" if close else f"use one of {listed}"
            raise Mistake(f"{option} names {key!r}, but there is no such {noun}", hint)


def refuse_unused(
    option: str, given: Collection[Any], asked: set[Any], columns: Collection[Any]
) -> None:
    """Refuse misspelt keys. Those of other tables pass, as one dict may serve several trees."""
    unused = [key for key in given if key not in asked and key != "y"]
    unnamed = {_gist(key): key for key in sorted(asked - {*given}, key=str) if isinstance(key, str)}
    for key in unused:
        if close := get_close_matches(_gist(str(key)), unnamed, n=1, cutoff=0.84):
            message = f'{option} names "{key}", but there is no such column'
            raise Mistake(message, f'did you mean "{unnamed[close[0]]}"?')
    if unused and not all(key in given for key in columns):
        # An array has no column names, whatever table it was cut from.
        elsewhere = _columns_in_the_script() if any(isinstance(c, str) for c in columns) else ()
        refuse_unknown(option, [key for key in unused if key not in elsewhere], columns, "column")


def _columns_in_the_script() -> set[Any]:
    scopes = [
        s for frame, _ in walk_stack(sys._getframe()) for s in (frame.f_locals, frame.f_globals)
    ]
    tables = [v for scope in scopes for v in list(scope.values()) if type(v) is pd.DataFrame]
    return {name for table in tables for name in table.columns if isinstance(name, str)}


def _has_keys(given: Any) -> bool:
    is_lookup = isinstance(given, pd.Series) and not isinstance(given.index, pd.RangeIndex)
    return is_lookup or isinstance(given, Mapping)


def _as_list(option: str, given: Any) -> list[str] | None:
    if given is None or _has_keys(given):
        return None
    if isinstance(given, str | set | frozenset) or not isinstance(given, Iterable):
        raise Mistake(f"{option} must be a dict or a list", f'write {option}={{"name": ...}}')
    return ["" if name is None else str(name) for name in given]


def _out_of_order(option: str, keys: list[Any], names: list[str], order: list[int]) -> Mistake:
    first = next(place for place, meant in enumerate(order) if place != meant and names[place])
    return Mistake(
        f'{option} goes by position, so {keys[first]!r} would get "{names[first]}"',
        f"say which is which, as in {_dict_of(option, keys, [names[place] for place in order])}",
    )


def _dict_of(option: str, keys: Sequence[Any], names: Sequence[str]) -> str:
    pairs = [f"{key!r}: {name!r}" for key, name in zip(keys, names, strict=False) if name]
    return f"{option}={{{', '.join(pairs[:MOST_SHOWN] + ['...'] * (len(pairs) > MOST_SHOWN))}}}"


def _gist(name: str) -> str:
    return name.partition(" (")[0].strip().lower()
