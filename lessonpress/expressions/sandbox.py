"""Evaluates expressions over recorded values, in Jinja's sandbox."""

from collections.abc import Mapping
from functools import lru_cache, reduce
from typing import Any

from jinja2 import StrictUndefined, Undefined, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.environment import TemplateExpression
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment

from lessonpress import limits
from lessonpress.expressions.comparisons import compare
from lessonpress.expressions.functions import FUNCTIONS
from lessonpress.expressions.picks import Column, Row, find_label
from lessonpress.expressions.syntax import function_name, lookup_steps, names_in, read_expression
from lessonpress.problems import Mistake, listed, nearest


class _Compiler(CodeGenerator):
    """Comparisons are the only operators that the sandbox cannot intercept."""

    def visit_Compare(self, node: nodes.Compare, frame: Frame) -> None:
        self.write("environment.compare(")
        self.visit(node.expr, frame)
        for operand in node.ops:
            self.write(f", ({operand.op!r}, ")
            self.visit(operand.expr, frame)
            self.write(")")
        self.write(")")


class _Sandbox(SandboxedEnvironment):
    """Records are plain data: a dot reaches their items and never a Python attribute."""

    intercepted_binops = frozenset({"+", "*", "**", "%"})
    code_generator_class = _Compiler
    compare = staticmethod(compare)

    def getattr(self, obj: Any, attribute: str) -> Any:
        return self.getitem(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, dict):
            if (key := find_label(obj, argument)) is None:
                hint = nearest(str(argument), obj, f"there are {listed(obj)}")
                raise Mistake(f'there is no item "{argument}"', hint)
            return obj[key]
        if not isinstance(obj, list | tuple):
            raise Mistake(f'{obj!r:.40} is a single value, with no item "{argument}"')
        if isinstance(argument, str):
            return Column(self.getitem(row, argument) for row in obj)
        if isinstance(obj, Column) and isinstance(argument, int):
            hint = f"pick the row first, counting from 0, as in rows[{argument}].column"
            raise Mistake(f"[{argument}] after a column could mean a position or a label", hint)
        if isinstance(argument, int) and not -len(obj) <= argument < len(obj):
            hint = f"the list has {len(obj)} items, counted from 0"
            raise Mistake(f"there is no item [{argument}]", hint)
        item = obj[argument]
        return Row(item) if isinstance(item, dict) else item

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "+" and isinstance(left, str) and isinstance(right, str):
            if len(left) + len(right) > limits.JOINED_LENGTH:
                raise Mistake(f"this sum is longer than the limit of {limits.JOINED_LENGTH:,}")
        elif isinstance(left, list | dict) or isinstance(right, list | dict):
            # Python would join two lists end to end, where pandas adds them row by row.
            raise Mistake(f'"{operator}" cannot work on several values', "do that in the script")
        elif not (isinstance(left, int | float) and isinstance(right, int | float)):
            raise Mistake(f'"{operator}" needs a number on each side', "record numbers as numbers")
        if _bits(operator, left, right) > limits.POWER_BITS:
            message = f"this number is past the limit of {limits.POWER_BITS:,} bits"
            raise Mistake(message, "compute it in the script and record the result")
        return super().call_binop(context, operator, left, right)


def _bits(operator: str, left: Any, right: Any) -> int:
    """How large a whole result could be. Floats overflow at no cost."""
    if not (isinstance(left, int) and isinstance(right, int) and abs(left) > 1):
        return 0
    if operator == "**":
        return left.bit_length() * right
    return left.bit_length() + right.bit_length() if operator == "*" else 0


_SANDBOX = _Sandbox(undefined=StrictUndefined, optimized=False)
_SANDBOX.globals = {function_name(name): function for name, function in FUNCTIONS.items()}


def evaluate(expression: str, values: Mapping[str, Any]) -> Any:
    """`values` holds every name that the expression reads."""
    try:
        # Most placeholders only look a value up, and compiling them would cost ten times more.
        if steps := lookup_steps(read_expression(expression)):
            return reduce(_SANDBOX.getitem, steps[1:], values[steps[0]])
        result = _compiled(expression)({name: values[name] for name in names_in(expression)})
    except Mistake as mistake:
        raise Mistake(f'{mistake.message} in "{expression}"', mistake.hint) from None
    except Exception as error:  # whatever the author's arithmetic raises
        hint = "check the values with `lessonpress records`"
        raise Mistake(f'cannot work out "{expression}": {error}', hint) from None
    if isinstance(result, Undefined):
        raise Mistake(f'"{expression}" has no value', 'give its "if" an "else"')
    return result


@lru_cache(maxsize=20_000)
def _compiled(expression: str) -> TemplateExpression:
    assignment = nodes.Assign(nodes.Name("result", "store"), read_expression(expression), lineno=1)
    template = nodes.Template([assignment], lineno=1).set_environment(_SANDBOX)
    assert isinstance(template, nodes.Template)
    return TemplateExpression(_SANDBOX.from_string(template), undefined_to_none=False)
