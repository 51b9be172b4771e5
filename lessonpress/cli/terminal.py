"""Problems, as the terminal shows them."""

import os
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Literal
from urllib.parse import quote
lazy import tempfile
lazy import traceback

import click

from lessonpress.cache.blobs import Damaged
from lessonpress.model.problems import Failed, Mistake, Problem
from lessonpress.proofread import MOVED_LIST
from lessonpress.stages.load.root import find_root
from lessonpress.stages.load.sources import source_lines
lazy from lessonpress.paywall.finder import KeyFinder
lazy from lessonpress.paywall.ledger import read_ledger

INTERNAL_ERROR = 70  # the exit status that sysexits.h gives to a program's own error

_LINE_WIDTH = 240
_MOST_MOVED = 12


class Reporter:
    """Shows each problem once, with its source line and hint."""

    def __init__(self, level: Literal["error", "warning"] = "error") -> None:
        self.shown: set[Problem] = set()
        self._level, self._colour = level, "red" if level == "error" else "yellow"
        self._lines = cache(_lines_of)

    def __call__(self, problems: Iterable[Problem]) -> None:
        for problem in sorted(set(problems) - self.shown, key=lambda p: (p.path, p.cell, p)):
            self.shown.add(problem)
            click.echo(self._without_keys(self._text(problem)), err=True)
            if os.environ.get("GITHUB_ACTIONS") == "true":
                click.echo(self._without_keys(_annotation(problem, self._level)), err=True)

    def _text(self, problem: Problem) -> str:
        lines = [f"{click.style(problem.place, fg=self._colour, bold=True)}: {problem.message}"]
        if source := self._source_line(problem):
            lines.append(click.style(f"{problem.line:>5} | {source}", dim=True))
        if problem.detail:
            lines.append(textwrap.indent(problem.detail.rstrip(), "    "))
        if problem.hint:
            lines.append(f"    {click.style('hint:', fg='cyan')} {problem.hint}")
        return "\n".join(lines) + "\n"

    def _without_keys(self, text: str) -> str:
        """Logs get shared, and a quoted line or a traceback may hold a key or the secret."""
        hidden = "    (a line with a licence key or the secret is not shown)"
        lines = text.split("\n")
        return "\n".join(
            hidden if self._finder.finds(line.encode(errors="replace")) else line for line in lines
        )

    @cached_property
    def _finder(self) -> KeyFinder:
        with suppress(Failed, OSError):
            return KeyFinder(read_ledger(find_root()))
        return KeyFinder(None)

    def _source_line(self, problem: Problem) -> str:
        lines = self._lines(problem.path, problem.cell)
        line = "".join(lines[problem.line - 1 : problem.line]).rstrip()
        shown = "".join(char if char.isprintable() else " " for char in line[:_LINE_WIDTH])
        return shown + ("…" if len(line) > _LINE_WIDTH else "")


def _lines_of(path: str, cell: int) -> list[str]:
    with suppress(Failed):
        return source_lines(find_root(), path, cell)
    return []


def _annotation(problem: Problem, level: str) -> str:
    """A GitHub workflow command, which shows the problem beside its line in a pull request."""
    workspace = os.environ.get("GITHUB_WORKSPACE", ".")
    path = problem.path
    with suppress(Failed, ValueError):
        path = (find_root() / path).relative_to(Path(workspace).resolve()).as_posix()
    cell = f"cell {problem.cell}, line {problem.line}: " if problem.cell else ""
    message = "\n".join(filter(None, (cell + problem.message, problem.detail, problem.hint)))
    path, message = (
        re.sub(unsafe, lambda char: quote(char[0]), text)
        for unsafe, text in (("[%\r\n:,]", path), ("[%\r\n]", message))
    )
    return f"::{level} file={path},line={1 if cell else problem.line}::{message}"


def show_moved(moved: Sequence[Problem]) -> None:
    if not moved:
        return
    click.secho(
        f"Numbers moved in {count(len(moved), 'sentence')}; reread the words around them:",
        bold=True,
    )
    for sentence in moved[:_MOST_MOVED]:
        click.echo(f"  {click.style(sentence.place, fg='yellow')}: {sentence.message}")
    if rest := moved[_MOST_MOVED:]:
        files = count(len({sentence.path for sentence in rest}), "lesson")
        click.echo(f"  … and {len(rest):,} more in {files}: see {MOVED_LIST}")


def reporter() -> Reporter:
    """The running command's reporter."""
    return click.get_current_context().find_root().ensure_object(Reporter)


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


@contextmanager
def report_errors() -> Iterator[None]:
    """Turns what can stop a command into a message and an exit status."""
    try:
        yield
    except Failed as failed:
        reporter()(failed.problems)
        click.secho(f"Stopped: {count(len(set(failed.problems)), 'problem')}.", bold=True, err=True)
        raise SystemExit(1) from None
    except Mistake as mistake:
        raise click.UsageError(f"{mistake.message}; {mistake.hint}".rstrip("; ")) from None
    except Damaged as damaged:
        raise click.ClickException(f"{damaged} keeps changing while the site is built") from None
    except BrokenPipeError:
        raise
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        raise click.ClickException(f"{place}{error.strerror or error}") from None


@contextmanager
def report_crashes() -> Iterator[None]:
    """Saves an internal error's traceback to a file. Only `main` uses it, so tests see them."""
    try:
        yield
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"[:_LINE_WIDTH]
        click.echo(f"This is a fault in Lessonpress, not in your files ({cause}).", err=True)
        with suppress(OSError):
            handle, name = tempfile.mkstemp(prefix="lessonpress-fault-", suffix=".txt")
            with os.fdopen(handle, "w", encoding="utf-8", errors="backslashreplace") as file:
                traceback.print_exception(error, file=file)
            click.echo(f"Please report it with the details in {name}", err=True)
        raise SystemExit(INTERNAL_ERROR) from None
