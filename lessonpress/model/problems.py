"""What is wrong in an author's files, and where."""

from bisect import bisect_right
from collections.abc import Iterable
lazy from difflib import get_close_matches

from msgspec import Struct

_LONGEST_NAME = 200
_NEIGHBOURS = 12


class Problem(Struct, frozen=True, order=True):
    path: str  # from the project root, with forward slashes
    line: int  # from 1; in a notebook, the line within `cell`
    message: str
    hint: str = ""
    detail: str = ""  # shown as it is: a traceback, or the values behind a false claim
    cell: int = 0  # from 1 in a notebook, otherwise 0

    @property
    def place(self) -> str:
        cell = f":cell {self.cell}" if self.cell else ""
        return f"{self.path}{cell}:{self.line}"

    @classmethod
    def at(cls, place: str, message: str, hint: str = "", detail: str = "") -> Problem:
        path, _, line = place.rpartition(":")
        path, _, cell = path.partition(":cell ")
        return cls(path, int(line), message, hint, detail, int(cell or 0))

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


class Origin(Struct, frozen=True):
    """The file that some text came from."""

    path: str
    # A notebook's cells are read as one text; this is the line on which each of them starts.
    cell_starts: tuple[int, ...] = ()

    def problem(self, line: int, message: str, hint: str = "", detail: str = "") -> Problem:
        cell = bisect_right(self.cell_starts, line)
        if cell:
            line -= self.cell_starts[cell - 1] - 1
        return Problem(self.path, line, message, hint, detail, cell)


class Mistake(Exception):
    """A problem raised by code that does not know the place; its caller adds that."""

    def __init__(self, message: str, hint: str = "", detail: str = "") -> None:
        super().__init__(message)
        self.message, self.hint, self.detail = message, hint, detail


class Failed(Exception):
    """The command cannot go on; it prints these problems and exits with status 1."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems


def nearest(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A hint that names what was probably meant."""
    if len(word) > _LONGEST_NAME:
        return otherwise
    close = get_close_matches(word, _neighbours(word, list(known)), n=1, cutoff=0.6)
    return f'did you mean "{close[0]}"?' if close else otherwise


def _neighbours(word: str, known: list[str]) -> list[str]:
    """Comparing is slow. Among many names, a slip sorts beside its name forwards or backwards."""
    if len(known) <= 4 * _NEIGHBOURS:
        return known
    found = []
    for step in (1, -1):
        names = sorted([name[::step] for name in known])
        at = bisect_right(names, word[::step])
        found += [name[::step] for name in names[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]]
    return found


def listed(names: Iterable[str], most: int = 12) -> str:
    shown = list(names)
    return ", ".join(shown[:most]) + (", …" if len(shown) > most else "")
