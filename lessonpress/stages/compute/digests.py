"""The digests of files, kept with their signatures so that an unchanged file is not read again."""

from collections.abc import Callable
from pathlib import Path

from lessonpress.cache.engine import engine_stamp
from lessonpress.cache.tables import read_table, write_table
from lessonpress.model.paths import is_notebook
from lessonpress.runtime.watch.stamps import NO_CONTENT, content_digest, signature
lazy from lessonpress.runtime.identity import code_digest, layout_of  # via lambdas, to stay lazy

_Table = dict[tuple[str, bytes], tuple[str, str]]


class Digests:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._known = read_table(file, _Table) or {}
        self._dirty = False

    def content(self, path: str) -> str:
        """A file's digest, or one of `NO_CONTENT`."""
        return self._lookup("content", path, content_digest)

    def code(self, path: str) -> str:
        """Like `content`, but ignoring a notebook's prose, ids and outputs."""
        if is_notebook(path):
            return self._lookup(_of_this_engine("code"), path, lambda file: code_digest(file))
        return self.content(path)

    def layout(self, path: str) -> str:
        """The positions of a notebook's code cells, which `code` ignores."""
        return self._lookup(_of_this_engine("layout"), path, lambda file: layout_of(file))

    def save(self) -> None:
        if self._dirty:
            self._dirty = False
            live = {
                key: known
                for key, known in self._known.items()
                if signature(key[1].decode(errors="surrogateescape"))[0] == known[0]
            }
            write_table(self._file, live)

    def _lookup(self, kind: str, path: str, compute: Callable[[str], str]) -> str:
        sig, stable = signature(path)
        if sig in NO_CONTENT:
            return sig
        key = kind, path.encode(errors="surrogateescape")
        if (known := self._known.get(key)) and known[0] == sig:
            return known[1]
        found = compute(path)
        if stable and signature(path)[0] == sig:
            self._known[key], self._dirty = (sig, found), True
        return found


def _of_this_engine(kind: str) -> str:
    """Another version may read a notebook differently."""
    return f"{kind} {engine_stamp().decode()}"
