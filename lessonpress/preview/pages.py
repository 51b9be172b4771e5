"""One build, as the preview shows it."""

from collections.abc import Collection
from html import unescape

from lessonpress.cache.blobs import Blob, digest
from lessonpress.model.lessons import Resolved
from lessonpress.pipeline import Built
from lessonpress.preview.marks import Marks, lessons_using, marks_in

_SEARCH_LIST = "assets/search/shards.js"


class Pages:
    def __init__(
        self,
        built: Built | None = None,
        earlier: Pages | None = None,
        running: Collection[str] = (),
        stopped: Collection[str] = (),
    ) -> None:
        """Files that a faulty build could not make are taken from the `earlier` one.

        The build had only old results for the scripts that are `running` or `stopped`.
        """
        self.files: dict[str, Blob] = dict(earlier.files) if earlier else {}
        self._made_from: dict[str, Resolved] = dict(earlier._made_from) if earlier else {}
        self._resolved = built.resolved if built else None
        self._running, self._stopped = frozenset(running), frozenset(stopped)
        self.warnings = built.resolved.warnings() if built else []
        if built:
            made = {output.path: output.blob for output in built.outputs if not output.product}
            self.files |= made
            self._made_from |= dict.fromkeys(made, built.resolved)

    def version(self, path: str) -> str:
        """Changes when the page at `path` does, or a figure or slider state of its own."""
        folder = path.removesuffix("index.html")
        names = [path if path in self.files else "404.html"]
        lessons = self._made_from[path].lessons if path in self.files else ()
        if folder != path and any(f"{one.files.name}/" == folder for one in lessons):
            names = [name for name in self.files if name.startswith(folder)]
        digests = sorted(self.files[name].digest for name in names if name in self.files)
        return digest(" ".join(digests).encode())

    def search_version(self) -> str:
        return self.files[_SEARCH_LIST].digest if _SEARCH_LIST in self.files else ""

    def marks(self, path: str, html: bytes) -> Marks:
        """What is not current on the page at `path`."""
        resolved = self._made_from[path]
        if resolved is self._resolved:
            old = lessons_using(resolved, self._running | self._stopped)
            running = lessons_using(resolved, self._running)
        else:  # the page is left over from an earlier build, so any computed value may be old
            old, running = [one for one in resolved.lessons if one.run or one.front.uses], []
        if not old:
            return Marks()
        page = unescape(html.decode(errors="replace"))
        return marks_in(path, page, resolved, old, {one.files.name for one in running})
