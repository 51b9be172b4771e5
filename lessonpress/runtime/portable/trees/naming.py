"""The words of a recorded tree: the author's labels and units, and the phrases around them."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from ..mistakes import Mistake
from .arguments import (
    as_dict,
    by_column,
    refuse_repeats,
    refuse_unknown,
    refuse_unused,
)

PHRASES = {
    "at_most": "{label} is {value} or less?",
    "at_most_or_missing": "{label} is {value} or less (or missing)?",
    "at_most_not_missing": "{label} is {value} or less (and not missing)?",
    "until": "{label} is {value} or earlier?",
    "until_or_missing": "{label} is {value} or earlier (or missing)?",
    "until_not_missing": "{label} is {value} or earlier (and not missing)?",
    "is": "{label} is {value}?",
    "flag": "{label}?",
    "alphabetical": "{value} or earlier in the alphabet",
    "capitals_first": "{value} or earlier in the alphabet, capitals first",
    "or": "{first} or {last}",
    "missing": "missing",
    "other": "something else",
    "yes": "yes",
    "no": "no",
    "column": "Column {number}",
    "transformed": "{label} (transformed)",
    "share": "{count} of {n} {name} ({share})",
    "share_of_code": "{count} of {n} are “{name}” ({share})",
    "weighted": "{note}, weighted",
    "row": "1 row",
    "rows": "{n} rows",
    "average": "{rows}, average {value}",
    "median": "{rows}, median {value}",
}


class Naming:
    def __init__(
        self,
        columns: Mapping[Any, str],
        labels: Mapping[Any, str] | Sequence[str] | None = None,
        units: Mapping[Any, str] | None = None,
        categories: Mapping[Any, Mapping[Any, str]] | None = None,
        wording: Mapping[str, str] | None = None,
    ) -> None:
        self.columns = columns
        options = {"labels": labels, "units": units, "categories": categories}
        self.given = {name: by_column(name, given, columns) for name, given in options.items()}
        self.asked: set[Any] = set()
        self.phrases = PHRASES | _checked_wording(as_dict("wording", wording))

    def find(self, option: str, *keys: Any) -> Any:
        """What the author gave for a column, under any of the keys that it goes by."""
        self.asked.update(keys)
        return next((self.given[option][key] for key in keys if key in self.given[option]), None)

    def label(self, name: str, *keys: Any) -> str:
        return str(self.find("labels", name, *keys) or plain_name(name))

    def unit(self, *keys: Any) -> str:
        return str(self.find("units", *keys) or "")

    def say(self, phrase: str, **values: str) -> str:
        return self.phrases[phrase].format(**values)

    def either(self, names: Sequence[str]) -> str:
        if len(names) == 1:
            return names[0]
        return self.say("or", first=", ".join(names[:-1]), last=names[-1])

    def refuse_shared_labels(self, asked: Sequence[tuple[str, str]]) -> None:
        """Of the columns that the tree asks about, each as its label and unit."""
        given = self.given["labels"].values()
        names = [f"{label} {unit}".strip() for label, unit in asked if label in given]
        refuse_repeats("labels", names, "columns")

    def refuse_misspelt(self) -> None:
        for option, given in self.given.items():
            refuse_unused(option, given, self.asked | {*self.columns}, self.columns)


def plain_name(name: str) -> str:
    """`monthly_bill` and `MonthlyBill` read "Monthly bill"; `x` and `pH` stay as they are."""
    if len(name) <= 2:
        return name
    words = re.sub(r"(?<=[a-z])([A-Z])(?=[a-z])", lambda m: " " + m[1].lower(), name)
    words = " ".join(words.replace("_", " ").split()) or name
    return words[0].upper() + words[1:]


def with_visible_spaces(names: Sequence[str]) -> list[str]:
    """A page hides stray whitespace, so a name that has some is quoted, with it spelt out."""
    tidy = [" ".join(name.split()) for name in names]
    odd = [name != bare or not name for name, bare in zip(names, tidy, strict=True)]
    if all(odd) and all(tidy) and len(set(tidy)) == len(tidy) > 1:
        return list(names)  # padded alike, as after each comma of a CSV file
    return [_spelt_out(name) if is_odd else name for name, is_odd in zip(names, odd, strict=True)]


def _spelt_out(name: str) -> str:
    spaced = re.sub(r"^ +| +\Z|  +", lambda run: "␣" * len(run[0]), name)
    return "“" + re.sub(r"[^\S ]", lambda space: ascii(space[0])[1:-1], spaced) + "”"


def amount(value: float, decimals: int, unit: str = "", grouped: bool = True) -> str:
    """A number with its unit: $1,200, 12 months, 35%, or wherever `{}` in the unit puts it."""
    money = bool(unit) and unicodedata.category(unit[-1]) == "Sc" and "{}" not in unit
    digits = f"{abs(value):{',' if grouped else ''}.{decimals}f}"
    if "." in digits:
        digits = digits.rstrip("0").rstrip(".")
    if money and len(digits.partition(".")[2]) == 1:
        digits += "0"
    sign = "-" if value < 0 and digits != "0" else ""
    if money:
        return sign + unit + digits
    if "{}" in unit:
        return unit.replace("{}", sign + digits)
    return sign + digits + (unit if unit[:1] in ("", "%", "°") else f" {unit}")


def _checked_wording(wording: dict[str, str]) -> dict[str, str]:
    refuse_unknown("wording", wording, PHRASES, "phrase")
    for key, phrase in wording.items():
        try:
            phrase.format(**dict.fromkeys(re.findall(r"{(\w+)}", PHRASES[key]), ""))
        except (AttributeError, LookupError, ValueError):
            message = f"the wording for {key!r} cannot be filled in: {phrase!r}"
            raise Mistake(message, f"follow {PHRASES[key]!r}") from None
    return wording
