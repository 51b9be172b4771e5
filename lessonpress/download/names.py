"""What a cell does to the script's names, as far as reading its code can tell."""

import ast
import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from lessonpress.results import NUMPY_RANDOM, PYTHON_RANDOM

# Methods that alter their object. A random generator is altered by any use.
_CHANGING = {"fit", "partial_fit", "fit_transform", "fit_predict", "set_params", "set_output"}
_CHANGING |= {"append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse", "add"}
_CHANGING |= {"update", "setdefault", "discard", "fill", "resize"}
_GENERATORS = {"default_rng", "RandomState", "Random", "Generator"}
_RESEEDS = re.compile(r"(set|fix|reset)_\w*seeds?|seed_(all|everything)|reseed")
SHARED_RANDOM = (PYTHON_RANDOM, NUMPY_RANDOM)

_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Use(NamedTuple):
    action: Literal["read", "bind", "change", "doubt"]  # "doubt": its binding may not have run
    name: str
    imported: str = ""  # what an import binds it to
    later: tuple["Use", ...] = ()  # what using the name will do: a function's body
    within: tuple[str, ...] = ()  # other names for its object, or for what holds that


def uses(node: ast.AST) -> Iterator[Use]:
    """In the order that they happen."""
    match node:
        case ast.Name(name, context):
            yield Use("read" if isinstance(context, ast.Load | ast.Del) else "bind", name)
        case ast.Import() | ast.ImportFrom():
            for alias in node.names:
                source = f"{getattr(node, 'module', '')} {alias.name}"
                yield Use("bind", alias.asname or alias.name.partition(".")[0], source)
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            yield from _all(*node.decorator_list, node.args)
            yield Use("bind", node.name, later=_outer(node))
        case ast.Lambda():
            yield from (*uses(node.args), *_outer(node))
        case ast.ClassDef():
            yield from _all(*node.decorator_list, *node.bases)
            inside = _unbound(list(_all(*node.body)))
            methods = [use for inner in _all(*node.body) for use in inner.later]
            yield from (*inside, Use("bind", node.name, later=tuple(methods)))
        case _ if isinstance(node, _Comprehension):
            yield from _unbound(list(_all(*ast.iter_child_nodes(node))))
        case ast.Assign(targets, value):
            yield from uses(value)
            random = isinstance(value, ast.Call) and called(value) in _GENERATORS
            within: tuple[str, ...] = (value.id,) if isinstance(value, ast.Name) else ()
            for use in _all(*targets):
                later = (Use("change", use.name),) if random else ()
                yield use._replace(later=later, within=within)
        case ast.AnnAssign(target, _, value) | ast.NamedExpr(target, value) if value:
            yield from uses(ast.Assign([target], value))
        case ast.AugAssign(ast.Name(name), _, value):  # a number's other names keep their value
            yield from (*uses(value), Use("read", name), Use("bind", name))
        case ast.AugAssign(target, _, value):
            yield from (*uses(value), *_changed(target))
        case ast.For():
            within = tuple(_holders(node.iter))
            yield from uses(node.iter)
            yield from (use._replace(within=within) for use in uses(node.target))
            yield from _all(*node.body, *node.orelse)
        case ast.If(test, body, orelse):
            branches = list(_all(*body)), list(_all(*orelse))
            first, second = ({u.name for u in one if u.action == "bind"} for one in branches)
            yield from (*uses(test), *branches[0], *branches[1])
            yield from (Use("doubt", name) for name in sorted(first ^ second))
        case (
            ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del())
        ):
            yield from (*_all(*ast.iter_child_nodes(node)), *_changed(node))
        case ast.Call():
            yield from (*_all(*ast.iter_child_nodes(node)), *_effects(node))
        case _:
            yield from _all(*ast.iter_child_nodes(node))


def _all(*nodes: ast.AST) -> Iterator[Use]:
    for node in nodes:
        yield from uses(node)


def _holders(items: ast.expr) -> Iterator[str]:
    """The names whose objects a loop goes through, or that hold them."""
    match items:
        case ast.Name(name):
            yield name
        case ast.Call(ast.Attribute(owner, "items" | "values")):
            yield from _holders(owner)
        case ast.Call(ast.Name("zip" | "enumerate"), parts) | ast.List(parts) | ast.Tuple(parts):
            for part in parts:
                yield from _holders(part)


def called(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", getattr(call.func, "id", "")))


def _effects(call: ast.Call) -> Iterator[Use]:
    if _RESEEDS.fullmatch(called(call)):
        yield from (Use("bind", shared) for shared in SHARED_RANDOM)
    if not isinstance(call.func, ast.Attribute):
        return
    owner, method = call.func.value, call.func.attr
    if getattr(owner, "attr", getattr(owner, "id", "")) == "random":
        shared = PYTHON_RANDOM if isinstance(owner, ast.Name) else NUMPY_RANDOM
        if method == "seed":
            yield Use("bind", shared)
        elif method not in _GENERATORS:
            yield from altered(shared)
    elif method in _CHANGING or any(keyword.arg == "inplace" for keyword in call.keywords):
        yield from _changed(owner)


def _changed(target: ast.expr) -> Iterator[Use]:
    while isinstance(target, ast.Attribute | ast.Subscript):
        target = target.value
    if isinstance(target, ast.Name):
        yield from altered(target.id)


def altered(name: str) -> tuple[Use, Use]:
    return Use("read", name), Use("change", name)


def _outer(function: _Function) -> tuple[Use, ...]:
    """What a function does to names that are not its own."""
    body = function.body if isinstance(function.body, list) else [function.body]
    found = [inner for use in _all(*body) for inner in (use, *use.later)]
    shared = {name for n in ast.walk(function) if isinstance(n, ast.Global) for name in n.names}
    own = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    return _unbound(found, own, shared)


def _unbound(
    found: list[Use], own: Iterable[str] = (), shared: Iterable[str] = ()
) -> tuple[Use, ...]:
    bound = {use.name for use in found if use.action == "bind"}
    local = {*own, *bound} - {*SHARED_RANDOM, *shared}
    return tuple(use for use in found if use.name not in local)
