"""Reads a notebook as a lesson: its Markdown cells are the prose, and its code shows in place.

The cells count as one text, so a block may span them. Each is tokenised alone, as in Jupyter, so
that a list or an unclosed tag ends with its cell.
"""

import json
import re
from dataclasses import dataclass
from itertools import accumulate
from pathlib import PurePosixPath
from typing import Any

from markdown_it.token import Token

from lessonpress import limits
from lessonpress.cells.notebook import NotebookCell, notebook_cells
from lessonpress.cells.source import heading
from lessonpress.document import Node
from lessonpress.load.sources import Source
from lessonpress.notes import Notes
from lessonpress.parse.body import parse_markdown
from lessonpress.parse.notebook.outline import take_title
from lessonpress.parse.notebook.tidy import Tidier
from lessonpress.parse.notebook.tokens import code_tokens, markdown_tokens, raw_tokens
from lessonpress.problems import Failed, Origin, Problem

FRONT_MATTER = re.compile(
    r"\s*---[^\S\n]*\n(?=\s*[\w-]+:)(.*?\n)(?:---|\.\.\.)[^\S\n]*$", re.M | re.S
)
PLACED = re.compile(r"cell\s+[\"']?([^\s\"']+)")


@dataclass(frozen=True)
class Notebook:
    origin: Origin
    cells: list[NotebookCell]
    texts: list[str]  # of each cell, blank where it is code or front matter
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

    def body(self, notes: Notes) -> tuple[str, int, tuple[Node, ...]]:
        """The title that the notebook gives itself, its line, and all that follows it."""
        nodes = parse_markdown("\n".join(self.texts), notes, self._tokens)
        title, line = "", 0
        if not self._is_titled():
            title, line, nodes = take_title(nodes)
        nodes = Tidier(self.cells, title, notes).blocks(nodes)
        name = re.sub(r"^[\d.]+[-_ ]+", "", PurePosixPath(self.origin.path).stem)
        name = " ".join(re.split(r"[-_\s]+", name))
        return title or name[:1].upper() + name[1:], line, nodes

    def _is_titled(self) -> bool:
        return bool(
            self.settings
            and re.search(r"^[^\w\n]*+title[^\w\n:]*+:", self.settings[1], re.MULTILINE)
        )

    def _tokens(self, _: str, env: dict[str, Any]) -> list[Token]:
        cells = list(zip(self.cells, self.texts, self.origin.cell_starts, strict=True))
        prose = {
            start: (markdown_tokens if _is_markdown(cell) else raw_tokens)(text, start, env)
            for cell, text, start in cells
            # The text of a removed cell is still checked, lest it hold a `::: pro` that is lost.
            if cell.cell_type != "code" and not cell.tagged("remove-cell")
        }
        markers = (t.content for tokens in prose.values() for t in tokens if t.type == "marker")
        placed = {found[1] for found in map(PLACED.match, markers) if found}
        tokens, number = [], 0
        for cell, _text, start in cells:
            number += cell.cell_type == "code"
            if cell.cell_type != "code":
                tokens += prose.get(start, [])
            elif heading(cell.text).label not in placed:  # it may be placed behind a wall
                tokens += code_tokens(cell, number, start)
        return tokens


def read_notebook(source: Source) -> Notebook:
    cells = notebook_cells(source.path, source.data)
    texts = ["" if cell.cell_type == "code" else cell.text for cell in cells]
    texts = ["" if _is_only_badges(text) else text for text in texts]
    first = next((n for n, text in enumerate(texts) if text.strip()), 0)
    settings = FRONT_MATTER.match(texts[first]) if texts else None
    if settings:
        texts[first] = "\n" * settings[0].count("\n") + texts[first][settings.end() :]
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
    return Notebook(
        Origin(source.path, tuple(starts) if cells else ()), cells, texts, settings, first
    )


def _is_markdown(cell: NotebookCell) -> bool:
    return cell.cell_type == "markdown" or ":::" in cell.text


def _is_only_badges(text: str) -> bool:
    """Colab saves one in a cell above everything else."""
    if "colab-badge" not in text or len(text) > 5_000:
        return False
    return not re.sub(r"<[^<>]*>|\[!\[[^\]]*\]\([^)]*\)\]\([^)]*\)", "", text).strip()
