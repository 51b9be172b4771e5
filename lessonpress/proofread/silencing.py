"""Lets an author turn off one piece of advice, or one warning."""

from functools import cache
from pathlib import Path

from lessonpress.model.problems import Problem
from lessonpress.stages.load.sources import source_lines

_SILENCER = "lessonpress: ignore"


def unsilenced(advice: list[Problem], root: Path) -> list[Problem]:
    """A comment that says `lessonpress: ignore` silences its line, or the next if it is alone."""
    lines_of = cache(lambda path, cell: ["", *source_lines(root, path, cell)])

    def is_silenced(problem: Problem) -> bool:
        above, own, *_ = [*lines_of(problem.path, problem.cell)[problem.line - 1 :][:2], "", ""]
        return _SILENCER in own or (
            _SILENCER in above and above.lstrip().startswith(("<!--", "# "))
        )

    return [problem for problem in dict.fromkeys(advice) if not is_silenced(problem)]
