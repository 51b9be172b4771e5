"""Finds from a script's syntax tree whether its results depend on the date or the time of day.

The difference of two readings is only a duration, and a reading cut down to its day is the date.
Any other use may put the time of day on a page.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

NOTHING, DATE, TIME_OF_DAY = range(3)

_MENTION = re.compile(r"(?i)\b(time|now|utcnow|today|current_\w+)\b")
_MAGIC = re.compile(r"(?m)^([ \t]*)(?:%timeit?\b|%time\b|%%.*|(?:\w+ *= *)?[%!](?=[a-zA-Z./]).*) *")
# The functions of `time` that read the clock, unless they get more arguments than this.
_OF_TIME = {
    **dict.fromkeys(("time", "time_ns", "localtime", "gmtime", "asctime", "ctime"), 0),
    **dict.fromkeys(("strftime", "clock_gettime", "clock_gettime_ns"), 1),
}
_PARSERS = {"Timestamp", "to_datetime", "datetime64", "date_range", "bdate_range", "Period"}
_OF_THE_DAY = {
    *("date", "year", "month", "day", "quarter", "weekday", "isoweekday", "isocalendar"),
    *("toordinal", "normalize", "day_name", "month_name", "dayofweek", "dayofyear"),
    *("tm_year", "tm_mon", "tm_mday", "tm_wday", "tm_yday"),
}
_DAY_FORMAT = re.compile(r"([^%]|%-?[aAbBCdDeFgGhjmuUVwWxyY%])+")
_SQL_DATE = re.compile(r"(?i)\bcurrent_date\b|\bdate\( *'now' *[,)]")
_SQL_TIME = re.compile(r"(?i)\bcurrent_time(stamp)?\b|[(,] *'now'|\b(unixepoch|julianday)\(\)")
_SQL = re.compile(r"(?i)\b(select|insert|update|create|where)\b")


def clock_use(sources: Sequence[str], queries: Sequence[str] = ()) -> int:
    """`sources` are the Python of a script and its helpers; `queries` are files of SQL."""
    uses = [NOTHING, *map(_sql_use, queries)]
    if not any(map(_MENTION.search, sources)):
        return max(uses)
    try:
        code = _Code([ast.parse(_without_magics(source)) for source in sources])
        return max(uses + list(code.uses()))
    except SyntaxError, ValueError, RecursionError:
        asks = re.search(r"\b(now|utcnow|today|time|strftime|localtime)\(", "\n".join(sources))
        return TIME_OF_DAY if asks else max(uses)


def _without_magics(source: str) -> str:
    return _MAGIC.sub(lambda magic: magic[1] if "%time" in magic[0] else f"{magic[1]}0", source)


def _sql_use(text: str) -> int:
    if _SQL_TIME.search(_SQL_DATE.sub("", text)):
        return TIME_OF_DAY
    return DATE if _SQL_DATE.search(text) else NOTHING


class _Code:
    """Tracks clock readings through variables, matched by bare name across scopes and files."""

    def __init__(self, trees: list[ast.Module]) -> None:
        self._trees = trees
        self._parents: dict[ast.AST, ast.AST] = {}
        self._loads: dict[str, list[ast.AST]] = defaultdict(list)
        self._values: dict[str, list[ast.AST]] = defaultdict(list)
        self._modules: set[str] = set()  # the names that `time` is imported as
        self._functions: dict[str, str] = {}  # its imported functions, by local name
        for node in (node for tree in trees for node in ast.walk(tree)):
            self._parents.update(dict.fromkeys(ast.iter_child_nodes(node), node))
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                self._loads[_name(node)].append(node)
            elif isinstance(node, ast.Import):
                self._modules |= {one.asname or "time" for one in node.names if one.name == "time"}
            elif isinstance(node, ast.ImportFrom):
                for one in node.names:
                    self._loads[one.name] += [node] if one.asname else []
                    names = _OF_TIME if one.name == "*" else [one.name]
                    if node.module == "time":
                        self._functions |= {one.asname or name: name for name in names}
            elif isinstance(node, ast.Assign | ast.AnnAssign | ast.NamedExpr) and node.value:
                for name in _targets(node):
                    self._values[name].append(node.value)

    def uses(self) -> Iterator[int]:
        nodes: list[ast.AST] = list(self._trees)
        for node in nodes:
            plain = isinstance(node, ast.FunctionDef) and not node.decorator_list
            if plain and isinstance(self._parents[node], ast.Module) and self._is_unused(node):
                continue  # a shared helper has many functions that this script never calls
            nodes += ast.iter_child_nodes(node)
            if isinstance(node, ast.Constant) and _SQL.search(str(node.value)):
                yield _sql_use(str(node.value))
            elif gives := self._gives(node):
                yield min(gives, self._use(node, frozenset()))

    def _is_unused(self, function: ast.AST) -> bool:
        return not self._loads[getattr(function, "name", "")] and not self._loads["getattr"]

    def _gives(self, node: ast.AST) -> int:
        """NOTHING, DATE or TIME_OF_DAY: what the expression itself reads from the clock."""
        call = node if isinstance(node, ast.Call) else None
        if not call and getattr(self._parents.get(node), "func", None) is node:
            return NOTHING  # the call is looked at instead
        function = call.func if call else node
        name, holder = _name(function), _name(getattr(function, "value", None))
        if not isinstance(getattr(function, "ctx", None), ast.Load):
            return NOTHING
        arguments = call.args if call else []
        own = self._functions.get(name) if isinstance(function, ast.Name) else None
        if (own := name if holder in self._modules else own) in _OF_TIME:
            if len(arguments) > _OF_TIME[own]:
                return NOTHING
            return DATE if own == "strftime" and _is_day_format(arguments) else TIME_OF_DAY
        if name in ("now", "utcnow", "today") and isinstance(function, ast.Attribute):
            if call or holder in ("date", "datetime", "Timestamp"):
                return DATE if holder == "date" else TIME_OF_DAY
        elif call and name in _PARSERS:
            given = (*arguments, *(keyword.value for keyword in call.keywords))
            words = {one.value for one in given if isinstance(one, ast.Constant)}
            if words & {"now", "today"}:
                return DATE if name == "datetime64" and "now" not in words else TIME_OF_DAY
        return NOTHING

    def _use(self, node: ast.AST, followed: frozenset[str]) -> int:
        """How much of a clock reading survives the expression around it."""
        match parent := self._parents[node]:
            case ast.Call(function) if function is node:  # a function with the variable's name
                return NOTHING
            case ast.BinOp(left, ast.Sub(), right) if self._is_reading(left, right):
                return NOTHING
            case ast.Compare(left, _, [right]) if self._is_reading(left, right):
                return NOTHING
            case ast.BinOp(_, ast.Add() | ast.Sub(), _):  # a deadline, or a week ago
                return self._use(parent, followed)
            case ast.Attribute(_, attribute) if attribute in _OF_THE_DAY:
                return DATE
            case ast.Attribute(_, "strftime"):
                if _is_day_format(getattr(self._parents[parent], "args", [])):
                    return DATE
            case ast.FormattedValue(_, _, ast.JoinedStr(parts)) if _is_day_format(parts):
                return DATE
            case ast.Assign() | ast.AnnAssign() if names := _targets(parent):
                if self._gives(node) and not isinstance(node, ast.Call):
                    return TIME_OF_DAY  # the function itself, under another name
                loads = (load for name in names - followed for load in self._loads[name])
                return max((self._use(load, followed | names) for load in loads), default=NOTHING)
        return TIME_OF_DAY

    def _is_reading(self, *nodes: ast.AST, followed: frozenset[str] = frozenset()) -> bool:
        def is_one(node: ast.AST) -> bool:
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
                return is_one(node.left) or is_one(node.right)
            if isinstance(node, ast.Call):
                return self._gives(node) == TIME_OF_DAY
            name = _name(node)
            values = () if name in followed else self._values[name]
            return any(self._is_reading(value, followed=followed | {name}) for value in values)

        return all(map(is_one, nodes))


def _name(node: ast.AST | None) -> str:
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


def _targets(node: ast.Assign | ast.AnnAssign | ast.NamedExpr) -> frozenset[str]:
    """Empty if the value goes anywhere but into variables."""
    names = frozenset(map(_name, node.targets if isinstance(node, ast.Assign) else [node.target]))
    return frozenset() if "" in names else names


def _is_day_format(arguments: Sequence[ast.AST]) -> bool:
    match arguments:
        case [ast.Constant(str(text))]:
            return bool(_DAY_FORMAT.fullmatch(text))
    return False
