"""Reads a block's argument and options, which may hold placeholders."""

import math
import re
from collections.abc import Collection
from typing import Any

from lessonpress.model.document import Node
from lessonpress.model.payloads import Made
from lessonpress.model.problems import Mistake, listed, nearest
from lessonpress.syntax.expressions.indexing import find_label
from lessonpress.syntax.markup.placeholders import PLACEHOLDER
from lessonpress.syntax.scope import Scope

LARGEST = 2**53  # a browser holds no larger whole number exactly


def option(node: Node, scope: Scope, name: str) -> str:
    return scope.text(node.options.get(name, ""), node.line).strip()


def number_option(node: Node, scope: Scope, name: str, whole: bool = False) -> float | None:
    if name not in node.options:
        return None
    text = option(node, scope, name)
    try:
        number = int(text) if whole else float(text)
    except ValueError:
        number = -1
    if not 0 <= number < math.inf or (whole and not number):
        kind = "a whole number above 0" if whole else "a number, 0 or more"
        raise Mistake(f'"{name}" must be {kind}', f'it is "{text}" now')
    if number > LARGEST:
        raise Mistake(f'"{name}" is too large', f"it can be at most {LARGEST:,}")
    return number


def recorded(expression: str, line: int, scope: Scope) -> Any:
    """The value of `sweep` or `row.tree`; or, for `<< row.key >>`, of the key that it names."""
    if whole := PLACEHOLDER.fullmatch(expression):
        value = scope.value(whole[1].strip(), line, "block")
        return scope.value(value, line, "block") if isinstance(value, str) else value
    return scope.value(scope.text(expression, line), line, "block")


def named_record(node: Node) -> Made:
    """The record that a block's argument starts with."""
    return Made("record", re.split(r"\W", node.text)[0])


def recorded_rows(node: Node, scope: Scope) -> list[dict[str, Any]]:
    rows = recorded(node.text, node.line, scope)
    if isinstance(rows, dict) and not any(isinstance(v, list | dict) for v in rows.values()):
        rows = [{"name": name, "value": value} for name, value in rows.items()]  # as a Series is
    hint = "record a DataFrame, a Series with labels, or a list of dicts, with at least one row"
    if rows == []:
        raise Mistake(f'"{node.text}" has no rows for this {node.kind}', hint)
    if not (isinstance(rows, list) and all(isinstance(row, dict) for row in rows)):
        raise Mistake(f'"{node.text}" has no rows with named columns for this {node.kind}', hint)
    return rows


def find_column(node: Node, name: str, columns: Collection[str]) -> str:
    if (key := find_label(columns, name)) is None:
        hint = nearest(name, columns, f"its columns are {listed(columns)}")
        raise Mistake(f'"{node.text}" has no column "{name}"', hint)
    return key
