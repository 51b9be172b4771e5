"""Reads a placeholder: an expression, then an optional format; or a claim."""

import ast
import re
import warnings
from functools import lru_cache

from msgspec import Struct

from lessonpress.model import limits
from lessonpress.model.problems import Mistake, listed
from lessonpress.syntax.expressions.formats import check_format
from lessonpress.syntax.expressions.functions import FUNCTIONS

_ALLOWED = (
    *(ast.Name, ast.Constant, ast.List, ast.Tuple, ast.Attribute, ast.Subscript, ast.Slice),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow),
    *(ast.UnaryOp, ast.UAdd, ast.USub, ast.Not, ast.BoolOp, ast.And, ast.Or, ast.IfExp),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
    *(ast.Call, ast.Load),
)
_PIECE = re.compile(r""""[^"]*"|'[^']*'|[\[\]():]""")
_TOKEN = re.compile(
    r""" "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
    | (?<=[\w\])])\.(?P<index>[0-9]+) | \.?[0-9]\w*(?:\.\w*)?
    | (?P<dot>\.?)(?P<word>(?:\w|[^\s\0-\x7f])+) | (?P<space>\s) | (?P<comment>\#)""",
    re.VERBOSE,
)
_KEYWORDS = {word: word for word in ("and", "or", "not", "in", "is", "if", "else")}
_KEYWORDS |= {spelt: word for word in ("True", "False", "None") for spelt in (word, word.lower())}
_TYPOGRAPHY = str.maketrans("“”‘’−", "\"\"''-")


class Placeholder(Struct, frozen=True):
    expression: str
    format: str
    is_claim: bool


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
def read_expression(text: str) -> ast.expr:
    if len(text) > limits.EXPRESSION_CHARACTERS:
        message = f"this expression is over {limits.EXPRESSION_CHARACTERS:,} characters long"
        raise Mistake(message, "compute it in the script and record the result")
    try:
        source, names = _as_python(text)
        with warnings.catch_warnings(action="ignore"):  # of an unknown escape, such as "\d"
            tree = ast.parse(source, mode="eval").body
        _check(tree, text, names, depth=0)
    except SyntaxError as error:
        hint = 'write it like an f-string field, "<< score:.1% >>"; for a literal <<, write \\<<'
        raise Mistake(f'cannot read "{text}": {error.msg}', hint) from None
    except RecursionError, MemoryError, ValueError:
        raise Mistake(f'cannot read "{text[:40]}…"', "compute it in the script") from None
    return tree


def _as_python(text: str) -> tuple[str, dict[str, str]]:
    """With a stand-in for each name, as Python would refuse `lambda` or `row.class`."""
    names: dict[str, str] = {}

    def respelt(token: re.Match[str]) -> str:
        word = token["word"] or ""
        if token["comment"]:
            raise SyntaxError("unexpected '#'")
        if word in _KEYWORDS and not token["dot"]:
            return _KEYWORDS[word]
        if word.isidentifier():
            names[stand_in := f"_{len(names)}"] = word
            return token["dot"] + stand_in
        return f"[{token['index']}]" if token["index"] else " " if token["space"] else token[0]

    straight = text if '"' in text or "'" in text else text.translate(_TYPOGRAPHY)
    return _TOKEN.sub(respelt, straight).strip(), names


def _check(node: ast.AST, text: str, names: dict[str, str], depth: int) -> None:
    """Refuses all but the allowed nodes, and gives each name back its spelling."""
    if depth > 2 * limits.NESTING + 1:
        raise RecursionError
    if isinstance(node, ast.RShift):
        hint = 'for "much more than", say how much, as in a > 10 * b'
        raise Mistake(f'">>" ends a placeholder, so it cannot be used in "{text}"', hint)
    literal = node.value if isinstance(node, ast.Constant) else None
    if not (isinstance(node, _ALLOWED) and isinstance(literal, str | int | float | None)):
        hint = "use names, arithmetic and comparisons here, and do the rest in the script"
        raise Mistake(f'"{text}" is more than a placeholder can do', hint)
    for child in ast.iter_child_nodes(node):
        _check(child, text, names, depth + 1)
    match node:
        case ast.Name():
            node.id = names.get(node.id, node.id)
        case ast.Attribute():
            node.attr = names.get(node.attr, node.attr)
        case ast.Constant(value=str(words)):
            words.encode()  # an escape can spell half a character, which no page can hold
        case ast.Call(func=function) if getattr(function, "id", "") not in FUNCTIONS:
            name = getattr(function, "id", None) or getattr(function, "attr", "this")
            hint = f"the functions are {listed(FUNCTIONS)}"
            if name in FUNCTIONS:
                hint = f"write {name}(values), not values.{name}()"
            raise Mistake(f'a placeholder cannot call "{name}"', hint)


@lru_cache(maxsize=20_000)
def names_in(text: str) -> tuple[str, ...]:
    """The records that an expression reads."""
    return tuple(dict.fromkeys(lookup_steps(node)[0] for node in lookups(read_expression(text))))


def lookups(node: ast.AST) -> list[ast.expr]:
    """Each value that an expression looks up, such as `sweep[2].test` or `baseline`."""
    if isinstance(node, ast.expr) and lookup_steps(node):
        return [node]
    # A function's name is no record, though a record may well be called `max`.
    children = node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
    return [found for child in children for found in lookups(child)]


def lookup_steps(node: ast.expr) -> tuple[str, ...]:
    """`sweep[2].test` as ("sweep", "2", "test"); empty for an expression that does more."""
    match node:
        case ast.Name():
            return (node.id,)
        case ast.Attribute():
            step = node.attr
        case ast.Subscript(slice=ast.Constant(value=label)):
            step = str(label)
        case ast.Subscript(slice=ast.UnaryOp(operand=ast.Constant())):
            step = ast.unparse(node.slice)
        case _:
            return ()
    steps = lookup_steps(node.value)
    return steps and (*steps, step)
