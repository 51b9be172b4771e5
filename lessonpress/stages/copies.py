"""A file that is copied whole is never cut, so it must hold nothing that is marked private."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from lessonpress.cache.blobs import Blob, BlobStore
from lessonpress.cache.memo import Memo
from lessonpress.model.document import Audience, may_see
from lessonpress.model.paths import is_notebook
from lessonpress.model.problems import Failed, Problem
lazy from lessonpress.syntax.cells.notebook import notebook_cells
lazy from lessonpress.syntax.cells.options import read_header
lazy from lessonpress.syntax.cells.source import cells_at, marker_lines
lazy from lessonpress.syntax.privacy import private_setting, sections_in

_FRONT_MATTER = re.compile(r"\s*---\s*?\n.*?\n---", re.DOTALL)
_BUILT_SECTION = re.compile(r'<div class="marked marked-(pro|instructor)"')  # blocks/section.html


def private_parts(files: Iterable[Blob], reader: Audience, memo: Memo) -> list[Problem]:
    """The first place in each file that is not for this reader."""
    found = memo.map(_first, [(file, reader) for file in files], list[Problem])
    return [problem for problems in found for problem in problems]


def _first(job: tuple[Blob, Audience], blobs: BlobStore) -> list[Problem]:
    file, reader = job
    for cell, index, audience in _marks(file.path, blobs.get(file)):
        if not may_see(reader, audience):
            message = f'this is marked "{audience}", but its file would be published whole'
            hint = "take that part out, or publish a copy without it"
            return [Problem(file.path, index + 1, message, hint, cell=cell)]
    return []


def _marks(path: str, data: bytes) -> Iterator[tuple[int, int, Audience]]:
    """Each with its notebook cell, and its line from 0."""
    if b"\0" in data[:1000]:
        return
    text = data.decode("utf-8-sig", "replace")
    if is_notebook(path):
        with suppress(Failed):  # one that we could not run, such as R's, is read as text
            for number, cell in enumerate(notebook_cells(path, data), 1):
                yield number, 0, read_header(cell.text, cell.tags).options.audience
                yield from ((number, *mark) for mark in _in_text(cell.text))
    if path.lower().endswith(".py"):
        lines = text.split("\n")
        for code in cells_at(lines, marker_lines(lines)):
            yield 0, max(code.line - 2, 0), code.header.options.audience
    yield from ((0, *mark) for mark in _in_text(text))


def _in_text(text: str) -> Iterator[tuple[int, Audience]]:
    front = _FRONT_MATTER.match(text)
    for index, line in enumerate(front[0].split("\n") if front else ()):
        if private_setting(line) == "access":
            yield index, "pro"
    yield from sections_in(text)
    for found in _BUILT_SECTION.finditer(text):
        yield text.count("\n", 0, found.start()), "pro" if found[1] == "pro" else "instructor"
