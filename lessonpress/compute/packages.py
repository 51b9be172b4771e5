"""Finds the installed distributions that a script's imports came from."""

import os
import re
from functools import lru_cache
from pathlib import Path

from lessonpress.compute.facts import Survey, distribution_name
from lessonpress.script.watch.stamps import signature
from lessonpress.script.watch.territory import is_site


def providers(
    used: set[str], imports: frozenset[str], survey: Survey
) -> tuple[list[str], list[str]]:
    """The distributions behind these top-level names, and the files of any name that has none."""
    found = {distribution_name(name) for name in used if name.endswith("-info")}
    unclaimed = {name for name in used if not name.endswith("-info")}
    for distribution, folder in survey.distributions.items():
        tops = _top_names(folder, signature(f"{folder}/RECORD")[0])
        if distribution != "lessonpress" and (tops & used or distribution in imports):
            found.add(distribution)
            unclaimed -= tops | {distribution}
    loose = [
        str(file)
        for site in filter(is_site, survey.territory.search)
        for name in sorted(unclaimed - {"__pycache__"})
        for file in (*Path(site).glob(f"{name}.*"), *Path(site, name).rglob("*"))
        if "__pycache__" not in file.parts
    ]
    return sorted(found - {"lessonpress"}), loose


@lru_cache(maxsize=4096)
def _top_names(folder: str, _signature: str) -> frozenset[str]:
    for name in ("RECORD", "top_level.txt"):
        if os.path.isfile(path := f"{folder}/{name}"):
            text = "\n" + Path(path).read_text("utf-8", "replace")
            return frozenset(re.findall(r"\n(\w+)", text)) - {"__pycache__"}
    return frozenset()
