"""A recorded or hand-written tree, checked, with each node under its path of answers."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, ValidationError, convert

from lessonpress.model.problems import Mistake, nearest

MOST_NODES = 40_000
ANSWERS = ("yes", "no")
_KEYS = ("q", "yes", "no", "leaf", "note", "n", "counts", "predicts", "value", "test", "model")
_SHAPE = 'a question is {"q": …, "yes": …, "no": …}, and a leaf is {"leaf": …}'

Path = tuple[str, ...]


class Labelled(Struct, frozen=True):
    label: str
    unit: str

    @property
    def title(self) -> str:
        """The label with its unit, unless it has that already."""
        unit = self.unit.replace("{}", "").strip()
        words = self.label.lower().replace("(", " ").replace(")", " ").split()
        return f"{self.label} ({unit})" if unit and unit.lower() not in words else self.label


class Feature(Labelled, frozen=True):
    name: str
    kind: Literal["number", "category", "flag"]
    levels: list[str]
    start: float
    takes_missing: bool
    derived: bool
    least: float | None = None  # past these, the cuts do not tell what the model does
    most: float | None = None
    signed: bool = True
    start_date: str = ""  # of a number that stands for a date, with a time if the data has any
    ticks_per_ms: float = 0


class Axis(Labelled, frozen=True):
    feature: int | None
    low: float
    high: float
    ticks: list[float]


class Scatter(Struct, frozen=True):
    x: Axis
    y: Axis
    grid: int
    points: list[tuple[int, int, int]]  # places on the grid, then a class or a shade


class Target(Struct, frozen=True):
    label: str
    ends: tuple[str, str]
    unit: str = ""


class Model(Struct, frozen=True):
    """What `record_tree` adds to the root."""

    features: list[Feature]
    weighted: bool
    learned_from: int
    scatter: Scatter | None
    classes: list[str] = []  # in the order of their colours
    target: Target | None = None


class Test(Struct, frozen=True, omit_defaults=True):
    """A question as the model asks it."""

    feature: int
    missing: bool  # the answer for a missing value
    at_most: float | None = None
    above: float | None = None
    among: list[int] | None = None
    shown: float | None = None  # `at_most` as it is printed


class Branch(Struct, frozen=True):
    q: str | None = None
    leaf: str | bool | int | float | None = None
    note: str | int | float | None = None
    n: int = 0
    counts: dict[str, int] = {}
    predicts: str | None = None
    value: Annotated[float, Meta(ge=-1e300, le=1e300)] | None = None  # so never NaN
    test: Test | None = None

    @property
    def title(self) -> str:
        return str(self.leaf) if self.q is None else self.q


class Tree:
    def __init__(self, root: dict[str, Any]) -> None:
        self.model = convert(root.get("model"), Model | None)
        self.nodes: dict[Path, Branch] = {}  # level by level
        waiting: list[tuple[Path, dict[str, Any]]] = [((), root)]
        for path, node in waiting:
            self.nodes[path] = convert(node, Branch)
            if "q" in node:
                waiting += [((*path, answer), node[answer]) for answer in ANSWERS]
        self.root = self.nodes[()]
        self.depth = len(waiting[-1][0])
        self.leaves: dict[Path, int] = {}  # under each node
        for path in reversed(self.nodes):
            self.leaves[path] = sum(self.leaves[child] for child in self.children(path)) or 1

    def children(self, path: Path) -> tuple[Path, ...]:
        return () if self.nodes[path].q is None else ((*path, "yes"), (*path, "no"))


def check_tree(root: Any, name: str) -> Tree:
    waiting = [(name, root)]
    for place, node in waiting:
        _check_node(node, place)
        if "q" in node:
            waiting += [(f"{place}.{answer}", node[answer]) for answer in ANSWERS]
        if len(waiting) > MOST_NODES:
            raise Mistake(f'"{name}" has more than {MOST_NODES // 2:,} leaves', "draw fewer")
    try:
        return Tree(root)
    except ValidationError as error:
        raise Mistake(f'"{name}" cannot be drawn: {error}', _SHAPE) from None


def _check_node(node: Any, place: str) -> None:
    if not isinstance(node, dict):
        raise Mistake(f'"{place}" is not a tree', f"use record_tree, or record a dict: {_SHAPE}")
    if "test" not in node and "predicts" not in node:  # an author may add keys to a recorded tree
        for key in node:
            if key not in _KEYS:
                raise Mistake(f'"{place}" has an unknown key "{key}"', nearest(key, _KEYS, _SHAPE))
    if node.get("leaf") is not None:
        if clash := [key for key in ("q", *ANSWERS) if key in node]:
            raise Mistake(f'"{place}" has both "leaf" and "{clash[0]}"', _SHAPE)
    elif absent := [key for key in ("q", *ANSWERS) if node.get(key) is None]:
        raise Mistake(f'"{place}" has no "{absent[0]}"', _SHAPE)
