"""The files and packages that the download's code needs, out of all that its script used."""

import ast
import re
import sys
from collections.abc import Collection, Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from lessonpress.cache.blobs import Blob, BlobStore
from lessonpress.model.results import Touches
from lessonpress.runtime.watch.stamps import FOLDER, NO_CONTENT
from lessonpress.stages.downloads.cells import syntax
from lessonpress.stages.downloads.jobs import CodeJob, Requirements
from lessonpress.stages.downloads.listings import Listings

# Packages that code uses without importing them: by a word in it, or by the kind of file it reads.
_BY_WORD = {
    **dict.fromkeys(("save_fig", "plot", "hist", "boxplot", "plot_tree"), "matplotlib"),
    **dict.fromkeys(("from_estimator", "from_predictions"), "matplotlib"),
    **dict.fromkeys(("as_frame", "set_output", "record_tree"), "pandas"),
    "style": "jinja2",
}
_BY_SUFFIX = {".xlsx": "openpyxl", ".xls": "xlrd", ".parquet": "pyarrow", ".feather": "pyarrow"}
_SUFFIXED = re.compile(r".*\.\w+")
_FOLDER = re.compile(r"(\./)?[\w-]{1,40}(/[\w-]{1,40}){0,5}")
_WORD = re.compile(r"[\w.*-]+")
_CACHING = {"cache", "lru_cache"}
FIGURE_SETTINGS = "matplotlibrc"  # it changes only how figures look, so it is not carried


class CodeScan:
    """The names, strings and imports in some code."""

    def __init__(self, modules: Iterable[ast.Module]) -> None:
        self.words: set[str] = set()
        self.folders: set[str] = set()  # of files, where they are spelt out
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
                    self._add_file("".join(known))
                case ast.Name(word) | ast.Attribute(_, word) | ast.keyword(str(word)):
                    self.words.add(word)

    def names(self, path: str) -> bool:
        file = PurePosixPath(path)
        imported = any(_short_name(path) in name.split(".") for name in self.imports)
        # A cached `load("train")` opens train.csv only for the first cell that asks.
        spellings = (file.name, file.stem) if self.words & _CACHING else (file.name,)
        return not self.path_parts.isdisjoint(spellings) or (file.suffix == ".py" and imported)

    def mentions(self, path: str) -> bool:
        """Whether a word of some string is this file's name, or a pattern such as `*.csv`."""
        name = PurePosixPath(path).name
        words = {word for part in self.path_parts for word in (part, *_WORD.findall(part))}
        return any(fnmatchcase(name, word) for word in words if _SUFFIXED.fullmatch(word))

    def _add_file(self, text: str) -> None:
        folder, _, name = text.replace("\\", "/").rpartition("/")
        self.path_parts.update([*folder.split("/"), name])
        if _FOLDER.fullmatch(folder) and _SUFFIXED.fullmatch(name):
            self.folders.add(folder)


def find_requirements(
    job: CodeJob, kept: CodeScan, absent: Collection[int], blobs: BlobStore
) -> Requirements:
    """Leaves out what only the `absent` cells used. Carried helpers are added to `kept`."""
    reads, left_out = _reads(job, absent, kept, blobs)
    probed = [one for one in job.probed if one.path not in left_out]
    files = (*reads, *(one for one in probed if one.digest not in NO_CONTENT))
    # Reads by SQL or a command are not tracked, so carry each shared file that the code names.
    files += tuple(
        one for one in job.shared if one.path not in left_out and kept.mentions(one.path)
    )
    files = tuple(file for file in dict.fromkeys(files) if file.path != FIGURE_SETTINGS)
    spelt = kept.path_parts | {*PurePosixPath(job.script.path).parts, "."}
    folders = [one.path for one in probed if one.digest == FOLDER and one.path != "."]
    named = tuple(path for path in folders if spelt.issuperset(path.split("/")))
    listed = [one for one in job.listed if one.digest == FOLDER or one.digest not in NO_CONTENT]
    listed = [one for one in listed if str(PurePosixPath(one.path).parent) not in left_out]
    if kept.listings.patterns:  # with none, a library did the listing
        listed = [one for one in listed if kept.listings.shows(one.path)]
    # A folder is there already if anything in it is.
    present = {file.path for file in files} | {*named}
    inside = (*present, job.script.path, *(file.path for file in listed))
    present |= {str(folder) for path in inside for folder in PurePosixPath(path).parents}
    return Requirements(
        files,
        _folders(kept),
        _imports(kept, reads),
        "record_tree" in kept.words,
        tuple(file for file in listed if file.path not in present),
        named,
    )


def _reads(
    job: CodeJob, absent: Collection[int], kept: CodeScan, blobs: BlobStore
) -> tuple[list[Blob], set[str]]:
    """The files to carry out of those that were read, and every path to leave out.

    Imports and cached helpers read a file only once, so a file that kept code names is carried too.
    """
    carried: dict[str, Blob] = {}
    left_out = _left_out(job.touches, absent, carried)
    # A name that a kept cell's own file explains must not also pull in solutions/NAME.
    explained = {_short_name(path) for path in job.touches.keys() - left_out}
    while True:
        found = [
            file
            for file in job.reads
            if file.path not in carried
            if file.path not in left_out
            or (_short_name(file.path) not in explained and kept.names(file.path))
        ]
        if not found:
            return sorted(carried.values(), key=lambda file: file.path), left_out
        for file in found:
            carried[file.path] = file
            if file.path.endswith(".py"):
                kept.add(syntax(blobs.get(file).decode("utf-8-sig", "replace")))
        left_out = _left_out(job.touches, absent, carried)


def _left_out(touches: Touches, absent: Collection[int], carried: Collection[str]) -> set[str]:
    """The paths that neither a kept cell nor a carried helper used."""
    return {
        path
        for path, users in touches.items()
        if not any(one in carried if isinstance(one, str) else one not in absent for one in users)
    }


def _short_name(path: str) -> str:
    """As code would refer to it: a module by its name, any other file with its ending."""
    file = PurePosixPath(path)
    if file.suffix != ".py":
        return file.name
    return file.parent.name if file.name == "__init__.py" else file.stem


def _folders(kept: CodeScan) -> tuple[str, ...]:
    """For code that saves into a folder that the author made by hand."""
    return () if kept.words & {"mkdir", "makedirs"} else tuple(sorted(kept.folders))


def _imports(kept: CodeScan, files: Sequence[Blob]) -> tuple[str, ...]:
    paths = [PurePosixPath(file.path) for file in files]
    own = {part for path in paths if path.suffix == ".py" for part in path.with_suffix("").parts}
    modules = {name.partition(".")[0] for name in kept.imports} - own
    modules |= {_BY_WORD[word] for word in kept.words & _BY_WORD.keys()}
    modules |= {"sklearn"} if "record_tree" in kept.words else set()
    modules |= {_BY_SUFFIX[path.suffix] for path in paths if path.suffix in _BY_SUFFIX}
    return tuple(sorted(modules - sys.stdlib_module_names - {"", "lessonpress", "IPython"}))
