"""How a value reads in a sentence."""

import math
import re
from functools import lru_cache
from typing import Any

from lessonpress.model import limits
from lessonpress.model.problems import Mistake, listed
from lessonpress.syntax.expressions.indexing import Column

_FORMAT = re.compile(r"(?:.?[<>=^])?[-+ ]?z?#?(\d*)[,_]?(?:\.(\d+))?[bdeEfFgGnosxX%]?")
_UP_TO_SIGN = re.compile(r"((?:.?[<>=^])?[-+ ]?)z?")
MISPLACED_TRUTH = "check the brackets, as in abs(a - b) < 0.01; sum() counts what is true"


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def check_format(spec: str) -> str:
    match = _FORMAT.fullmatch(spec)
    if not match:
        raise Mistake(f'"{spec}" is not a format', 'use an f-string format: ".1%", ".2f" or ","')
    if any(len(size) > 6 or int(size or 0) > limits.FORMAT_WIDTH for size in match.groups("")):
        raise Mistake(f'the format "{spec}" is wider than the limit of {limits.FORMAT_WIDTH}')
    return spec


def show(value: Any, spec: str = "", name: str = "this value") -> str:
    if value is None:
        raise Mistake(f"{name} is None", "record a number or text for it")
    if isinstance(value, dict):
        hint = f"name one of its items: {listed(f'{name}.{key}' for key in list(value)[:4])}"
        raise Mistake(f"{name} is a whole dict, not one value", hint)
    if isinstance(value, Column):
        rows, _, column = name.rpartition(".")
        hint = f"pick a row first, as in {rows or 'rows'}[0].{column if rows else 'column'}"
        raise Mistake(f"{name} is a whole column, not one value", f"{hint}, or use max({name})")
    if isinstance(value, list):
        hint = f'pick an item, as in {name}[0], or show it with "::: table {name}"'
        raise Mistake(f"{name} is a whole list, not one value", hint)
    if isinstance(value, complex) or (isinstance(value, float) and not math.isfinite(value)):
        hint = "look for missing values or a division by zero in the script"
        raise Mistake(f"{name} is {'NaN' if value != value else value}", hint)
    if isinstance(value, bool) and spec.endswith(tuple("eEfFgG%")):
        raise Mistake(
            f'{name} is {value}, and the format "{spec}" is for numbers', "drop the format"
        )
    if isinstance(value, float) and spec in ("", ",", "_", "+"):
        # Twelve digits hide the noise of arithmetic; large numbers need more to stay whole.
        value = float(f"{value:.12g}" if abs(value) < 1e8 else f"{value:.15g}")
    try:
        return format(value, _without_minus_zero(spec) if isinstance(value, float) else spec)
    except ValueError, OverflowError:
        kind = "text" if isinstance(value, str) else "a number of another kind or size"
        hint = "record the number itself" if isinstance(value, str) else 'try ".0f"'
        raise Mistake(f'the format "{spec}" does not fit {name}, which is {kind}', hint) from None


@lru_cache(maxsize=1024)
def _without_minus_zero(spec: str) -> str:
    """With Python's `z`, which keeps the `+` that a format asks for."""
    return _UP_TO_SIGN.sub(r"\1z", spec, count=1)
