"""An evaluated placeholder, which can be evaluated again with other numbers to test a claim."""

import ast
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lessonpress.model.document import Node
from lessonpress.model.problems import Mistake
from lessonpress.syntax.expressions.evaluator import Substitute, evaluate
from lessonpress.syntax.expressions.syntax import lookups, read_expression

LARGEST = 1e300  # a larger whole number may not fit a float


@dataclass(frozen=True)
class Evaluated:
    node: Node  # the `value` or `claim` that it became
    expression: str
    format: str
    value: Any
    values: Mapping[str, Any]  # the names that it could see, such as a slider's row

    @cached_property
    def numbers(self) -> list[float]:
        """Every number that the expression reads or computes."""
        met: dict[float, None] = {}

        def note(number: float) -> float:
            met[number] = None
            return number

        self._again(note)
        return [number for number in met if abs(number) < LARGEST]

    def swapping(self, numbers: Mapping[float, float]) -> Any:
        """Its value with these numbers replaced, or None if it then has none."""
        return self._again(lambda number: numbers.get(number, number))

    def unrounded(self) -> Any:
        match read_expression(self.expression):
            case ast.Call(func=ast.Name(id="round"), args=[number, *_]):
                return self._part(number)
        return self.value

    def is_difference(self) -> bool:
        return any(isinstance(node, ast.Sub) for node in self._nodes())

    def literals(self) -> set[Any]:
        return {node.value for node in self._nodes() if isinstance(node, ast.Constant)}

    def names(self) -> tuple[str, ...]:
        return tuple(map(ast.unparse, lookups(read_expression(self.expression))))

    def compared(self) -> dict[str, Any]:
        """What it looks up, and each side of an `==`, as written."""
        parts = lookups(read_expression(self.expression))
        for node in self._nodes():
            if isinstance(node, ast.Compare) and any(isinstance(op, ast.Eq) for op in node.ops):
                parts += [side for side in (node.left, *node.comparators) if lookups(side)]
        return {ast.unparse(part): self._part(part) for part in parts}

    def looked_up(self) -> str:
        found = ((name, value) for name, value in self.compared().items() if value is not None)
        return "\n".join(f"{name} = {value!r:.200}" for name, value in found)

    def _nodes(self) -> list[ast.AST]:
        return list(ast.walk(read_expression(self.expression)))

    def _part(self, node: ast.expr) -> Any:
        with suppress(Mistake):  # on a branch that was not taken
            return evaluate(ast.unparse(node), self.values)

    def _again(self, substitute: Substitute) -> Any:
        with suppress(Mistake):
            return evaluate(self.expression, self.values, self.node.kind == "claim", substitute)
