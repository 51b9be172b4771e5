"""Holds the latest build. A request that arrives during a rebuild waits for it."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from lessonpress import pipeline
from lessonpress.cache.blobs import Blob, Damaged
from lessonpress.cache.memo import Memo
from lessonpress.model.problems import Failed, Problem
from lessonpress.preview.marks import Marks, lessons_using
from lessonpress.preview.pages import Pages
from lessonpress.preview.status import State, Status
from lessonpress.stages.compute.live import LiveRunner

# Called with each rebuild's status, the sentences whose values moved, and the scripts' warnings.
Announce = Callable[[Status, Sequence[Problem], Sequence[Problem]], None]

_EVERYTHING = pipeline.Request("preview")
# Cut as the published site is, so that the author sees just what a free reader would.
_FREE = pipeline.Request("public", free_only=True)


class LiveSite:
    def __init__(self, root: Path, jobs: int, runner: LiveRunner, announce: Announce) -> None:
        self.root, self._runner, self._announce = root, runner, announce
        self._memos = {False: Memo(root, "preview", jobs), True: Memo(root, "preview-free", jobs)}
        self._pages = {False: Pages(), True: Pages()}
        self._free_is_current = False
        self._status = Status()
        self._condition = threading.Condition()
        self._closed = False

    def rebuild(self, data_changed_at: float = 0) -> None:
        with self._condition:
            self._runner.expire_uncacheable(data_changed_at)
            self._free_is_current = False
            problems, moved = self._build(free=False)
            self._status = Status(tuple(problems), tuple(sorted(self._runner.pending)))
            self._condition.notify_all()
            warnings = self._pages[False].warnings
        self._announce(self._status, moved, warnings)

    def is_stale(self) -> bool:
        with self._condition:
            return self._runner.is_stale()

    def has(self, path: str, free: bool) -> bool:
        with self._condition:
            return path in self._current(free).files

    def view(self, path: str, free: bool) -> tuple[bytes | None, State]:
        """The file, if there is one."""
        with self._condition:
            for _ in range(3):
                pages = self._current(free)
                blob = pages.files.get(path)
                try:
                    data = self._memos[free].blobs.get(blob) if blob else None
                except Damaged:
                    assert blob
                    self._repair(blob, free)
                    continue
                marks = pages.marks(path, data) if data and path.endswith(".html") else Marks()
                return data, State(pages.version(path), pages.search_version(), self._status, marks)
            return None, State("", "", self._status, Marks())

    def wait_for_change(self, path: str, free: bool, known: State | None, timeout: float) -> State:
        """The page's state, as soon as it differs from the one `known`."""
        with self._condition:
            self._condition.wait_for(lambda: self.view(path, free)[1] != known, timeout)
            return self.view(path, free)[1]

    def close(self) -> None:
        with self._condition:
            self._closed = True

    def _current(self, free: bool) -> Pages:
        if free and not self._free_is_current:
            self._free_is_current = True
            self._build(free=True)
        return self._pages[free]

    def _repair(self, blob: Blob, free: bool) -> None:
        memo = self._memos[free]
        self._build(free)  # enough when it is an author's file, saved a moment ago
        if blob in self._pages[free].files.values():
            with suppress(Damaged, OSError):  # a failed read in a session drops that cache
                pipeline.in_session(memo, lambda: memo.blobs.get(blob), whole=False)
            self.rebuild()

    def _build(self, free: bool) -> tuple[list[Problem], Sequence[Problem]]:
        if self._closed:
            return [], ()
        early: list[Problem] = []
        try:
            request = _FREE if free else _EVERYTHING
            built = pipeline.build(request, self._memos[free], self._runner, early.extend)
        except pipeline.Unsound as unsound:
            self._pages[free] = self._pages_of(unsound.built, self._pages[free])
            return self._confirmed_problems(unsound, early), ()
        except Failed as failed:
            problems = list(failed.problems)
        except Damaged as damaged:
            problems = [Problem(str(damaged), 1, "this file keeps changing", "save it again")]
        except OSError as error:
            message = f"the preview could not be built: {error.strerror or error}"
            problems = [
                Problem(str(error.filename or "."), 1, message, "mend that, and save again")
            ]
        else:
            self._pages[free] = self._pages_of(built)
            return [], built.moved
        self._pages[free] = Pages(earlier=self._pages[free])
        with suppress(OSError):
            self._runner.catch_up()
        return problems, ()

    def _pages_of(self, built: pipeline.Built, earlier: Pages | None = None) -> Pages:
        runner = self._runner
        running, stopped = map(
            runner.with_readers, (runner.pending, runner.blocked | runner.failed)
        )
        return Pages(built, earlier, running, stopped)

    def _confirmed_problems(self, unsound: pipeline.Unsound, early: list[Problem]) -> list[Problem]:
        """The build's problems, without those that outdated script results may have caused."""
        runner, resolved = self._runner, unsound.built.resolved
        waiting = lessons_using(resolved, runner.pending | runner.blocked | runner.failed)
        paths = {lesson.files.source.path for lesson in waiting}
        sure = {*early, *(p for one in resolved.lessons if one.run for p in one.run.problems)}
        return [p for p in unsound.problems if p in sure or p.path not in paths]
