"""Finds, from the source of a script and its helpers, which heavy libraries it will import.

A script starts with these libraries loaded and no others, however it is started and whatever runs
beside it. So preloading changes how long a build takes, and never its results.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from lessonpress.model.paths import COMPUTE
from lessonpress.model.results import Script
from lessonpress.stages.compute.source import source_text

# Each library, in the order of loading, with those that it imports in any case.
_LIBRARIES = {
    "numpy": (),
    "pandas": ("numpy",),
    "scipy": ("numpy",),
    "sklearn": ("numpy", "scipy"),
    "matplotlib": ("numpy",),
    "seaborn": ("numpy", "pandas", "scipy", "matplotlib"),
}
# These import submodules on attribute access, so a script cannot tell if one was preloaded.
_PART = re.compile(r"(sklearn|scipy)\.(?!experimental|conftest|tests|misc)[a-z]\w*")

_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]*(\([^)]*\)|[^\n;#]*)", re.MULTILINE
)
# Nothing is preloaded for code that sets variables or patches modules: that must happen first.
_SETS_UP_IMPORTS = re.compile(
    r"environ(\[.*\] *=[^=]|\.(setdefault|update|pop)| *\|=)|putenv|load_dotenv|%env|sys\.modules"
)


class Preloads(Struct, frozen=True):
    libraries: frozenset[str]
    modules: tuple[str, ...]


def preloads_for(script: Script, root: Path) -> Preloads:
    file = root / script.path
    folders = (file.parent, root / COMPUTE)
    files, names = [file], set()
    for source in files:
        code = source_text(source)
        if _SETS_UP_IMPORTS.search(code):
            return Preloads(frozenset(), ())
        if re.search(r"\bsave_fig\b|\.(plot|hist|boxplot)\b", code):
            names.add("matplotlib")
        for name in _imported(code):
            helpers = _helpers(name, (source.parent, *folders) if source != file else folders)
            files += [helper for helper in helpers if helper not in files]
            if not helpers and not name.startswith("."):
                names.add(".".join(name.split(".")[:2]))
    direct = {name.partition(".")[0] for name in names} & _LIBRARIES.keys()
    libraries = direct.union(*(_LIBRARIES[name] for name in direct))
    parts = sorted(filter(_PART.fullmatch, names))
    return Preloads(frozenset(libraries), (*filter(libraries.__contains__, _LIBRARIES), *parts))


def _imported(code: str) -> Iterator[str]:
    # A pattern and not a parser: this must be quick, and must read a notebook's magics too.
    for package, listed in _IMPORT.findall(code):
        names = [part.split()[0] for part in listed.strip("()").split(",") if part.strip()]
        yield from (f"{package}.{name}" if package else name for name in names)


def _helpers(name: str, folders: tuple[Path, ...]) -> list[Path]:
    parts = name.strip(".").split(".")
    if not all(part.isidentifier() for part in parts[:-1] or parts):
        return []
    stems = [Path(*parts[:count]) for count in range(1, len(parts) + 1) if parts[count - 1] != "*"]
    return [
        file
        for folder in folders
        for stem in stems
        for file in (folder / f"{stem}.py", folder / stem / "__init__.py")
        if file.is_file()
    ]
