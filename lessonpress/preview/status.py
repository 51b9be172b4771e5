"""What the preview adds to a page: its problems, what is running, and the free reader's switch."""

import re
from html import escape
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from msgspec import Struct, to_builtins

from lessonpress.model.problems import Problem
from lessonpress.preview.marks import Marks
from lessonpress.stages.load.sources import source_lines

PREFIX = "/.preview/"  # no course's folder can start with a dot
PAGE = Path(__file__).with_name("page")

_MOST_PROBLEMS = 20
_JINJA = Environment(autoescape=True, trim_blocks=True, undefined=StrictUndefined)
_TEMPLATE = _JINJA.from_string((PAGE / "status.html").read_text("utf-8"))


class Status(Struct, frozen=True):
    problems: tuple[Problem, ...] = ()
    running: tuple[str, ...] = ()  # scripts


class State(Struct, frozen=True):
    """All that an open page needs to know."""

    version: str
    search_version: str
    status: Status
    marks: Marks


def panel(state: State, root: Path) -> str:
    """The part that changes while a page stays open."""
    status = state.status
    shown = sorted(status.problems, key=lambda p: (p.path, p.cell, p.line))[:_MOST_PROBLEMS]
    return _TEMPLATE.render(
        problems=[(problem, _source_line(problem, root)) for problem in shown],
        count=len(status.problems),
        running=[Path(script).name for script in status.running],
        marks=to_builtins(state.marks),
    )


def with_preview(html: str, version: str, status_panel: str, free: bool) -> str:
    # Ahead of the theme's script, so that widgets start at the step that the author had reached.
    head = (
        f'<script src="{PREFIX}place.js" defer></script>'
        f'<script src="{PREFIX}live.js" data-version="{escape(version)}" defer></script>'
        f'<script src="{PREFIX}marks.js" defer></script>'
        f'<script src="{PREFIX}values.js" defer></script>'
        f'<link rel="stylesheet" href="{PREFIX}preview.css">'
    )
    body = (
        '<aside class="preview" aria-label="Preview">'
        f'<div class="preview-status" role="status">{status_panel}</div>'
        '<label class="preview-switch"><input type="checkbox" autocomplete="off"'
        f"{' checked' * free}> View as a free reader</label></aside>"
    )
    start = re.search(r"<meta charset[^>]*>", html) or re.search(r"(?i)<head\b[^>]*>|\Z", html)
    assert start
    before, closing, after = html[start.end() :].rpartition("</body>")
    return f"{html[: start.end()]}{head}{before}{body}{closing}{after}"


def _source_line(problem: Problem, root: Path) -> str:
    lines = source_lines(root, problem.path, problem.cell)
    return "".join(lines[problem.line - 1 : problem.line]).strip()[:400]
