"""The files and packages that the download's code needs, out of all that its script used."""

import ast
import re
import sys
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from lessonpress.cache.blobs import Blob, Shelf
from lessonpress.download.cells import syntax
from lessonpress.download.jobs import CodeJob, Needs
from lessonpress.download.listings import LISTING, Listings
from lessonpress.script.watch.stamps import FOLDER, NO_CONTENT

# Packages that code uses without importing them: by a word in it, or by the kind of file it reads.
_BY_WORD = {
    **dict.fromkeys(("save_fig", "plot", "hist", "boxplot", "plot_tree"), "matplotlib"),
    **dict.fromkeys(("from_estimator", "from_predictions"), "matplotlib"),
    **dict.fromkeys(("as_frame", "set_output", "record_tree"), "pandas"),
    "style": "jinja2",
}
_BY_SUFFIX = {".xlsx": "openpyxl", ".xls": "xlrd", ".parquet": "pyarrow", ".feather": "pyarrow"}
_SUFFIXED = re.compile(r".*\.\w+")
_ONLY_AN_ENDING = re.compile(r"\*+(\.\w+)")
_FOLDER = re.compile(r"(\./)?[\w-]{1,40}(/[\w-]{1,40}){0,5}")
_NOT_NEEDED = ("matplotlibrc",)  # it changes only how figures look


class Mentions:
    """The names, strings and imports in some code."""

    def __init__(self, modules: Iterable[ast.Module]) -> None:
        self.words: set[str] = set()
        self.file_names: set[str] = set()  # with `*` for a part that is worked out
        self.endings: set[str] = set()  # of names whose whole stem is worked out
        self.folders: set[str] = set()  # of those files, where they are spelt out
        self.imports: set[str] = set()  # dotted
        self.path_parts: set[str] = set()  # of every string
        self.listings = Listings()
        for module in modules:
            self.add(module)

    def add(self, module: ast.Module) -> None:
        self.listings.add(module)
        for node in ast.walk(module):
            match node:
                case ast.Import(names):
                    self.imports.update(alias.name for alias in names)
                case ast.ImportFrom(package, names, level):
                    start = f"{'.' * level}{package or ''}"
                    self.imports.update(f"{start}.{alias.name}" for alias in names)
                    self.words.update(alias.name for alias in names if alias.asname)
                case ast.Constant(str(text)):
                    self._add_file(text)
                case ast.JoinedStr(parts):
                    known = (str(p.value) if isinstance(p, ast.Constant) else "*" for p in parts)
                    self._add_file("".join(known), worked_out=True)
                case ast.BinOp(_, ast.Add(), ast.Constant(str(ending))):
                    self._add_file(f"*{ending}", worked_out=True)
                case ast.Name(word) | ast.Attribute(_, word) | ast.keyword(str(word)):
                    self.words.add(word)

    def names(self, path: str) -> bool:
        return self._points_to(PurePosixPath(path)) or PurePosixPath(path).suffix in self.endings

    def spells(self, path: str) -> bool:
        """As "answers.csv", or as "answers" for other code to add the ending."""
        file = PurePosixPath(path)
        return not self.path_parts.isdisjoint((file.name, file.stem))

    def only_fits(self, path: str) -> bool:
        """As `f"{name}.csv"` fits any CSV file. A number may come from a loop, so it counts."""
        file = PurePosixPath(path)
        named = self._points_to(file) or self.spells(path) or file.stem.isdecimal()
        return file.suffix in self.endings and not named

    def _points_to(self, file: PurePosixPath) -> bool:
        module = file.parent.name if file.name == "__init__.py" else file.stem
        imported = file.suffix == ".py" and any(module in one.split(".") for one in self.imports)
        patterns = (name for name in self.file_names if "*" in name and _SUFFIXED.fullmatch(name))
        fits = any(fnmatchcase(file.name, pattern) for pattern in patterns)
        lists = self.words & LISTING or (self.words & {"glob", "rglob"} and "*" in self.file_names)
        return (
            imported or file.name in self.file_names or fits or bool(lists and file.suffix != ".py")
        )

    def _add_file(self, text: str, worked_out: bool = False) -> None:
        folder, _, name = text.replace("\\", "/").rpartition("/")
        if worked_out and (bare := _ONLY_AN_ENDING.fullmatch(name)):
            self.endings.add(bare[1])
        else:
            self.file_names.add(name)
        self.path_parts.update([*folder.split("/"), name])
        if _FOLDER.fullmatch(folder) and _SUFFIXED.fullmatch(name):
            self.folders.add(folder)


