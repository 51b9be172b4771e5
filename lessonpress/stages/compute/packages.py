"""Finds the installed distributions that a script's imports came from."""

import csv
import os
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from lessonpress.runtime.watch.paths import is_site
from lessonpress.runtime.watch.stamps import signature
from lessonpress.stages.compute.dependencies import Snapshot, distribution_name


def providers(
    used: set[str], imports: frozenset[str], snapshot: Snapshot
) -> tuple[list[str], list[str]]:
    """The distributions behind these top-level names, and the files of any name that has none."""
    found = {distribution_name(name) for name in used if name.endswith("-info")}
    unclaimed = {name for name in used if not name.endswith("-info")}
    for distribution, folder in snapshot.distributions.items():
        tops = _top_names(folder, signature(f"{folder}/RECORD")[0])
        if distribution != "lessonpress" and (tops & used or distribution in imports):
            found.add(distribution)
            unclaimed -= tops | {distribution}
    loose = [
        str(file)
        for site in filter(is_site, snapshot.paths.search)
        for name in sorted(unclaimed - {"__pycache__"})
        for file in (*Path(site).glob(f"{name}.*"), *Path(site, name).rglob("*"))
        if "__pycache__" not in file.parts
    ]
    return sorted(found - {"lessonpress"}), loose


def note_files(files: Iterable[str], distributions: Iterable[str], snapshot: Snapshot) -> None:
    """Remember which files of these distributions were used, so that an edit to one is noticed."""
    names = {_recorded_name(file) for file in files}
    for folder in filter(None, map(snapshot.distributions.get, distributions)):
        recorded = _recorded(folder, signature(f"{folder}/RECORD")[0])
        snapshot.library_files.add(folder, names & recorded)


@cache
def _recorded_name(file: str) -> str:
    name = file.replace(os.sep, "/").rpartition("-packages/")[2]
    return re.sub(r"__pycache__/([^./]+)\.[^/]+$", r"\1.py", name)


@lru_cache(maxsize=256)
def _recorded(folder: str, _signature: str) -> set[str]:
    try:
        with open(f"{folder}/RECORD", encoding="utf-8", errors="replace", newline="") as file:
            return {row[0] for row in csv.reader(file) if row}
    except OSError:
        return set()


@lru_cache(maxsize=4096)
def _top_names(folder: str, _signature: str) -> frozenset[str]:
    for name in ("RECORD", "top_level.txt"):
        if os.path.isfile(path := f"{folder}/{name}"):
            text = "\n" + Path(path).read_text("utf-8", "replace")
            return frozenset(re.findall(r"\n(\w+)", text)) - {"__pycache__"}
    return frozenset()
