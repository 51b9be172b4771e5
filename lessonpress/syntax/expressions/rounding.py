"""Reads rounded numbers in text, and warns where rounding misleads."""

import re
from typing import NamedTuple

from lessonpress.syntax.expressions.formats import show
from lessonpress.syntax.numbers import DECIMAL

NUMBER = re.compile(
    rf"(?<![\w.,])(?P<number>[-−]?{DECIMAL}"
    r"(?:[eE](?P<power>[-+]?\d\d?))?)(?P<percent>\s?%)?(?![\d]|[.,]\d)"
)
_PRECISION = re.compile(r"(?:\.(?P<digits>\d+))?(?P<kind>[eEfFgG%]?)$")
_NOISE = 1e-12  # what is left of a zero by arithmetic on ordinary numbers
_MOST_DIGITS = 17


class Rounded(NamedTuple):
    number: float  # as written: 86.5 for "86.5%"
    step: float  # what its last digit counts
    is_percent: bool


def read(written: re.Match[str]) -> Rounded:
    step = 10.0 ** (int(written["power"] or 0) - len(written["decimals"] or ""))
    number = float(written["number"].replace(",", "").replace("_", "").replace("−", "-"))
    return Rounded(number, step, bool(written["percent"]))


def telling_format(one: float, other: float, spec: str) -> str:
    """The shortest format like `spec`, with more digits, that shows the two as different."""
    style = _PRECISION.search(spec)
    assert style
    kind, grouping = style["kind"] or "f", "," * ("," in spec)
    is_tiny = max(abs(one), abs(other)) < 1e-6
    longer = range(int(style["digits"] or 0) + 1, 0 if is_tiny else _MOST_DIGITS + 1)
    specs = [f"{grouping}.{digits}{kind}" for digits in longer]
    specs += [f".{digits}e" for digits in range(1, _MOST_DIGITS)]
    return next((s for s in specs if show(one, s) != show(other, s)), specs[-1])


def rounding_advice(value: float, spec: str, text: str, name: str) -> tuple[str, str] | None:
    """A message and a hint, if rounding has turned some into none, or most into all."""
    digits = text.strip(" +%")
    whole, _, decimals = digits.partition(".")
    if decimals.strip("0") or whole not in ("0", "1", "100"):
        return None
    bound = int(whole) / (100 if spec.endswith("%") else 1)
    if whole == "0":
        is_lost = abs(value) > _NOISE or (bool(value) and "-" not in name)
    else:
        is_all = bound == 1 and (whole == "100" or len(decimals) > 1)
        is_lost = (is_all or (bound == 100 and "100" in name)) and value < bound * (1 - _NOISE)
    if not is_lost:
        return None
    better = telling_format(value, bound, spec or f".{len(decimals)}f")
    return (
        f"{name} is {value:.12g}, and shows as {text.strip()}",
        f'a reader may take that as exact; the format "{better}" gives {show(value, better)}',
    )
