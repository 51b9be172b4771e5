"""The functions that a placeholder may call."""

import math
from collections.abc import Callable
from typing import Any

from lessonpress.model import limits
from lessonpress.model.problems import Mistake
from lessonpress.syntax.expressions.formats import MISPLACED_TRUTH, is_number, show
from lessonpress.syntax.expressions.indexing import Row
from lessonpress.syntax.numbers import NUMBER_TEXT


def number(value: Any, user: str) -> Any:
    """The value, if the operator or function named `user` can take it as a number."""
    if isinstance(value, bool):
        raise Mistake(f"{user} needs a number, and was given {value}", MISPLACED_TRUTH)
    if isinstance(value, list | dict):
        # Python would join two lists end to end, where pandas adds them row by row.
        raise Mistake(f"{user} cannot work on several values", "do that in the script")
    if not is_number(value):
        raise Mistake(f"{user} needs a number, not {value!r:.40}", "record numbers as numbers")
    return value


def _plural(count: Any, one: str, many: str | None = None) -> str:
    shown = show(number(count, "plural()"), "," if isinstance(count, int) else "")
    return f"{shown} {one if count == 1 else many or one + 's'}"


def _round(value: float, digits: int | None = None) -> Any:
    if digits and abs(digits) > limits.FORMAT_WIDTH:
        raise Mistake(f"round() takes at most {limits.FORMAT_WIDTH} digits")
    return round(number(value, "round()"), digits)


def _over_values(function: Callable[[Any], Any]) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        values = arguments[0] if len(arguments) == 1 else arguments
        if isinstance(values, Row):
            message = f"{function.__name__}() of a whole row would take in its label too"
            raise Mistake(message, "name the columns, or work it out in the script")
        if isinstance(values, dict):  # Python would take the keys, which no sentence means
            values = values.values()
        # With a NaN among them, min and max answer by the order of the values.
        if any(isinstance(value, float) and math.isnan(value) for value in values):
            raise Mistake(f"{function.__name__}() was given NaN", "drop it in the script")
        if any(isinstance(value, str) and NUMBER_TEXT.fullmatch(value) for value in values):
            message = f"{function.__name__}() was given digits that are text"
            raise Mistake(message, "record numbers as numbers")
        if len(arguments) > 1 and len({isinstance(value, bool) for value in values}) > 1:
            message = f"{function.__name__}() mixes numbers with true or false"
            raise Mistake(message, MISPLACED_TRUTH)
        return function(values)

    return call


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "len": len,
    "min": _over_values(min),
    "max": _over_values(max),
    "sum": _over_values(sum),
    "abs": lambda value: abs(number(value, "abs()")),
    "round": _round,
    "plural": _plural,
}