def find_needs(job: CodeJob, kept: Mentions, dropped: Mentions, shelf: Shelf) -> Needs:
    reads = _files(job.reads, kept, dropped, shelf)
    probed = [file for file in job.probed if file.digest not in NO_CONTENT]
    files = (*reads, *(file for file in probed if _goes(file, kept, dropped)))
    spelt = kept.path_parts | {*PurePosixPath(job.script.path).parts, "."}
    folders = [one.path for one in job.probed if one.digest == FOLDER and one.path != "."]
    named = tuple(path for path in folders if spelt.issuperset(path.split("/")))
    listed = _listed(job.listed, kept.listings, dropped.listings)
    # A folder is there already if anything in it is.
    present = {file.path for file in files} | {*named}
    inside = (*present, job.script.path, *(file.path for file in listed))
    present |= {str(folder) for path in inside for folder in PurePosixPath(path).parents}
    return Needs(
        files,
        _folders(kept),
        _imports(kept, reads),
        "record_tree" in kept.words,
        tuple(file for file in listed if file.path not in present),
        named,
    )


def _listed(listed: Sequence[Blob], kept: Listings, dropped: Listings) -> list[Blob]:
    found = [one for one in listed if one.digest == FOLDER or one.digest not in NO_CONTENT]
    if kept.patterns:
        return [one for one in found if kept.shows(one.path)]
    return [] if dropped.patterns else found  # else a library did the listing


def _goes(file: Blob, kept: Mentions, dropped: Mentions) -> bool:
    """A file stays behind when only dropped code names it."""
    if kept.only_fits(file.path):
        return not dropped.spells(file.path)
    return file.path not in _NOT_NEEDED and (kept.names(file.path) or not dropped.names(file.path))


def _files(
    reads: Sequence[Blob], kept: Mentions, dropped: Mentions, shelf: Shelf
) -> tuple[Blob, ...]:
    """`kept` gains the helpers that go."""
    helpers = {
        file: syntax(shelf.get(file).decode("utf-8-sig", "replace"))
        for file in reads
        if file.path.endswith(".py")
    }

    def follow(mentions: Mentions) -> None:
        while named := [file for file in helpers if mentions.names(file.path)]:
            for file in named:
                mentions.add(helpers.pop(file))

    follow(kept)
    follow(dropped)
    for module in helpers.values():  # found in some way that the code does not spell out
        kept.add(module)
    return tuple(file for file in reads if _goes(file, kept, dropped))


def _folders(kept: Mentions) -> tuple[str, ...]:
    """For code that saves into a folder that the author made by hand."""
    return () if kept.words & {"mkdir", "makedirs"} else tuple(sorted(kept.folders))


def _imports(kept: Mentions, files: Sequence[Blob]) -> tuple[str, ...]:
    paths = [PurePosixPath(file.path) for file in files]
    own = {part for path in paths if path.suffix == ".py" for part in path.with_suffix("").parts}
    modules = {name.partition(".")[0] for name in kept.imports} - own
    modules |= {_BY_WORD[word] for word in kept.words & _BY_WORD.keys()}
    modules |= {"sklearn"} if "record_tree" in kept.words else set()
    modules |= {_BY_SUFFIX[path.suffix] for path in paths if path.suffix in _BY_SUFFIX}
    return tuple(sorted(modules - sys.stdlib_module_names - {"", "lessonpress", "IPython"}))
