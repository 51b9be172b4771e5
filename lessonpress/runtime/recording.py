"""`record` and `record_tree`: name a value, so that the lesson can quote it."""

import json
import keyword
import re
import reprlib
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import msgpack

from lessonpress.model.problems import Mistake
from lessonpress.model.results import Record
from lessonpress.runtime import session
from lessonpress.runtime.portable.plain import SMALLER, plain
from lessonpress.runtime.watch.callers import is_being_reimported
lazy from lessonpress.runtime.portable.trees.describe import describe_tree

MOST_BYTES = 64_000_000
RESERVED = {"true", "false", "none", "True", "False", "None", "and", "or", "not", "if", "else"}
RESERVED |= {"in", "is", "assert"}


def record[T](key: str, value: T) -> T:
    """Make `value` available to the lesson as `<< key >>`, and return it."""
    if is_being_reimported():
        return value
    _check_key(key)
    snapshot = plain(value, key)
    build = session.current("record")
    if build is None:
        print(f"{key} = {_brief(snapshot)}")
        return value
    made = _record(key, snapshot, build.reporter.here().place)
    earlier = build.records.setdefault(key, made)
    build.made(f"record {key}")
    if earlier is not made and not _same(earlier.stored, made.stored):
        raise Mistake(
            f'"{key}" is recorded again with another value',
            "give each value its own key; in a loop, collect a list and record it once",
            f"{earlier.place} recorded {_brief(earlier.value)}\nand now it is {_brief(snapshot)}",
        )
    return value


def record_tree(
    key: str | None,
    model: Any,
    X: Any,
    y: Any,
    *,
    labels: Mapping[Any, str] | Sequence[str] | None = None,
    units: Mapping[Any, str] | None = None,
    categories: Mapping[Any, Mapping[Any, str]] | None = None,
    classes: Mapping[Any, str] | Sequence[str] | None = None,
    positive: Any = None,
    tree: int | None = None,
    sample_weight: Any = None,
    points: bool = True,
    wording: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """Record a fitted tree for `::: tree KEY`, and return its nested nodes.

    key: None only returns the nodes, as for the rows of a slider.
    model: a decision tree, a forest (with `tree`), or a Pipeline or search that ends in one.
    X, y: the rows that it was fitted on, as they were given to `fit`.
    labels, units: by column name or position; "y" stands for a regression's target.
    categories: names for a column's codes, such as {"sex": {0: "female", 1: "male"}}.
    classes: names for the class labels.
    positive: which of two classes the notes count.
    tree: which tree of a forest to draw, from 0.
    sample_weight: the weights given to `fit`, if any.
    points: False keeps training rows out of the scatter plot.
    wording: replacements for the English phrases.
    """
    words = {"labels": labels, "units": units, "categories": categories, "wording": wording}
    root = describe_tree(
        model,
        X,
        y,
        classes=classes,
        positive=positive,
        tree=tree,
        sample_weight=sample_weight,
        points=points,
        **words,
    )
    return root if key is None else record(key, root)


def _check_key(key: object) -> None:
    if not isinstance(key, str):
        raise Mistake("record() takes a name first, then the value", 'write record("name", value)')
    if not key.isidentifier() or key in RESERVED or key != unicodedata.normalize("NFC", key):
        usable = re.sub(r"\W+", "_", unicodedata.normalize("NFC", key)).strip("_")
        if not usable.isidentifier() or usable in RESERVED or keyword.iskeyword(usable):
            usable = f"value_{usable}".rstrip("_")
        raise Mistake(
            f'"{key}" cannot be written in a placeholder',
            f'name it like a Python variable: "{usable}"',
        )


def _record(key: str, snapshot: Any, place: str) -> Record:
    try:
        try:
            made, size = Record(snapshot, place), len(msgpack.encode(snapshot))
        except OverflowError:
            text = json.dumps(snapshot)
            made, size = Record(text, place, as_json=True), len(text)
    except UnicodeEncodeError:
        hint = "it was probably read with the wrong encoding"
        raise Mistake(f'"{key}" holds text that is not valid Unicode', hint) from None
    except ValueError:
        message = f'"{key}" holds an integer with more digits than Python will write'
        raise Mistake(message, "record its logarithm") from None
    if size > MOST_BYTES:
        raise Mistake(f'"{key}" is too large to record: the limit is {MOST_BYTES:,} bytes', SMALLER)
    return made


def _same(first: Any, second: Any) -> bool:
    # NaN is not equal to itself, but its bytes are.
    return bool(first == second) or msgpack.encode(first) == msgpack.encode(second)


def _brief(snapshot: Any) -> str:
    return reprlib.Repr(maxlevel=3, maxdict=8, maxstring=200, maxother=200).repr(snapshot)
