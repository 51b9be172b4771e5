"""`record`, which prints what the lesson's page would quote."""

from collections.abc import Iterator
from pprint import pformat
from typing import Any, TypeVar

from lessonpress.runtime.plain import plain

T = TypeVar("T")

MOST_LINES = 40
MOST_ITEMS = 200


def record(key: str, value: T) -> T:
    """Print `value` under its name, and return it."""
    data = plain(value, key)
    if _is_tree(data):
        lines = list(_outline(data, "", ""))
    elif isinstance(data, list) and len(data) > MOST_ITEMS:
        lines = [*pformat(data[:MOST_ITEMS], compact=True).split("\n"), "..."]
    else:
        lines = pformat(data, width=100, compact=True, sort_dicts=False).split("\n")
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = ["..."]
    print(f"{key} =", *lines, sep="\n  " if len(lines) > 1 else " ")
    return value


def _is_tree(node: Any) -> bool:
    return isinstance(node, dict) and (
        ("leaf" in node and "q" not in node and ("note" in node or len(node) == 1))
        or ("q" in node and _is_tree(node.get("yes")) and _is_tree(node.get("no")))
    )


def _outline(node: dict[str, Any], indent: str, answer: str) -> Iterator[str]:
    note = f"  ({node['note']})" if node.get("note") else ""
    yield f"{indent}{answer}{node.get('q', node.get('leaf'))}{note}"
    if "q" in node:
        for branch in ("yes", "no"):
            yield from _outline(node[branch], indent + "    ", f"{branch}: ")
