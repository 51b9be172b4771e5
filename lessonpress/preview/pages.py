"""One build, as the preview shows it."""

from collections.abc import Collection, Iterator
from functools import cached_property

from lessonpress.cache.blobs import Blob, digest
from lessonpress.load.names import lesson_name
from lessonpress.pipeline import Built
from lessonpress.resolve import Lesson


class Pages:
    def __init__(self, built: Built | None = None, earlier: "Pages | None" = None) -> None:
        """Files that a faulty build could not make are taken from the `earlier` one."""
        self.files: dict[str, Blob] = dict(earlier.files) if earlier else {}
        self.lessons: tuple[Lesson, ...] = built.resolved.lessons if built else ()
        self.files |= {o.path: o.blob for o in built.outputs if not o.paid} if built else {}

    def version(self, path: str) -> str:
        """Changes when the page at `path` does, or a figure or slider state of its own."""
        folder = path.removesuffix("index.html")
        names = [path if path in self.files else "404.html"]
        if folder.rstrip("/") in self._named:
            names = [name for name in self.files if name.startswith(folder)]
        digests = sorted(self.files[name].digest for name in names if name in self.files)
        return digest(" ".join(digests).encode())

    def resting_on(self, scripts: Collection[str]) -> list[Lesson]:
        """The lessons that show values from any of these scripts."""
        if not scripts:
            return []
        return [one for one in self.lessons if any(s in scripts for s in self._scripts(one))]

    @cached_property
    def _named(self) -> dict[str, Lesson]:
        return {lesson.files.name: lesson for lesson in self.lessons}

    def _scripts(self, lesson: Lesson) -> Iterator[str]:
        used = (lesson_name(name, lesson.files.course) for name in lesson.front.uses.values())
        for source in (lesson, *map(self._named.get, used)):
            if source and source.files.script:
                yield source.files.script.path
