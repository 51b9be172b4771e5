"""Turns a script's exceptions and warnings into problems at the author's own lines."""

import os
import re
import sys
import traceback
import warnings
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from lessonpress.model.problems import Mistake, Problem
from lessonpress.runtime.portable import mistakes

PACKAGE = Path(__file__).parent.parent
NOTEBOOK_CELL = re.compile(r"(.*\.ipynb):cell (\d+)")
MOST_FRAMES = 12
MOST_WARNINGS = 20
# Warnings about the code's future or its speed cannot mean a wrong result, so they are not stored.
_HARMLESS = re.compile("Deprecat|Future|Experimental|Syntax|Import|Resource|Performance|Efficiency")


class Reporter:
    def __init__(self, root: Path, script: str) -> None:
        self.root, self.script = root, script
        self.author_file = cache(self._author_file)
        self._process, self._print_warning = os.getpid(), warnings.showwarning
        self.warnings: dict[Problem, None] = {}
        self.advice: dict[Problem, None] = {}

    def _author_file(self, filename: str) -> tuple[str, int] | None:
        """The path in the project and the notebook cell, if this code is the author's."""
        if cell := NOTEBOOK_CELL.fullmatch(filename):
            return cell[1], int(cell[2])
        file = Path(filename)
        installed = {"site-packages", "dist-packages"} & set(file.parts[len(self.root.parts) :])
        if installed or file.is_relative_to(PACKAGE) or not file.is_relative_to(self.root):
            return None
        return file.relative_to(self.root).as_posix(), 0

    def here(self, message: str = "", hint: str = "") -> Problem:
        """A problem at the author's line that is running now."""
        frames = traceback.walk_stack(sys._getframe())
        return self._nearest(((f.f_code.co_filename, line) for f, line in frames), message, hint)

    def warn(self, message: str, hint: str = "") -> None:
        """Store a warning with the run, so that builds from the cache repeat it."""
        self._keep(self.warnings, message, hint)

    def advise(self, message: str, hint: str) -> None:
        """The same, for `lessonpress check` alone."""
        self._keep(self.advice, message, hint)

    def show_warning(self, message: Warning | str, category: type, *rest: Any, **more: Any) -> None:
        """Replaces `warnings.showwarning`."""
        kinds = " ".join(kind.__name__ for kind in category.__mro__)
        if os.getpid() != self._process or _HARMLESS.search(kinds):
            self._print_warning(message, category, *rest, **more)
        else:
            words = " ".join(str(message).strip().partition("\n\n")[0].split())
            hint = "mend its cause, or filter it out with warnings.filterwarnings"
            self.warn(f"{category.__name__}: {words[:400]}", hint)

    def _keep(self, kept: dict[Problem, None], message: str, hint: str) -> None:
        if len(kept) < MOST_WARNINGS:
            kept[self.here(self._relative(message), hint)] = None

    def _nearest(
        self, frames: Iterable[tuple[str, int | None]], message: str, hint: str, detail: str = ""
    ) -> Problem:
        for filename, line in frames:
            if found := self.author_file(filename):
                return Problem(found[0], line or 1, message, hint, detail, found[1])
        return Problem(self.script, 1, message, hint, detail)

    def problem(self, error: BaseException) -> Problem:
        frames = self._frames(error)
        innermost = [(frame.filename, frame.lineno) for frame in reversed(frames)]
        if isinstance(error, Mistake | mistakes.Mistake):
            return self._nearest(innermost, error.message, error.hint, error.detail)
        if isinstance(error, SyntaxError) and error.filename:
            innermost.insert(0, (error.filename, error.lineno))
        message = self._relative(summary(error).split("\n")[0])
        return self._nearest(
            innermost, message, _hint(error), self._relative(self._traceback(error))
        )

    def _frames(self, error: BaseException) -> list[traceback.FrameSummary]:
        return [
            f for f in traceback.extract_tb(error.__traceback__) if self.author_file(f.filename)
        ]

    def _traceback(self, error: BaseException, depth: int = 0) -> str:
        lines = []
        cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
        if cause and depth < 3 and self._frames(cause):
            lines += [self._traceback(cause, depth + 1), "", "which led to:", ""]
        frames = self._frames(error)
        for index, frame in enumerate(frames):
            if index < MOST_FRAMES // 2 or index >= len(frames) - MOST_FRAMES // 2:
                inside = "" if frame.name == "<module>" else f", in {frame.name}"
                place = self._nearest([(frame.filename, frame.lineno)], "", "").place
                lines += [f"{place}{inside}", f"    {frame.line}"]
            elif index == MOST_FRAMES // 2:
                lines.append(f"… {len(frames) - MOST_FRAMES} more calls")
        return "\n".join([*lines, summary(error)])

    def _relative(self, text: str) -> str:
        return re.sub(re.escape(str(self.root)) + r"[/\\]", "", text)


def summary(error: BaseException) -> str:
    """An exception's last line in a traceback, with Python's own suggestions."""
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    text = "".join(traceback.TracebackException.from_exception(error).format_exception_only())
    name, colon, message = text.strip().partition(": ")
    return (name.rpartition(".")[2] + colon + message.lstrip())[:4000]


def _hint(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return "a script must run to its end, or stop with sys.exit(0)"
    if isinstance(error, EOFError) and "reading a line" in str(error):
        return "nobody can answer input() during a build; put the value in the script"
    if isinstance(error, ModuleNotFoundError) and (error.name or "").startswith("google"):
        return (
            "google.colab exists only in Colab; tag the cell skip-execution, or remove the import"
        )
    if isinstance(error, ModuleNotFoundError):
        return "install the package in the environment that runs Lessonpress"
    if isinstance(error, FileNotFoundError):
        return (
            "a script's paths start at the project's root; "
            "those of a notebook in content/ start at its own folder"
        )
    return ""
