"""Which names in a listed folder the code can see, judged by its listdir and glob calls."""

import ast
from fnmatch import fnmatch

LISTING = {"listdir", "scandir", "iterdir", "walk"}
_GLOBBING = {"glob", "iglob", "rglob"}
_JOINING = {"join", "joinpath", "str", "Path", "fspath"}


class Listings:
    def __init__(self) -> None:
        self.patterns: set[tuple[str, bool]] = set()  # for a name; whether it finds hidden ones

    def add(self, module: ast.Module) -> None:
        for node in ast.walk(module):
            match node:
                case ast.Name(word) | ast.Attribute(_, word) | ast.alias(word) if word in LISTING:
                    self.patterns.add(("*", True))
                case ast.Call(ast.Name(word) | ast.Attribute(_, word), args) if word in _GLOBBING:
                    path = _spelling(args[0]) if args else "*"
                    name = path.replace("\\", "/").rstrip("/").rpartition("/")[2]
                    # Unlike pathlib, the glob module passes over hidden files.
                    is_module = ast.unparse(node.func) in (word, f"glob.{word}")
                    hidden = not is_module or name.startswith(".") or "hidden" in ast.unparse(node)
                    self.patterns.add((name, hidden))

    def shows(self, path: str) -> bool:
        name = path.rpartition("/")[2]
        visible = (pattern for pattern, hidden in self.patterns if hidden or name[0] != ".")
        return any(fnmatch(name, pattern) for pattern in visible)


def _spelling(path: ast.expr) -> str:
    """The end of a path expression, with `*` for each computed part."""
    match path:
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr(parts):
            return "".join(map(_spelling, parts))
        case ast.BinOp(left, ast.Add(), right):
            return _spelling(left) + _spelling(right)
        case ast.BinOp(_, ast.Div(), last):
            return _spelling(last)
        case ast.Call(ast.Name(word) | ast.Attribute(_, word), [*_, last]) if word in _JOINING:
            return _spelling(last)
    return "*"
