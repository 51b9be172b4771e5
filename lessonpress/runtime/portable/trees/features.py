"""Describes each column of the author's data as a number, a category or a yes/no flag."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_numeric_dtype

from . import schema
from .arguments import name_codes
from .dates import UNITS, Dates
from .fitted import Array, Fitted, as_numbers
from .naming import Naming, amount, with_visible_spaces

MOST_DECIMALS = 6
NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")  # in a column of objects
# A column with such a name is a category even if it is coded 0 and 1: "Sex?" is no question.
KINDS = (
    *("sex", "gender", "colour", "color", "type", "kind", "class", "category", "group"),
    *("status", "contract", "region", "species", "size", "shape", "method", "level"),
)


@dataclass(eq=False)
class Feature:
    name: str
    label: str
    kind: schema.Kind
    values: Array  # for each row, a number or an index into `levels`; NaN when missing
    levels: list[str] = field(default_factory=list)  # a flag's are no, then yes
    unit: str = ""
    derived: bool = False  # made by a step that cannot be undone
    takes_missing: bool = False  # whether the model accepts a row without it
    least: float | None = None  # beyond these, no single cut describes the pipeline
    most: float | None = None
    unnamed_level: int | None = None  # the level that get_dummies dropped
    precision: Any = float  # the type that the numbers were stored in
    dates: Dates | None = None  # when the numbers stand for dates

    @cached_property
    def present(self) -> Array:
        return np.asarray(self.values[~np.isnan(self.values)])

    @cached_property
    def has_missing(self) -> bool:
        return len(self.present) < len(self.values)

    @cached_property
    def span(self) -> float:
        return float(np.ptp(self.present)) if len(self.present) else 0.0

    @cached_property
    def decimals(self) -> int | None:
        """How many decimals the data is written with; None when it is not rounded."""
        for decimals in range(MOST_DECIMALS + 1):
            if (self.present.round(decimals).astype(self.precision) == self.present).all():
                return decimals
        return None

    @cached_property
    def grouped(self) -> bool:
        """Years are written without a comma."""
        return bool(self.unit) or bool(np.abs(self.present).max(initial=0) >= 10_000)

    def show(self, value: float, decimals: int) -> str:
        return amount(value, decimals, self.unit, self.grouped)

    def as_category(self, names: dict[Any, str] | None = None) -> "Feature":
        """The same column, for when its numbers are only codes."""
        codes, found = pd.factorize(self.values, sort=True)
        numbers = [amount(value, 10, self.unit, grouped=False) for value in found]
        plain = [int(value) if value.is_integer() else value for value in found.tolist()]
        levels = name_codes(self.name, names, plain, numbers)
        return Feature(self.name, self.label, "category", _indices(codes), levels)

    def summary(self) -> schema.Feature:
        """What `trace` needs for an input; `start` is a typical value to begin from."""
        about = schema.Feature(
            self.label,
            self.unit,
            self.name,
            self.kind,
            self.levels,
            0,
            self.takes_missing,
            self.derived,
        )
        if self.kind != "number":
            about.start = int(np.bincount(self.present.astype(int), minlength=1).argmax())
            return about
        middle = float(np.median(self.present)) if len(self.present) else 0.0
        decimals = decimals_for(self.span)
        about.start = round(
            middle, decimals if self.decimals is None else min(self.decimals, decimals)
        )
        about.least, about.most = self.least, self.most
        about.signed = bool((self.present < 0).any())
        if self.dates:
            about.start_date, about.ticks_per_ms = (
                self.dates.day_of(middle),
                self.dates.ticks_per_ms,
            )
        return about


def decimals_for(span: float) -> int:
    """Enough decimals to tell a few hundred places apart in a range this wide."""
    return max(0, 2 - int(np.floor(np.log10(span)))) if span > 0 else 2


def describe_columns(fitted: Fitted, naming: Naming) -> dict[int, Feature]:
    """A feature for each column of the rows, by position."""
    if fitted.table is None:
        return {}
    features = {}
    for position, (name, column) in enumerate(fitted.table.items()):
        if not fitted.named and isinstance(name, int):
            position = name  # of a sparse matrix, only the columns in use are here
        features[position] = _describe(name, position, column, naming, bool(fitted.steps))
    return features


def _describe(name: Any, position: int, column: Any, naming: Naming, encoded: bool) -> Feature:
    keys = (name, position) if isinstance(name, str) else (name,)
    given = naming.find("labels", *keys)
    unnamed = not isinstance(name, str) and not given
    label = naming.say("column", number=str(name)) if unnamed else naming.label(str(name), *keys)
    names = naming.find("categories", *keys)
    answers = [naming.say("no"), naming.say("yes")]
    if encoded and not is_numeric_dtype(column) and infer_dtype(column) not in NUMBERS:
        codes, found = pd.factorize(column.map(str, na_action="ignore").astype(object), sort=True)
        levels = with_visible_spaces(name_codes(str(name), names, list(found), list(found)))
        if [level.lower() for level in levels] in (["no", "yes"], ["false", "true"]):
            return Feature(str(name), label, "flag", _indices(codes), answers)
        return Feature(str(name), label, "category", _indices(codes), levels)

    feature = Feature(str(name), label, "number", as_numbers(column))
    feature.unit = naming.unit(*keys)
    feature.precision = np.float32 if str(column.dtype).lower() == "float32" else float
    if column.dtype.kind in "mM":  # the tree takes NaT for the least number there is
        feature.values = np.where(column.isna(), np.nan, feature.values)
    if column.dtype.kind == "M":
        feature.dates = Dates(column.dt.unit, feature.present)
        feature.unit = "UTC" if column.dt.tz else ""
        return feature
    if column.dtype.kind == "m":
        feature.unit = UNITS[column.dt.unit]
    if names is not None and len(names):
        return feature.as_category(names)
    present = feature.present
    if not feature.unit and feature.span == 1 and ((present == 0) | (present == 1)).all():
        if unnamed or (label.lower().endswith(KINDS) and "_" not in str(name)):
            return feature.as_category()
        return Feature(str(name), label, "flag", feature.values, answers)
    return feature


def _indices(codes: Array) -> Array:
    return np.where(codes < 0, np.nan, codes)
