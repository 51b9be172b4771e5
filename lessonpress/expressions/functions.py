"""The functions that a placeholder may call."""

import math
from collections.abc import Callable
from typing import Any

from lessonpress import limits
from lessonpress.expressions.formats import is_number, show
from lessonpress.expressions.picks import Row
from lessonpress.problems import Mistake


def _plural(count: Any, one: str, many: str | None = None) -> str:
    number = show(count, "," if isinstance(count, int) else "")
    if not is_number(count):
        raise Mistake(f'plural() counts numbers, and "{number}" is text', "record the number")
    return f"{number} {one if count == 1 else many or one + 's'}"


def _round(number: float, digits: int | None = None) -> float:
    if digits and abs(digits) > limits.FORMAT_WIDTH:
        raise Mistake(f"round() takes at most {limits.FORMAT_WIDTH} digits")
    return round(number, digits)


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
        return function(values)

    return call


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "len": len,
    "min": _over_values(min),
    "max": _over_values(max),
    "sum": _over_values(sum),
    "abs": abs,
    "round": _round,
    "plural": _plural,
}
