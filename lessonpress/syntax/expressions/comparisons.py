"""Compares recorded values, and refuses where Python and pandas would give different answers."""

import ast
import math
import operator
import re
from typing import Any

from lessonpress.model.problems import Mistake
from lessonpress.syntax.expressions.formats import MISPLACED_TRUTH, is_number
from lessonpress.syntax.expressions.indexing import find_label
from lessonpress.syntax.numbers import NUMBER_TEXT

_ORDERINGS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
_DATE = re.compile(r"\d{4}-\d\d")  # these do sort as text


def compare(left: Any, sign: ast.cmpop, right: Any) -> bool:
    sides, ordering = (left, right), _ORDERINGS.get(type(sign))
    if any(isinstance(side, float) and math.isnan(side) for side in sides):
        raise Mistake("this compares NaN", "look for missing values in the script")
    if isinstance(sign, ast.In | ast.NotIn):
        return _is_in(left, right) == isinstance(sign, ast.In)
    several = [isinstance(side, list | dict) for side in sides]
    if any(several) and None not in sides and (ordering or not all(several)):
        hint = "compare min() or max() of them, or record the answer, as in (a > b).all()"
        raise Mistake("several values cannot be compared at once", hint)
    for side, other in (sides, sides[::-1]):
        if isinstance(side, str) and is_number(other) and NUMBER_TEXT.fullmatch(side):
            hint = "record the number itself, or put the other side in quotes"
            raise Mistake(f'the text "{side}" is compared with a number', hint)
        if isinstance(side, str) and ordering and not any(_DATE.match(str(s)) for s in sides):
            hint = "record the number itself, and format it in the sentence"
            raise Mistake(f"this orders text, where 9 comes after 10: {side!r:.40}", hint)
        if isinstance(side, bool) and (ordering or (is_number(other) and other not in (0, 1))):
            raise Mistake(f"{side} is compared as if it were a number", MISPLACED_TRUTH)
    return bool(ordering(left, right) if ordering else (left == right) == isinstance(sign, ast.Eq))


def _is_in(item: Any, values: Any) -> bool:
    is_table = isinstance(values, list) and all(isinstance(row, dict) for row in values)
    if is_table and not isinstance(item, dict):
        values = {name: None for row in values for name in row}  # as a DataFrame has its columns
    if not isinstance(values, dict):
        return item in values
    if find_label(values, item) is not None:
        return True
    joined = next((key for key in values if key.startswith(f"{item} ")), None)
    if joined and all(" " in key for key in values):
        hint = "labels with several levels are joined by a space; give the whole label"
        raise Mistake(f'"{item}" is only the start of the label "{joined}"', hint)
    return False
