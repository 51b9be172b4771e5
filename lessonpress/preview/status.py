"""What the preview adds to a page: its problems, what is running, and the free reader's switch."""

import re
from functools import cache
from html import escape
from pathlib import Path

from jinja2 import Environment, StrictUndefined, Template
from msgspec import Struct

from lessonpress.load.sources import source_lines
from lessonpress.problems import Problem

PREFIX = "/.preview/"  # no course's folder can start with a dot
PAGE = Path(__file__).with_name("page")

_MOST_PROBLEMS = 20


class Status(Struct, frozen=True):
    problems: tuple[Problem, ...] = ()
    running: tuple[str, ...] = ()  # scripts
    recomputing: frozenset[str] = frozenset()  # lessons, by name
    outdated: frozenset[str] = frozenset()  # lessons whose script has failed or cannot start


def panel(status: Status, path: str, root: Path) -> str:
    """The part that changes while the page at `path` stays open."""
    lesson = path.removesuffix("/index.html")
    shown = sorted(status.problems, key=lambda p: (p.path, p.cell, p.line))[:_MOST_PROBLEMS]
    return _template().render(
        problems=[(problem, _source_line(problem, root)) for problem in shown],
        count=len(status.problems),
        running=[Path(script).name for script in status.running],
        recomputing=lesson in status.recomputing,
        outdated=lesson in status.outdated,
    )


def with_preview(html: str, version: str, status_panel: str, free: bool) -> str:
    # Ahead of the theme's script, so that widgets start at the step that the author had reached.
    head = (
        f'<script src="{PREFIX}place.js" defer></script>'
        f'<script src="{PREFIX}live.js" data-version="{escape(version)}" defer></script>'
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


@cache
def _template() -> Template:
    environment = Environment(autoescape=True, trim_blocks=True, undefined=StrictUndefined)
    return environment.from_string((PAGE / "status.html").read_text("utf-8"))
