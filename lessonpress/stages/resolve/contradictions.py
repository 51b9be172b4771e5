"""Finds where rounding makes a sentence contradict its own true claim.

A claim says that two of its numbers differ if it turns false when either takes the other's place.
That holds for `a > b`, `a - b > 0` and `not a <= b`, and not for `abs(a - b) < 0.01`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise, product
from math import isclose
from typing import Any

from lessonpress.model.problems import Mistake
from lessonpress.syntax.expressions.evaluated import LARGEST, Evaluated
from lessonpress.syntax.expressions.formats import show
from lessonpress.syntax.expressions.rounding import read, telling_format

_NOISE = 1e-14
_MOST_NUMBERS = 16  # of one claim; pairs of them are tried
_OR_REWORD = "or say that they are about the same, and claim that"


class Shown:
    """A number on the page: a placeholder's, or one that was typed, which has no source."""

    def __init__(self, written: re.Match[str], source: Evaluated | None) -> None:
        self.text, self.source = written[0], source
        self.number, self.step, self.is_percent = read(written)
        self.spec = (source and source.format) or "%" * self.is_percent
        self.scale = 100 if self.spec.endswith("%") else 1
        self.value: Any = source.value if source and source.value in source.numbers else None

    def reading_of(self, number: float) -> float | None:
        """What a reader takes that number to be, if this shows it, as itself or as a percentage."""
        # A script may round or format a number before it records it. Few digits match by chance.
        if self.value is None:
            exact, is_rounded = self.number, bool(self.source) and len(self.text) > 2
        else:
            exact = self.value * self.scale
            is_rounded = _same(exact, self.number) and len(self.text.strip("-0.%")) > 1
        slack = self.step * 0.500001 * is_rounded
        for scale in (100, 1) if self.is_percent else (1, 100):
            if isclose(number * scale, exact, rel_tol=_NOISE, abs_tol=slack):
                return self.number if scale == 1 else float(f"{self.number / scale:.15g}")
        return None

    def would_be(self, old: float, new: float, value: float) -> bool:
        """Whether its expression gives that value, with one number in place of another."""
        found = self.source.swapping({old: new}) if self.source and self.uses(old) else None
        return isinstance(found, int | float) and abs(found) < LARGEST and _same(found, value)

    def uses(self, number: float) -> bool:
        return self.source is not None and number in self.source.numbers


def check_unequals(claim: Evaluated, own: list[Shown], nearby: list[Shown]) -> None:
    """`own` is in the claim's sentence, and `nearby` in its paragraph or table."""
    for low, high in combinations(sorted({0, *claim.numbers[:_MOST_NUMBERS]}), 2):
        mistake = _as_equal(low, high, own) or _as_no_gap(low, high, claim, own + nearby)
        if not (mistake or _are_told_apart(low, high, own + nearby)):
            mistake = _as_equal(low, high, nearby) or _as_noise(low, high, claim)
        swaps = ({old: new} for old, new in ((low, high), (high, low)) if old in claim.numbers)
        if mistake and all(claim.swapping(swap) is False for swap in swaps):
            raise mistake


def check_equals(claim: Evaluated, own: list[Shown]) -> None:
    if len(own) < 2:
        return
    floats = sorted(value for value in claim.compared().values() if isinstance(value, float))
    for number in (one for one, other in pairwise(floats) if _same(one, other)):
        by_name: dict[tuple[str, ...], dict[float, str]] = defaultdict(dict)
        for shown, reading in _showing(number, own):
            if shown.source:
                by_name[shown.source.names()][float(f"{reading:.12g}")] = shown.text
        for one, other in combinations(by_name.values(), 2):
            if not one.keys() & other.keys():
                texts = f"{min(one.values())} and {min(other.values())}"
                message = f"the sentence shows {texts} for numbers that its claim finds equal"
                raise Mistake(message, "give both the same format")


