"""The digest that identifies a script's code: its bytes, or a notebook's code cells."""

from pathlib import Path

from msgspec import msgpack

from lessonpress.cache.blobs import digest
from lessonpress.model.paths import is_notebook
from lessonpress.model.problems import Failed
from lessonpress.runtime.watch.stamps import content_digest
from lessonpress.syntax.cells.notebook import notebook_cells
from lessonpress.syntax.cells.source import code_cells, layout, numbered_code


def code_digest(path: str) -> str:
    try:
        if is_notebook(path):
            return digest(msgpack.encode(code_cells(path, Path(path).read_bytes())))
    except Failed, OSError, UnicodeError:
        pass  # the run will explain it
    return content_digest(path)


def layout_of(path: str) -> str:
    try:
        return layout(numbered_code(notebook_cells(path, Path(path).read_bytes())))
    except Failed, OSError, UnicodeError:
        return ""
