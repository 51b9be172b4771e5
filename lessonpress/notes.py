"""Collects the problems in one file, so that one run reports them all."""

from collections.abc import Iterator
from contextlib import contextmanager

from lessonpress.problems import Mistake, Origin, Problem


class Notes:
    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self.problems: list[Problem] = []

    def add(self, line: int, message: str, hint: str = "", detail: str = "") -> None:
        self.problems.append(self.origin.problem(line, message, hint, detail))

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """Note a `Mistake` raised inside, and carry on after the `with`."""
        try:
            yield
        except Mistake as mistake:
            self.add(line, mistake.message, mistake.hint, mistake.detail)
