"""Scans a script's source for inputs that the watcher cannot observe, such as the clock."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from lessonpress.model.paths import is_notebook
from lessonpress.model.problems import Failed
from lessonpress.stages.compute.clock import TIME_OF_DAY, clock_use
lazy from lessonpress.syntax.cells.notebook import notebook_cells
lazy from lessonpress.syntax.cells.source import code_cells, numbered_code

_ZONE = re.compile(
    r"\b(localtime|fromtimestamp|astimezone|mktime|tzlocal|get_localzone|tzname|altzone)\b"
    r"|\b(ctime|timestamp)\(|\bgettz\(\)|\btime\.(timezone|daylight)\b"
)
# Each reason holds when all of its patterns are found, in any order.
_UNWATCHED = {
    "uses the compiled code of pyarrow": [r"\b(import|from) +pyarrow\b"],
    "reads the time of a file": [r"(?i)\bst_([mca]|birth)time|\bget[mca]time\b"],
    "reads the owner or permissions of a file": [r"\bst_(mode|uid|gid)\b"],
    "reads sizes from a folder's listing": [r"\bscandir\b", r"\.stat\b"],
    "loads a font through Pillow": [r"\btruetype\("],
}
_UNWATCHED_SQL = {"attaches a second database": [r"(?i)\battach +(database\b|['\"?:{])"]}


def scan(texts: Mapping[str, str], imports: frozenset[str], root: str) -> tuple[list[str], str]:
    """The kinds of dependency that the files show, and why the result cannot be cached, if so."""
    queries = [text for name, text in texts.items() if name.endswith(".sql")]
    clock = clock_use([text for name, text in texts.items() if not name.endswith(".sql")], queries)
    # Searched as one text: a helper may call `scandir`, and the script `stat` on its entries.
    code = "\n".join(texts.values())
    uses = {"date": clock, "zone": clock or _ZONE.search(code), "location": root in code}
    rules = _UNWATCHED | _UNWATCHED_SQL if "sqlite3" in imports else _UNWATCHED
    reasons = (
        f"it {reason}, which cannot be followed"
        for reason, patterns in rules.items()
        if all(re.search(pattern, code) for pattern in patterns)
    )
    uncacheable = "it reads the time of day" if clock == TIME_OF_DAY else next(reasons, "")
    return [kind for kind, used in uses.items() if used], uncacheable


def catches_errors(code: str) -> bool:
    """Whether it might go on after failing to open a file."""
    return bool(re.search(r"(?m)^\s*except\b|\bsuppress\(", code))


def source_text(file: Path) -> str:
    try:
        data = file.read_bytes()
        if not is_notebook(file):
            return data.decode("utf-8-sig", "replace")
        return "\n".join(cell.source for cell in code_cells(file.name, data))
    except OSError, Failed:
        return ""


def numbered_lines(file: Path) -> Iterator[tuple[int, int, str]]:
    """Each line of code, after its cell (0 in a script) and its number there."""
    cells = [(0, source_text(file))]
    if is_notebook(file) and cells[0][1]:
        code = numbered_code(notebook_cells(file.name, file.read_bytes()))
        cells = [(number, cell.source) for number, cell in code]
    for cell, text in cells:
        yield from ((cell, number, line) for number, line in enumerate(text.split("\n"), 1))
