"""Refuses claims that Python would call true for the wrong reason."""

import re
from collections.abc import Mapping
from typing import Any

from jinja2 import nodes

from lessonpress.expressions.sandbox import evaluate
from lessonpress.expressions.syntax import lookup_steps, read_expression, references
from lessonpress.problems import Mistake

_ORDERINGS = ("lt", "lteq", "gt", "gteq")
_DATE = re.compile(r"\d{4}-\d\d")  # these do sort as text


def compared_values(expression: str, result: Any, values: Mapping[str, Any]) -> dict[str, Any]:
    """What the claim looked up, by name."""
    if isinstance(result, str | list | tuple | dict):
        hint = "write just a comparison, as in << assert tree > baseline >>"
        raise Mistake("this claim is neither true nor false, so it checks nothing", hint)
    tree, found = read_expression(expression), {}
    for reference in references(tree):
        try:
            found[reference] = evaluate(reference, values)
        except Mistake:
            continue  # on a branch that the claim did not take
    for comparison in nodes.Output([tree]).find_all(nodes.Compare):
        if any(operand.op in _ORDERINGS for operand in comparison.ops):
            sides = [comparison.expr, *(operand.expr for operand in comparison.ops)]
            for name in (references(side)[0] for side in sides if lookup_steps(side)):
                if isinstance(text := found.get(name), str) and not _DATE.match(text):
                    message = (
                        f"this claim orders text, where 9 comes after 10: {name} is {text!r:.40}"
                    )
                    raise Mistake(
                        message, "record the number itself, and format it in the sentence"
                    )
    return found
