"""Reads a placeholder: an expression, then an optional format; or a claim."""

import re
from functools import lru_cache
from typing import Any

from jinja2 import Environment, TemplateSyntaxError, nodes
from jinja2.parser import Parser
from msgspec import Struct

from lessonpress import limits
from lessonpress.expressions.formats import check_format
from lessonpress.expressions.functions import FUNCTIONS
from lessonpress.problems import Mistake, listed

_ALLOWED = (
    *(nodes.Name, nodes.Const, nodes.List, nodes.Tuple, nodes.Getattr, nodes.Getitem, nodes.Slice),
    *(nodes.BinExpr, nodes.UnaryExpr, nodes.Compare, nodes.Operand, nodes.CondExpr, nodes.Call),
)
_PIECE = re.compile(r""""[^"]*"|'[^']*'|[\[\]():]""")
_BARE_POINT = re.compile(r""""[^"]*"|'[^']*'|(?<![\w.\])])(\.)(?=\d)""")  # Jinja refuses .5
_TYPOGRAPHY = str.maketrans("“”‘’−", "\"\"''-")
_LITERAL = "for a literal <<, write \\<<"
_LEXER = Environment()


class Placeholder(Struct, frozen=True):
    expression: str
    format: str
    is_claim: bool


class _PythonPowers(Parser):
    """Jinja reads `-2**2` as 4 and `2**3**2` as 64; an author expects Python's answers."""

    def parse_pow(self) -> nodes.Expr:
        if self.stream.skip_if("sub"):
            return nodes.Neg(self.parse_pow(), lineno=1)
        left = self.parse_unary()
        return nodes.Pow(left, self.parse_pow(), lineno=1) if self.stream.skip_if("pow") else left


@lru_cache(maxsize=20_000)
def read_placeholder(text: str) -> Placeholder:
    if claim := re.fullmatch(r"assert\b\s*(.*)", text):
        found = Placeholder(claim[1], "", is_claim=True)
    else:
        found = Placeholder(*split_format(text), is_claim=False)
    read_expression(found.expression)
    return found


def split_format(text: str) -> tuple[str, str]:
    depth = 0
    for piece in _PIECE.finditer(text):
        depth += (piece[0] in "[(") - (piece[0] in "])")
        if piece[0] == ":" and not depth:
            return text[: piece.start()].strip(), check_format(text[piece.end() :].strip())
    return text, ""


@lru_cache(maxsize=20_000)
def read_expression(text: str) -> nodes.Expr:
    if len(text) > limits.EXPRESSION_CHARACTERS:
        message = f"this expression is over {limits.EXPRESSION_CHARACTERS:,} characters long"
        raise Mistake(message, "compute it in the script and record the result")
    try:
        straight = text if '"' in text or "'" in text else text.translate(_TYPOGRAPHY)
        straight = _BARE_POINT.sub(lambda found: "0." if found[1] else found[0], straight)
        parser = _PythonPowers(_LEXER, straight, state="variable")
        tree = parser.parse_expression()
        if not parser.stream.eos:
            parser.fail(f"unexpected {parser.stream.current.value!r}")
        _check(tree, text, depth=0)
    except TemplateSyntaxError as error:
        cause = str(error.message).replace("end of template", "end").rstrip(".")
        hint = f'write it like an f-string field, "<< score:.1% >>"; {_LITERAL}'
        raise Mistake(f'cannot read "{text}": {cause}', hint) from None
    except (RecursionError, ValueError):
        raise Mistake(f'cannot read "{text[:40]}…"', "compute it in the script") from None
    return tree


def _check(node: nodes.Node, text: str, depth: int) -> None:
    if depth > 2 * limits.NESTING:
        raise RecursionError
    if not _is_allowed(node):
        hint = "use names, arithmetic and comparisons here, and do the rest in the script"
        raise Mistake(f'"{text}" is more than a placeholder can do', hint)
    if isinstance(node, nodes.Const) and isinstance(node.value, str):
        node.value.encode()  # an escape can spell half a character, which no page can hold
    if isinstance(node, nodes.Call):
        name = getattr(node.node, "name", None) or getattr(node.node, "attr", "this")
        if not isinstance(node.node, nodes.Name) or name not in FUNCTIONS:
            hint = f"the functions are {listed(FUNCTIONS)}"
            if name in FUNCTIONS:
                hint = f"write {name}(values), not values.{name}()"
            raise Mistake(f'a placeholder cannot call "{name}"', hint)
    for child in node.iter_child_nodes():
        _check(child, text, depth + 1)
    if isinstance(node, nodes.Call) and isinstance(node.node, nodes.Name):
        # Kept apart from the records, one of which may well be called `max`.
        node.node.name = function_name(node.node.name)


def _is_allowed(node: nodes.Node) -> bool:
    match node:
        case nodes.Name():
            return node.name not in map(function_name, FUNCTIONS)
        case nodes.Getitem(arg=nodes.Slice()):  # Python would warn of `1[2:]` as it compiles it
            return isinstance(node.node, nodes.Name | nodes.Getattr | nodes.Getitem)
    return isinstance(node, _ALLOWED)


def function_name(name: str) -> str:
    return f"__{name}"


@lru_cache(maxsize=20_000)
def names_in(text: str) -> tuple[str, ...]:
    """The records that an expression reads."""
    tree = read_expression(text)
    if steps := lookup_steps(tree):  # most are no more than this, and walking a tree is slow
        return steps[:1]
    found = (node.name for node in nodes.Output([tree]).find_all(nodes.Name))
    functions = set(map(function_name, FUNCTIONS))
    return tuple(dict.fromkeys(name for name in found if name not in functions))


def references(node: nodes.Node) -> list[str]:
    """Each value that an expression looks up, as text: `sweep[2].test`, `baseline`."""
    if not (steps := lookup_steps(node)):
        return [found for child in node.iter_child_nodes() for found in references(child)]
    spelt = (f".{step}" if str(step).isidentifier() else f"[{step!r}]" for step in steps[1:])
    return [] if steps[0].startswith("__") else [steps[0] + "".join(spelt)]


def lookup_steps(node: nodes.Node) -> tuple[Any, ...]:
    """`sweep[2].test` as ("sweep", 2, "test"); empty for an expression that does more."""
    match node:
        case nodes.Name():
            return (node.name,)
        case nodes.Getattr(attr=step) | nodes.Getitem(arg=nodes.Const(value=step)):
            return _then(node.node, step)
        case nodes.Getitem(arg=nodes.Neg(node=nodes.Const(value=int(from_end)))):
            return _then(node.node, -from_end)
    return ()


def _then(owner: nodes.Node, step: Any) -> tuple[Any, ...]:
    steps = lookup_steps(owner)
    return steps and (*steps, step)
