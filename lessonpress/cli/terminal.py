"""Problems, as the terminal shows them."""

import json
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from lessonpress.cache.blobs import Damaged
from lessonpress.load.root import find_root
from lessonpress.problems import Failed, Mistake, Problem

_LINE_WIDTH = 240


class Reporter:
    """Shows each problem once, with its source line and hint."""

    def __init__(self, colour: str = "red") -> None:
        self.shown: set[Problem] = set()
        self._colour = colour
        self._lines: dict[tuple[str, int], list[str]] = {}

    def __call__(self, problems: Iterable[Problem]) -> None:
        for problem in sorted(set(problems) - self.shown, key=lambda p: (p.path, p.cell, p)):
            self.shown.add(problem)
            click.echo(self._text(problem), err=True)

    def _text(self, problem: Problem) -> str:
        lines = [f"{click.style(problem.place, fg=self._colour, bold=True)}: {problem.message}"]
        if source := self._source_line(problem):
            lines.append(click.style(f"{problem.line:>5} | {source}", dim=True))
        if problem.detail:
            lines.append(textwrap.indent(problem.detail.rstrip(), "    "))
        if problem.hint:
            lines.append(f"    {click.style('hint:', fg='cyan')} {problem.hint}")
        return "\n".join(lines) + "\n"

    def _source_line(self, problem: Problem) -> str:
        where = problem.path, problem.cell
        if where not in self._lines:
            self._lines[where] = source_lines(problem)
        line = "".join(self._lines[where][problem.line - 1 : problem.line]).rstrip()
        shown = "".join(char if char.isprintable() else " " for char in line[:_LINE_WIDTH])
        return shown + ("…" if len(line) > _LINE_WIDTH else "")


def source_lines(problem: Problem) -> list[str]:
    """The lines of the file or cell at fault. Never a key list's or a secret's: logs get shared."""
    if problem.path.startswith(("content/", "lessons_compute/", "templates/")):
        with suppress(Failed, OSError, ValueError, LookupError, TypeError, RecursionError):
            text = Path(find_root(), problem.path).read_text("utf-8-sig")
            if problem.cell and problem.path.endswith(".ipynb"):
                text = "".join(json.loads(text)["cells"][problem.cell - 1]["source"])
            return text.split("\n")
    return []


def reporter() -> Reporter:
    """The running command's reporter."""
    return click.get_current_context().find_root().ensure_object(Reporter)


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


@contextmanager
def explained() -> Iterator[None]:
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
