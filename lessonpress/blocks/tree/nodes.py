"""A recorded or hand-written tree, checked, with each node under its path of answers."""

from typing import Annotated, Any

from msgspec import Meta, Struct, ValidationError, convert

from lessonpress.model.problems import Mistake, nearest
from lessonpress.runtime.portable.trees.schema import Model, Test

MOST_NODES = 40_000
ANSWERS = ("yes", "no")
_SHAPE = 'a question is {"q": …, "yes": …, "no": …}, and a leaf is {"leaf": …}'

Path = tuple[str, ...]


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


_KEYS = (*Branch.__struct_fields__, *ANSWERS, "model")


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
