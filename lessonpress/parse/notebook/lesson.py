"""Reads a notebook as a lesson: its Markdown cells are the prose, and its code shows in place.

The cells count as one text, so a block may span them. Each is tokenised alone, as in Jupyter, so
that a list or an unclosed tag ends with its cell.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby
from pathlib import PurePosixPath
from typing import Any

from markdown_it.token import Token

from lessonpress import limits
from lessonpress.cells.notebook import NotebookCell, notebook_cells
from lessonpress.cells.options import heading, prose_options
from lessonpress.cells.privacy import open_solution
from lessonpress.conflicts import refuse_conflicts
from lessonpress.document import Node
from lessonpress.load.sources import Source
from lessonpress.notes import Notes
from lessonpress.parse.body import parse_markdown
from lessonpress.parse.notebook.outline import take_title
from lessonpress.parse.notebook.tidy import Tidier
from lessonpress.parse.notebook.tokens import markdown_tokens, marker, raw_tokens
from lessonpress.parse.numbering import ANSWERS
from lessonpress.problems import Failed, Mistake, Origin, Problem
from lessonpress.results import CellOptions

FRONT_MATTER = re.compile(
    r"\s*---[^\S\n]*\n(?=\s*[\w-]+:)(.*?\n)(?:---|\.\.\.)[^\S\n]*$", re.M | re.S
)
PLACED = re.compile(r"cell\s+[\"']?([^\s\"']+)")


@dataclass(frozen=True)
class Notebook:
    origin: Origin
    cells: list[NotebookCell]
    texts: list[str]  # of each cell, blank where it is code or front matter
    options: list[CellOptions]  # of each cell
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

    def check_solutions(self, nodes: Iterable[Node], notes: Notes) -> None:
        """Prose that is marked as a solution, or to be folded away, must not stand open."""
        marked = {
            number
            for number, (cell, options) in enumerate(zip(self.cells, self.options, strict=True), 1)
            if cell.cell_type != "code" and (options.solution or options.folded)
        }
        lines = _open_lines(nodes) if marked else ()
        for number in sorted(marked & {self.origin.problem(line, "").cell for line in lines}):
            with notes.at(self.origin.cell_starts[number - 1]):
                if self.options[number - 1].solution:
                    raise open_solution("this cell")
                hint = 'put its text inside "::: answer", or tag it "remove-cell"'
                raise Mistake("only a code cell can be folded", hint)

    def _is_titled(self) -> bool:
        return bool(
            self.settings
            and re.search(r"^[^\w\n]*+title[^\w\n:]*+:", self.settings[1], re.MULTILINE)
        )

    def _tokens(self, _: str, env: dict[str, Any]) -> list[Token]:
        starts = self.origin.cell_starts
        own = [self._prose(index, env) for index in range(len(self.cells))]
        markers = (token.content for tokens in own for token in tokens if token.type == "marker")
        placed = {found[1] for found in map(PLACED.match, markers) if found}
        code = [index for index, cell in enumerate(self.cells) if cell.cell_type == "code"]
        for number, index in enumerate(code, 1):
            top = heading(self.cells[index].text)
            # A labelled cell may be placed behind a wall.
            if top.code and not self.options[index].hidden and top.label not in placed:
                own[index] = [marker(f"cell #{number}", starts[index]), marker("", starts[index])]
        tokens = []
        shown = (index for index in range(len(own)) if own[index])
        for audience, group in groupby(shown, lambda index: self.options[index].audience):
            run = list(group)
            inner = [token for index in run for token in own[index]]
            if audience != "free":
                inner = _section(audience, inner, starts[run[0]], starts[run[-1]], env["notes"])
            tokens += inner
        return tokens

    def _prose(self, index: int, env: dict[str, Any]) -> list[Token]:
        cell, options = self.cells[index], self.options[index]
        # The text of a removed cell is still checked, lest it hold a `::: pro` that is lost.
        if cell.cell_type == "code" or options.hidden or options.no_code:
            return []
        tokenise = markdown_tokens if _is_markdown(cell) else raw_tokens
        return tokenise(self.texts[index], self.origin.cell_starts[index], env)


def _open_lines(nodes: Iterable[Node]) -> Iterator[int]:
    for node in nodes:
        if node.kind not in ("pro", "instructor", *ANSWERS):
            yield node.line
            yield from _open_lines(node.children)


def _section(name: str, tokens: list[Token], first: int, last: int, notes: Notes) -> list[Token]:
    """Cells that are tagged `pro` or `instructor`, as the section of that name."""
    steps = (1 if token.content else -1 for token in tokens if token.type == "marker")
    depths = list(accumulate(steps, initial=0))
    if min(depths) < 0 or depths[-1]:
        message = f'a block is only partly inside these cells, which are tagged "{name}"'
        notes.add(first, message, 'tag all its cells, or give its ":::" lines untagged cells')
        return tokens
    return [marker(name, first), *tokens, marker("", last)]


def read_notebook(source: Source) -> Notebook:
    cells = notebook_cells(source.path, source.data)
    texts, options = _texts_and_options(source.path, cells)
    first = next((n for n, text in enumerate(texts) if text.strip()), 0)
    settings = FRONT_MATTER.match(texts[first]) if texts else None
    if settings and options[first].audience != "free":
        message = f'the tag "{options[first].audience}" does not cover the front matter'
        hint = 'give it an untagged cell; "access: pro" or "draft: true" there covers the lesson'
        raise Failed(Problem(source.path, 1, message, hint, cell=first + 1))
    if settings:
        refuse_conflicts(source.path, settings[0], first + 1)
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
        Origin(source.path, tuple(starts) if cells else ()), cells, texts, options, settings, first
    )


def _texts_and_options(path: str, cells: list[NotebookCell]) -> tuple[list[str], list[CellOptions]]:
    texts, options, problems = [], [], []
    for number, cell in enumerate(cells, 1):
        if cell.cell_type == "code":  # its slips are told when it is compiled
            text, found = "", heading(cell.text, cell.tags).options
        else:
            text, found, slips = prose_options(cell.text, cell.tags)
            problems += [
                Problem(path, max(index + 1, 1), message, hint, cell=number)
                for index, message, hint in slips
            ]
        texts.append("" if _is_only_badges(text) else text)
        options.append(found)
    if problems:
        raise Failed(*problems)
    return texts, options


def _is_markdown(cell: NotebookCell) -> bool:
    return cell.cell_type == "markdown" or ":::" in cell.text


def _is_only_badges(text: str) -> bool:
    """Colab saves one in a cell above everything else."""
    if "colab-badge" not in text or len(text) > 5_000:
        return False
    return not re.sub(r"<[^<>]*>|\[!\[[^\]]*\]\([^)]*\)\]\([^)]*\)", "", text).strip()