def _showing(number: float, numbers: list[Shown]) -> list[tuple[Shown, float]]:
    """With the other sign too, since -3.0 shows what `abs()` makes of it."""
    readings = ((one, sign, one.reading_of(sign * number)) for sign in (1, -1) for one in numbers)
    return [(one, sign * reading) for one, sign, reading in readings if reading is not None]


def _pairs(low: float, high: float, numbers: list[Shown]) -> Iterator[tuple[Shown, Shown, bool]]:
    """Each two that show these numbers, and whether they read in the right order."""
    for (one, less), (other, more) in product(_showing(low, numbers), _showing(high, numbers)):
        if (one.source and one.source.expression) != (other.source and other.source.expression):
            yield one, other, less < more
    # Or the same sum is done with each, as in `1 - a` and `1 - b`.
    lows = [shown for shown in numbers if shown.uses(low) and not shown.uses(high)]
    highs = [shown for shown in numbers if shown.uses(high) and not shown.uses(low)]
    for one, other in product(lows, highs):
        is_alike = other.value is not None and (one.step, one.scale) == (other.step, other.scale)
        if is_alike and one.would_be(low, high, other.value):
            yield one, other, one.number != other.number


def _are_told_apart(low: float, high: float, numbers: list[Shown]) -> bool:
    gaps = (reading for _, reading in _showing(high - low, numbers))
    return any(gaps) or any(is_right for _, _, is_right in _pairs(low, high, numbers))


def _as_equal(low: float, high: float, numbers: list[Shown]) -> Mistake | None:
    pairs = list(_pairs(low, high, numbers))
    if not pairs or any(is_right for _, _, is_right in pairs):
        return None
    one, other, _ = pairs[0]
    message = f"the page shows {other.text} and {one.text} for numbers that this claim says differ"
    are_alike = one.spec == other.spec and (one.value or 0) * (other.value or 0) > 0
    if are_alike and not _same(one.value, other.value):
        return Mistake(message, _more_digits(other.value, one.value, one.spec))
    spec = f".{len(one.text.strip('% ').partition('.')[2])}"
    is_share = one.is_percent and abs(high * 100 - one.number) < abs(high - one.number)
    return Mistake(message, _more_digits(high, low, spec + ("%" if is_share else "f")))


def _as_no_gap(low: float, high: float, claim: Evaluated, numbers: list[Shown]) -> Mistake | None:
    """A difference that reads as 0, or a ratio that reads as 1."""
    for shown in numbers:
        even = shown.number / shown.scale
        if not shown.source or even not in (0, 1) or (value := shown.source.unrounded()) == even:
            continue
        swaps = [swap for swap in ((low, high), (high, low)) if swap[0] not in (0, even)]
        is_gap = bool(swaps) and all(shown.would_be(old, new, even) for old, new in swaps)
        if not even and not claim.literals() & {low, high} - {0}:
            is_gap |= any(shown.reading_of(gap) == 0 for gap in (high - low, low - high))
        if is_gap:
            value = value if isinstance(value, float) else high - low
            spec = telling_format(value, even, shown.spec)
            return Mistake(
                f"the page shows {shown.text}, which hides a gap that this claim says is there",
                f'the format "{spec}" gives {show(value, spec)}; use it, {_OR_REWORD}',
            )
    return None


def _as_noise(low: float, high: float, claim: Evaluated) -> Mistake | None:
    is_noise = isinstance(high - low, float) and _same(low, high)
    if is_noise and not claim.swapping({low: high, high: low}):
        message = "this claim holds only by the rounding noise of arithmetic"
        return Mistake(message, _more_digits(high, low, ""))
    return None


def _more_digits(one: float, other: float, spec: str) -> str:
    spec = telling_format(one, other, spec)
    hint = f'the format "{spec}" gives {show(one, spec)} and {show(other, spec)}'
    if _same(one, other):
        return f"{hint}, which is only noise; say that they tie, and claim abs(a - b) < 1e-9"
    return f"{hint}; use it, {_OR_REWORD}"


def _same(one: float, other: float) -> bool:
    return isclose(one, other, rel_tol=_NOISE)
