"""Finds what an unfinished merge leaves. One of its two sides may lack a `::: pro`."""

import re

from lessonpress.model.problems import Failed, Problem

MESSAGE = "this is a conflict marker, left by an unfinished merge"
HINT = "keep the lines that you want, and delete the rest with the markers"
# What git's merge tools, Dropbox and Syncthing call the other side of a file.
COPY = re.compile(r"_(?:BACKUP|BASE|LOCAL|REMOTE)_\d+\.|conflicted copy|\.sync-conflict-\d")

# In a notebook's Markdown, nbdime puts a marker in a span and nbdev in backticks.
# A line of `=` is no marker by itself: it underlines a heading too.
_MARKER = re.compile(
    r"(?:<span [^<>]*><b>|`(?=[^`]*`$))?(?:(<{7,9}|>{7,9})(?:\s.*|`)?|(\|{7,9}) [^|]+)"
)


def conflict_markers(text: str) -> dict[int, str]:
    """The sign of each (`<`, `|` or `>`), by its line from 1."""
    if not any(sign * 7 in text for sign in "<|>"):
        return {}
    found = enumerate(map(_MARKER.fullmatch, text.split("\n")), 1)
    return {line: (marker[1] or marker[2])[0] for line, marker in found if marker}


def starts(markers: dict[int, str]) -> list[int]:
    """The first line of each conflict, or of what is left of it."""
    before = [">", *markers.values()]
    return [line for line, sign in zip(markers, before, strict=False) if sign == ">"]


def refuse_conflicts(path: str, text: str, cell: int = 0) -> None:
    if lines := starts(conflict_markers(text)):
        raise Failed(*(Problem(path, line, MESSAGE, HINT, cell=cell) for line in lines[:20]))
