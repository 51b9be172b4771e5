"""Connects the watchers to the interpreter: an audit hook, and wrappers for unaudited calls."""

import json
import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

from lessonpress.runtime.watch import CELL_STARTS, SETTINGS
from lessonpress.runtime.watch.files import Files
from lessonpress.runtime.watch.joblib_memory import confine_joblib_memory
from lessonpress.runtime.watch.journal import Journal
from lessonpress.runtime.watch.modules import Modules, ignore_bytecode
from lessonpress.runtime.watch.paths import ProjectPaths
from lessonpress.runtime.watch.stamps import installation_stamp
from lessonpress.runtime.watch.unwatched import Unwatched
from lessonpress.runtime.watch.variables import Variables
from lessonpress.runtime.watch.wrappers import wrap

_Call = Callable[..., Any]
_ABOUT_LINKS = ("lstat", "readlink", "lexists", "islink", "_getfinalpathname")


class Watcher:
    """Once constructed, notes what this process and its forks read."""

    def __init__(self, paths: ProjectPaths) -> None:
        self.journal = Journal(paths)
        self._modules = Modules(self.journal)
        self._files = Files(self.journal)
        self._thread = threading.local()
        events = self._files.events() | Unwatched(self.journal, self._files).events()
        events[CELL_STARTS] = self.journal.start_cell

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in events:
                self.guarded(events[event], *arguments)

        for name in list(sys.modules):
            self.journal.note("import", name.partition(".")[0])
        sys.addaudithook(audit)
        confine_joblib_memory(self.journal)
        sys.meta_path.insert(0, self)
        ignore_bytecode(paths)
        self._wrap_lookups()
        self._wrap_environment(Variables(self.journal))

    def note_installation(self) -> None:
        paths, now = self.journal.paths, str(time.time_ns())
        self.guarded(self.journal.note, "installation", now, lambda _: installation_stamp(paths))

    def begin(self, journal: str, script: str, stamp: Callable[[str], str]) -> None:
        """The script is about to run, with its import path in place."""
        self.journal.attach(journal)
        self.guarded(self.journal.note, "begin", "")
        self.guarded(self._modules.note_search_path, sys.path)
        self.guarded(self.journal.note, "code", self.journal.paths.name(script), stamp)
        self._files.script = script

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        self.guarded(self._modules.note_import, name, path)

    def guarded(self, note: _Call, *arguments: Any) -> None:
        """Call `note` with watching switched off, since taking a note accesses files too."""
        if getattr(self._thread, "noting", False):
            return
        self._thread.noting = True
        try:
            note(*arguments)
        except TypeError, ValueError:
            pass  # not a path; the watched call will raise its own error
        except OSError:
            self.journal.note("unwatched", "reads from a folder that has been removed")
        finally:
            self._thread.noting = False

    def _wrap_lookups(self) -> None:
        def look(original: _Call, *arguments: Any, **options: Any) -> Any:
            target, name = arguments[0] if arguments else options.get("path"), original.__name__
            follows = options.get("follow_symlinks", not name.endswith(_ABOUT_LINKS))
            self.guarded(self._files.look, target, options.get("dir_fd"), follows)
            return original(*arguments, **options)

        def open_within(original: _Call, *arguments: Any, **options: Any) -> Any:
            # The audit event of `os.open` omits `dir_fd`.
            if options.get("dir_fd") is None or getattr(self._thread, "noting", False):
                return original(*arguments, **options)
            given = dict(zip(("path", "flags"), arguments, strict=False)) | options
            self.guarded(self._files.open, given["path"], given["flags"], given["dir_fd"])
            self._thread.noting = True
            try:
                return original(*arguments, **options)
            finally:
                self._thread.noting = False

        for name in ("stat", "lstat", "access", "readlink"):
            wrap(os, name, look)
        # On Windows these are builtins that do not call os.stat.
        for name in ("exists", "lexists", "isfile", "isdir", "islink", "_getfinalpathname"):
            wrap(os.path, name, look)
        wrap(os, "open", open_within)

    def _wrap_environment(self, variables: Variables) -> None:
        kind: Any = type(os.environ)
        get, iterate = kind.__getitem__, kind.__iter__

        def watched_get(environment: Any, key: str) -> Any:
            self.guarded(variables.read, key)
            return get(environment, key)

        def watched_iterate(environment: Any) -> Any:
            self.guarded(variables.listed)
            return iterate(environment)

        kind.__getitem__, kind.__iter__ = watched_get, watched_iterate


def watch_child() -> None:
    """Join the journal of the script that started this process."""
    _, root, search, journal = json.loads(os.environ[SETTINGS])
    Watcher(ProjectPaths(root, search)).journal.attach(journal)
