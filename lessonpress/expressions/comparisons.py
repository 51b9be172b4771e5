"""Compares recorded values, and refuses where Python and pandas would give different answers."""

import math
import operator
import re
from typing import Any

from lessonpress.expressions.picks import find_label
from lessonpress.problems import Mistake

_OPERATORS = {"eq": operator.eq, "ne": operator.ne, "lt": operator.lt, "lteq": operator.le}
_OPERATORS |= {"gt": operator.gt, "gteq": operator.ge}
_SEVERAL = (list, tuple, dict)
_NUMBER = re.compile(r"[-+]?\d[\d.,]*%?")


def compare(left: Any, *steps: tuple[str, Any]) -> bool:
    """A chain such as `a < b <= c`, with each operator under Jinja's name for it."""
    for name, right in steps:
        if not _holds(left, name, right):
            return False
        left = right
    return True


def _holds(left: Any, name: str, right: Any) -> bool:
    if name in ("in", "notin"):
        return _is_in(left, right) == (name == "in")
    sides = left, right
    if any(isinstance(side, float) and math.isnan(side) for side in sides):
        raise Mistake("this compares NaN", "look for missing values in the script")
    several = [isinstance(side, _SEVERAL) for side in sides]
    if any(several) and None not in sides and not (all(several) and name in ("eq", "ne")):
        hint = "compare min() or max() of them, or record the answer, as in (a > b).all()"
        raise Mistake("several values cannot be compared at once", hint)
    for text, number in (sides, sides[::-1]):
        if isinstance(text, str) and type(number) in (int, float) and _NUMBER.fullmatch(text):
            hint = "record the number itself, or put the other side in quotes"
            raise Mistake(f'the text "{text}" is compared with a number', hint)
    return bool(_OPERATORS[name](left, right))


def _is_in(item: Any, values: Any) -> bool:
    is_table = isinstance(values, list) and all(isinstance(row, dict) for row in values)
    if is_table and not isinstance(item, dict):
        values = {name: None for row in values for name in row}  # as a DataFrame has its columns
    if not isinstance(values, dict):
        return item in values
    if find_label(values, item) is not None:
        return True
    joined = next((key for key in values if key.startswith(f"{item} ")), None)
    if joined and all(" " in key for key in values):
        hint = "labels with several levels are joined by a space; give the whole label"
        raise Mistake(f'"{item}" is only the start of the label "{joined}"', hint)
    return False
