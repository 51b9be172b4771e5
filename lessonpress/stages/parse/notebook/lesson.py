"""Reads a notebook as a lesson: its Markdown cells are the prose, and its code shows in place.

The cells count as one text, so a block may span them. Each is tokenised alone, as in Jupyter, so
that a list or an unclosed tag ends with its cell.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import PurePosixPath

from lessonpress.model import limits
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Node
from lessonpress.model.problems import Failed, Origin, Problem
from lessonpress.model.sources import Source
from lessonpress.stages.parse.body import parse_markdown
from lessonpress.stages.parse.notebook.outline import take_title
from lessonpress.stages.parse.notebook.placing import LessonCell, cell_tokens, lesson_cells
from lessonpress.stages.parse.notebook.tidy import Tidier
from lessonpress.syntax.cells.notebook import NotebookCell, notebook_cells
from lessonpress.syntax.conflicts import refuse_conflicts

FRONT_MATTER = re.compile(
    r"\s*---[^\S\n]*\n(?=\s*[\w-]+:)(.*?\n)(?:---|\.\.\.)[^\S\n]*$", re.M | re.S
)


@dataclass(frozen=True)
class Notebook:
    origin: Origin
    saved: list[NotebookCell]
    cells: list[LessonCell]
    settings: re.Match[str] | None  # the front matter, in the first cell that has any text
    first: int  # that cell

    def front_matter(self, title: str) -> str:
        """The lesson's front matter on its own lines, with `title` if it names none."""
        titled = f"title: {json.dumps(title, ensure_ascii=False)}\n"
        if not self.settings:
            return f"---\n{titled}---"
        before = "\n" * (self.origin.cell_starts[self.first] - 1)
        written = self.settings.string[: self.settings.end(1)]
        return f"{before}{written}{'' if self._is_titled() else titled}---"

    def body(
        self, report: Diagnostics, own_blocks: Sequence[str]
    ) -> tuple[str, int, tuple[Node, ...]]:
        """The title that the notebook gives itself, its line, and all that follows it."""
        text = "\n".join(cell.text for cell in self.cells)
        nodes = parse_markdown(
            text, report, own_blocks, lambda _, env: cell_tokens(self.cells, env)
        )
        title, line = "", 0
        if not self._is_titled():
            title, line, nodes = take_title(nodes)
        nodes = Tidier(self.saved, title, report).blocks(nodes)
        name = re.sub(r"^[\d.]+[-_ ]+", "", PurePosixPath(self.origin.path).stem)
        name = " ".join(re.split(r"[-_\s]+", name))
        return title or name[:1].upper() + name[1:], line, nodes

    def _is_titled(self) -> bool:
        return bool(
            self.settings
            and re.search(r"^[^\w\n]*+title[^\w\n:]*+:", self.settings[1], re.MULTILINE)
        )


def read_notebook(source: Source) -> Notebook:
    saved = notebook_cells(source.path, source.data)
    cells = lesson_cells(source.path, saved)
    for cell in cells:
        cell.text = "" if _is_only_badges(cell.text) else cell.text
    first = next((n for n, cell in enumerate(cells) if cell.text.strip()), 0)
    settings = _take_settings(source.path, cells[first], first + 1) if cells else None
    texts = [cell.text for cell in cells]
    for number, text in enumerate(texts, 1):
        late = FRONT_MATTER.match(text)
        if late and re.search(r"^(title|access|draft):", late[1], re.M):
            hint = 'put it first in the notebook, between two "---" lines'
            raise Failed(
                Problem(source.path, 1, "this front matter would be ignored", hint, cell=number)
            )
    if sum(len(re.sub(r";base64,[\w+/=]+", "", text)) for text in texts) > limits.LESSON_BYTES:
        message = f"this notebook's prose is over the limit of {limits.LESSON_BYTES:,} bytes"
        raise Failed(Problem(source.path, 1, message, "split it into several lessons"))
    starts = accumulate((text.count("\n") + 1 for text in texts[:-1]), initial=1)
    origin = Origin(source.path, tuple(starts) if cells else ())
    return Notebook(origin, saved, cells, settings, first)


def _take_settings(path: str, cell: LessonCell, number: int) -> re.Match[str] | None:
    if settings := FRONT_MATTER.match(cell.text):
        refuse_conflicts(path, settings[0], number)
        if cell.options.audience != "free":
            message = f'the tag "{cell.options.audience}" does not cover the front matter'
            hint = 'give it an untagged cell; "access: pro" there makes the whole lesson paid'
            raise Failed(Problem(path, 1, message, hint, cell=number))
        cell.text = "\n" * settings[0].count("\n") + cell.text[settings.end() :]
    return settings


def _is_only_badges(text: str) -> bool:
    """Colab saves one in a cell above everything else."""
    if "colab-badge" not in text or len(text) > 5_000:
        return False
    return not re.sub(r"<[^<>]*>|\[!\[[^\]]*\]\([^)]*\)\]\([^)]*\)", "", text).strip()
