"""What `record_tree` writes under "model" and "test", and `::: tree` reads back."""

from dataclasses import dataclass, field
from typing import Literal, NotRequired, TypedDict

SHADES = 7  # of a regression's predictions, from lowest to highest; tree.css has a class for each

Kind = Literal["number", "category", "flag"]


@dataclass
class Labelled:
    label: str
    unit: str

    @property
    def title(self) -> str:
        """The label with its unit, unless it has that already."""
        unit = self.unit.replace("{}", "").strip()
        words = self.label.lower().replace("(", " ").replace(")", " ").split()
        return f"{self.label} ({unit})" if unit and unit.lower() not in words else self.label


@dataclass
class Feature(Labelled):
    name: str
    kind: Kind
    levels: list[str]
    start: float
    takes_missing: bool
    derived: bool
    least: float | None = None  # past these, the cuts do not tell what the model does
    most: float | None = None
    signed: bool = True
    start_date: str = ""  # of a number that stands for a date, with a time if the data has any
    ticks_per_ms: float = 0


@dataclass
class Axis(Labelled):
    feature: int | None
    low: float
    high: float
    ticks: list[float]


@dataclass
class Scatter:
    x: Axis
    y: Axis
    grid: int
    points: list[tuple[int, int, int]]  # places on the grid, then a class or a shade


@dataclass
class Target:
    label: str
    ends: tuple[str, str]
    unit: str = ""


@dataclass
class Model:
    """What `record_tree` adds to the root."""

    features: list[Feature]
    weighted: bool
    learned_from: int
    scatter: Scatter | None
    classes: list[str] = field(default_factory=list)  # in the order of their colours
    target: Target | None = None


class Test(TypedDict):
    """A question as the model asks it. It is published as it is, for `trace`."""

    feature: int
    missing: bool  # the answer for a missing value
    at_most: NotRequired[float]
    above: NotRequired[float]
    among: NotRequired[list[int]]
    shown: NotRequired[float]  # `at_most` as it is printed
