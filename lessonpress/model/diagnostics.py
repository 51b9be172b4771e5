"""Collects the problems in one file, so that one run reports them all.

Past a limit it raises `Failed`, with all that it has collected.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from lessonpress.model import limits
from lessonpress.model.problems import Failed, Mistake, Origin, Problem


class Diagnostics:
    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self.problems: list[Problem] = []
        self.weight = 0

    def add(self, line: int, message: str, hint: str = "", detail: str = "") -> None:
        self.problems.append(self.origin.problem(line, message, hint, detail))
        if len(self.problems) >= limits.PROBLEMS:
            message = f"this file has {limits.PROBLEMS} problems, so the rest is not checked"
            raise self.stop(line, message, "mend these first")

    def stop(self, line: int, message: str, hint: str) -> Failed:
        return Failed(*self.problems, self.origin.problem(line, message, hint))

    def weigh(self, line: int, size: int) -> None:
        """Count what the lesson has grown by."""
        self.weight += size
        if self.weight > limits.FILLED_BYTES:
            raise self.too_large(line)

    def too_deep(self, line: int) -> Failed:
        message = f"this is nested more than {limits.NESTING} levels deep"
        return self.stop(line, message, "look for something that was not closed")

    def too_large(self, line: int) -> Failed:
        return self.stop(
            line,
            f"here the lesson grows past the limit of {limits.FILLED_BYTES // 1_000_000} MB",
            "split it, or show less: a slider repeats its body for each row, "
            "and a footnote counts each time that it is cited",
        )

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """Note a `Mistake` raised inside, and carry on after the `with`."""
        try:
            yield
        except Mistake as mistake:
            self.add(line, mistake.message, mistake.hint, mistake.detail)
