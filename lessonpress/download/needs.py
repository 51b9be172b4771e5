"""The files and packages that the download's code needs, out of all that its script used."""

import ast
import sys
from collections.abc import Iterable, Sequence
from importlib.util import decode_source
from pathlib import PurePosixPath

from lessonpress.cache.blobs import Blob, Shelf
from lessonpress.download.cells import syntax

# Packages that code uses without importing them: by a word in it, or by the kind of file it reads.
_BY_WORD = {
    **dict.fromkeys(("save_fig", "plot", "hist", "boxplot", "plot_tree"), "matplotlib"),
    **dict.fromkeys(("from_estimator", "from_predictions"), "matplotlib"),
    **dict.fromkeys(("as_frame", "set_output", "record_tree"), "pandas"),
    "style": "jinja2",
}
_BY_SUFFIX = {".xlsx": "openpyxl", ".xls": "xlrd", ".parquet": "pyarrow", ".feather": "pyarrow"}
_NOT_NEEDED = ("matplotlibrc",)  # it changes only how figures look


class Mentions:
    """The names, strings and imports in some code."""

    def __init__(self, modules: Iterable[ast.Module]) -> None:
        self.words: set[str] = set()
        self.file_names: set[str] = set()
        self.imports: set[str] = set()  # dotted
        for module in modules:
            self.add(module)

    def add(self, module: ast.Module) -> None:
        for node in ast.walk(module):
            match node:
                case ast.Import(names):
                    self.imports.update(alias.name for alias in names)
                case ast.ImportFrom(package, names, level):
                    start = f"{'.' * level}{package or ''}"
                    self.imports.update(f"{start}.{alias.name}" for alias in names)
                case ast.Constant(str(text)):
                    self.file_names.add(text.replace("\\", "/").rpartition("/")[2])
                case ast.Name(word) | ast.Attribute(_, word) | ast.keyword(str(word)):
                    self.words.add(word)

    def names(self, path: str) -> bool:
        file = PurePosixPath(path)
        module = file.parent.name if file.name == "__init__.py" else file.stem
        imported = file.suffix == ".py" and any(module in one.split(".") for one in self.imports)
        return imported or file.name in self.file_names


def needed_files(
    reads: Sequence[Blob], kept: Mentions, dropped: Mentions, shelf: Shelf
) -> tuple[Blob, ...]:
    """A file stays behind when only dropped code names it. `kept` gains the helpers that go."""
    files = [file for file in reads if file.path not in _NOT_NEEDED]
    helpers = {
        file: syntax(decode_source(shelf.get(file))) for file in files if file.path.endswith(".py")
    }

    def follow(mentions: Mentions) -> None:
        while named := [file for file in helpers if mentions.names(file.path)]:
            for file in named:
                mentions.add(helpers.pop(file))

    follow(kept)
    follow(dropped)
    for module in helpers.values():  # found in some way that the code does not spell out
        kept.add(module)
    return tuple(file for file in files if kept.names(file.path) or not dropped.names(file.path))


def needed_imports(kept: Mentions, files: Sequence[Blob]) -> tuple[str, ...]:
    paths = [PurePosixPath(file.path) for file in files]
    own = {part for path in paths if path.suffix == ".py" for part in path.with_suffix("").parts}
    modules = {name.partition(".")[0] for name in kept.imports} - own
    modules |= {_BY_WORD[word] for word in kept.words & _BY_WORD.keys()}
    modules |= {_BY_SUFFIX[path.suffix] for path in paths if path.suffix in _BY_SUFFIX}
    return tuple(sorted(modules - sys.stdlib_module_names - {"", "lessonpress", "IPython"}))
