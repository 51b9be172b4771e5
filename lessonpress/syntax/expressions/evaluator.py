"""Works out an expression over recorded values."""

import ast
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from lessonpress.model import limits
from lessonpress.model.problems import Mistake
from lessonpress.syntax.expressions.comparisons import compare
from lessonpress.syntax.expressions.formats import is_number
from lessonpress.syntax.expressions.functions import FUNCTIONS, number
from lessonpress.syntax.expressions.indexing import Column, pick
from lessonpress.syntax.expressions.syntax import read_expression

# Called with each number that an expression reads or computes; returns the one to use.
Substitute = Callable[[float], float]

_ARITHMETIC: dict[type, tuple[str, Callable[[Any, Any], Any]]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("-", operator.sub),
    ast.Mult: ("*", operator.mul),
    ast.Div: ("/", operator.truediv),
    ast.FloorDiv: ("//", operator.floordiv),
    ast.Mod: ("%", operator.mod),
    ast.Pow: ("**", operator.pow),
}


class _NotTrueOrFalse(Mistake):
    pass


def evaluate(
    expression: str,
    values: Mapping[str, Any],
    is_claim: bool = False,
    substitute: Substitute | None = None,
) -> Any:
    """`values` holds every name that the expression reads."""
    tree, evaluator = read_expression(expression), _Evaluator(values, is_claim, substitute)
    try:
        return evaluator.truth(tree) if is_claim else evaluator.with_fallback(tree)
    except Mistake as mistake:
        raise Mistake(f'{mistake.message} in "{expression}"', mistake.hint) from None
    except (ArithmeticError, TypeError, ValueError) as error:
        hint = "check the values with `lessonpress records`"
        raise Mistake(f'cannot work out "{expression}": {error}', hint) from None


@dataclass
class _Evaluator:
    values: Mapping[str, Any]
    is_claim: bool
    substitute: Substitute | None = None

    def value(self, node: ast.expr) -> Any:
        value = self._value(node)
        return self.substitute(value) if self.substitute and is_number(value) else value

    def truth(self, node: ast.expr) -> bool:
        if isinstance(value := self.value(node), bool):
            return value
        name = ast.unparse(node)
        found = name if name == repr(value) else f"{name}, which is {value!r:.40},"
        raise _NotTrueOrFalse(
            f"{found} is neither true nor false, so it checks nothing",
            "write a whole comparison there, as in tree > baseline, or depth == 1 or depth == 2",
        )

    def with_fallback(self, node: ast.expr) -> Any:
        """Only as a whole placeholder does `or` choose a value, as in `depth or "no limit"`."""
        if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or):
            for side in node.values:
                if isinstance(value := self.value(side), bool):
                    return self.value(node)
                if value:
                    break
            return value
        return self.value(node)

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Name():
                return self.values[node.id]
            case ast.Attribute():
                return pick(self.value(node.value), node.attr)
            case ast.Constant():
                return node.value
            case ast.Subscript():
                label = _Evaluator(self.values, self.is_claim).value(node.slice)
                label = tuple(label) if isinstance(node.slice, ast.Tuple) else label
                return pick(self.value(node.value), label)
            case ast.Slice():
                return slice(*(n and self.value(n) for n in (node.lower, node.upper, node.step)))
            case ast.List() | ast.Tuple():
                return [self.value(item) for item in node.elts]
            case ast.Call(func=ast.Name(id=name)):
                return FUNCTIONS[name](*map(self.value, node.args))
            case ast.BinOp():
                return _arithmetic(node.op, self.value(node.left), self.value(node.right))
            case ast.UnaryOp(op=ast.Not()):
                return not self.truth(node.operand)
            case ast.UnaryOp():
                operand = number(self.value(node.operand), "a sign")
                return -operand if isinstance(node.op, ast.USub) else operand
            case ast.BoolOp():
                return self._joined(node.values, decisive=isinstance(node.op, ast.Or))
            case ast.IfExp():
                return self.value(node.body if self._chooses(node.test) else node.orelse)
        assert isinstance(node, ast.Compare)
        left = self.value(node.left)
        for sign, side in zip(node.ops, node.comparators, strict=True):
            if not compare(left, sign, left := self.value(side)):
                return False
        return True

    def _joined(self, sides: list[ast.expr], decisive: bool) -> bool:
        """Sides after the decisive one are read too, or `depth == 1 or 2` would pass at depth 1."""
        decided = False
        for side in sides:
            try:
                decided |= self.truth(side) is decisive
            except (Mistake, ArithmeticError, TypeError, ValueError) as error:
                # An earlier side may guard this one, as in `n == 0 or total / n > 1`.
                if not decided or isinstance(error, _NotTrueOrFalse):
                    raise
        return decisive if decided else not decisive

    def _chooses(self, test: ast.expr) -> bool:
        """Outside a claim, `if` may also ask whether there is any: a count, text, list or None."""
        value = self.value(test)
        is_difference = isinstance(test, ast.BinOp) and isinstance(test.op, ast.Sub)
        is_unclear = self.is_claim or is_difference or isinstance(value, float | Column)
        return self.truth(test) if is_unclear and not isinstance(value, bool) else bool(value)


def _arithmetic(sign: ast.operator, left: Any, right: Any) -> Any:
    symbol, function = _ARITHMETIC[type(sign)]
    if symbol == "+" and isinstance(left, str) and isinstance(right, str):
        if len(left) + len(right) > limits.JOINED_LENGTH:
            raise Mistake(f"this sum is longer than the limit of {limits.JOINED_LENGTH:,}")
    elif (
        _bits(symbol, number(left, f'"{symbol}"'), number(right, f'"{symbol}"')) > limits.POWER_BITS
    ):
        message = f"this number is past the limit of {limits.POWER_BITS:,} bits"
        raise Mistake(message, "compute it in the script and record the result")
    return function(left, right)


def _bits(symbol: str, left: float, right: float) -> int:
    """How large a whole result could be. Floats overflow at no cost."""
    if not (isinstance(left, int) and isinstance(right, int) and abs(left) > 1):
        return 0
    if symbol == "**":
        return left.bit_length() * right
    return left.bit_length() + right.bit_length() if symbol == "*" else 0
