"""Reports saves in a project's folders."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import watchfiles

from lessonpress.model.paths import NOTEBOOK
from lessonpress.model.sources import is_litter

_SKIPPED = ("site", "site-instructor", "set-aside", "node_modules")
_PROSE = (".md", ".yml", ".yaml", NOTEBOOK)
_QUIET_MS = 8  # a save is over when its writes and renames pause for this long


# Called at each save, with the time if a script might read the file, and otherwise with 0.
Report = Callable[[float], None]


@contextmanager
def watching(root: Path, report: Report) -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=_watch, args=[root, report, stop], daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _watch(root: Path, report: Report, stop: threading.Event) -> None:
    polling = None
    while not stop.is_set():
        try:
            _watch_until_folders_change(root, report, stop, polling)
        except FileNotFoundError:
            stop.wait(0.2)  # a folder is being replaced
        except OSError, RuntimeError:
            polling = True  # the system's limit on watches was reached
            stop.wait(0.2)


def _watch_until_folders_change(
    root: Path, report: Report, stop: threading.Event, polling: bool | None
) -> None:
    folders = _folders(root)
    if not folders:
        raise FileNotFoundError(root)
    batches = watchfiles.watch(
        *folders,
        watch_filter=lambda _, path: not any(map(is_litter, _below(root, path))),
        debounce=300,
        step=_QUIET_MS,
        rust_timeout=250,
        yield_on_timeout=True,
        stop_event=stop,
        force_polling=polling,
        ignore_permission_denied=True,
    )
    for number, batch in enumerate(batches):
        if batch or number == 0:  # the first covers what was saved before the watch began
            data = [path for _, path in batch if _may_be_data(root, path)]
            report(max(map(_changed_at, data), default=0))
        if _folders(root) != folders:
            return


def _folders(root: Path) -> dict[str, int]:
    """The top-level folders to watch. The root would bring in .venv, site/ and .git too."""
    return {
        entry.path: entry.inode()
        for entry in os.scandir(root)
        if entry.is_dir() and not is_litter(entry.name) and entry.name not in _SKIPPED
        if not any(Path(entry, mark).exists() for mark in ("pyvenv.cfg", "conda-meta"))
    }


def _below(root: Path, path: str) -> tuple[str, ...]:
    file = Path(path)
    return file.relative_to(root).parts if file.is_relative_to(root) else (file.name,)


def _may_be_data(root: Path, path: str) -> bool:
    top = _below(root, path)[0]
    prose = top == "templates" or (top == "content" and path.lower().endswith(_PROSE))
    return not prose and not Path(path).is_dir()


def _changed_at(path: str) -> float:
    """For a file that is gone, when its folder changed."""
    for place in (Path(path), *Path(path).parents):
        with suppress(OSError):
            status = place.stat()
            return max(status.st_mtime, status.st_ctime)
    return 0
