"""Finds numbers typed into prose that a placeholder should give.

To avoid false alarms, a match needs enough digits to be no accident.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from lessonpress.syntax.expressions.formats import is_number
from lessonpress.syntax.numbers import DECIMAL

_NUMBER = re.compile(
    rf"(?<![\w.,:/#^-])(?P<digits>-?{DECIMAL})(?P<percent>\s?%)?(?![\w/]|[.,:-]\d)"
)
_LABELLED = re.compile(
    r"\b(lessons?|parts?|figures?|tables?|steps?|examples?|exercises?|chapters?|sections?|pages?"
    r"|questions?|lines?|version|python|no\.|p\.)\s+$",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(1[89]|20)\d\d")
_MOST_ITEMS = 5_000  # of one record


class KnownNumbers:
    def __init__(self, values: Mapping[str, Any]) -> None:
        """`values` is by the name that a placeholder would use."""
        self._numbers: list[tuple[str, Any, int]] = []  # each with the digits that a match needs
        for name, value in values.items():
            items = list(islice(_items(name, value), _MOST_ITEMS))
            needed = 2 if len(items) == 1 else 3 if len(items) <= 40 else 4
            self._numbers += [(path, item, needed) for path, item in items]
        self._numbers.sort(key=lambda number: number[2])
        self._by_format: dict[str, dict[str, tuple[str, Any, int]]] = {}

    def typed_in(self, text: str) -> Iterator[tuple[re.Match[str], str]]:
        """Each typed number that matches a record, and the placeholder to write for it."""
        for match in _NUMBER.finditer(text):
            digits, percent = match["digits"], "%" if match["percent"] else ""
            before = text[max(match.start() - 12, 0) : match.start()]
            if (_YEAR.fullmatch(digits) and not percent) or _LABELLED.search(before):
                continue
            decimals = len(match["decimals"] or "")
            spec = f"{',' if ',' in digits else ''}.{decimals}{percent or 'f'}"
            name, value, needed = self._shown_as(spec).get(digits + percent, ("", None, 0))
            if name and _is_distinctive(digits, bool(percent), value, needed):
                is_whole = isinstance(value, int) and not decimals and not percent
                spec = "" if isinstance(value, str) else spec[:-3] if is_whole else spec
                yield match, f"<< {name}{spec and ':'}{spec} >>"

    def _shown_as(self, spec: str) -> dict[str, tuple[str, Any, int]]:
        if spec not in self._by_format:
            self._by_format[spec] = {
                value if isinstance(value, str) else format(value, spec): (name, value, needed)
                for name, value, needed in reversed(self._numbers)
            }
        return self._by_format[spec]


def _is_distinctive(digits: str, is_percent: bool, value: Any, needed: int) -> bool:
    figures = re.sub(r"\D", "", digits).lstrip("0")
    number = float(digits.replace(",", ""))
    if "." not in digits:
        # Small and round numbers are everywhere: "10 times", "half, or 50%".
        if abs(number) <= 12 or abs(number) in (50, 100) or (number % 5 == 0 and number < 100):
            return False
        if not is_percent and isinstance(value, float) and value != number:
            needed += 1  # it matches only once rounded
        if needed > 2:
            figures = figures.rstrip("0")
    return len(figures) >= needed


def _items(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _items(f"{name}.{key}" if key.isidentifier() else f'{name}["{key}"]', item)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _items(f"{name}[{index}]", item)
    elif (is_number(value) and abs(value) < 1e30) or isinstance(value, str):
        yield name, value
