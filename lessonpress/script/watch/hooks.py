"""Connects the watchers to the interpreter: an audit hook, and wrappers where it is silent."""

import glob
import json
import os
import sys
import threading
from collections.abc import Callable, Sequence
from functools import update_wrapper
from types import BuiltinFunctionType
from typing import Any

from lessonpress.script.watch import CELL_STARTS, SETTINGS
from lessonpress.script.watch.callers import Callers
from lessonpress.script.watch.files import Files
from lessonpress.script.watch.journal import Journal
from lessonpress.script.watch.modules import Modules, ignore_bytecode
from lessonpress.script.watch.stamps import installation_stamp
from lessonpress.script.watch.territory import Territory
from lessonpress.script.watch.unseen import Unseen
from lessonpress.script.watch.variables import Variables


class Watcher:
    """From its making on, notes what this process and its forks read."""

    def __init__(self, territory: Territory) -> None:
        self.journal = Journal(territory)
        callers = Callers(territory)
        self._files, self._modules = Files(self.journal, callers), Modules(self.journal)
        self._thread = threading.local()
        events = self._files.events() | Unseen(self.journal, callers).events()
        events[CELL_STARTS] = self.journal.start_cell

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in events:
                self.quietly(events[event], *arguments)

        for name in list(sys.modules):
            self.journal.note("import", name.partition(".")[0])
        sys.addaudithook(audit)
        sys.meta_path.insert(0, self)
        ignore_bytecode(territory)
        self._wrap_lookups()
        self._wrap_environment(Variables(self.journal, callers))

    def note_installation(self) -> None:
        territory = self.journal.territory
        self.quietly(self.journal.note, "installation", "", lambda _: installation_stamp(territory))

    def begin(self, journal: str, script: str, stamp: Callable[[str], str]) -> None:
        """The script is about to run, with its import path in place."""
        self.journal.keep_at(journal)
        self.quietly(self.journal.note, "begin", "")
        self.quietly(self._modules.searched, sys.path)
        self.quietly(self.journal.note, "code", self.journal.territory.name(script), stamp)
        self._files.script = script

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        self.quietly(self._modules.sought, name, path)

    def quietly(self, note: Callable[..., object], *arguments: Any) -> None:
        """Taking a note looks at files too, which must not be noted in turn."""
        if getattr(self._thread, "noting", False):
            return
        self._thread.noting = True
        try:
            note(*arguments)
        except (TypeError, ValueError):
            pass  # not a path; the call itself is about to say so
        except OSError:
            self.journal.note("unseen", "reads from a folder that has been removed")
        finally:
            self._thread.noting = False

    def _wrap_lookups(self) -> None:
        # Windows answers the questions of os.path without calling os.stat.
        for module, names in (
            (os, ("stat", "lstat", "access", "readlink")),
            (os.path, ("exists", "lexists", "isfile", "isdir", "islink")),
        ):
            for name in names:
                original = getattr(module, name)
                if isinstance(original, BuiltinFunctionType):
                    lookup = _Lookup(original, lambda path: self.quietly(self._files.look, path))
                    setattr(module, name, lookup)
                    for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
                        able.update([lookup] if original in able else [])
        for globber in vars(glob).values():  # in Python 3.13 it keeps the original
            if isinstance(globber, type) and "lstat" in vars(globber):
                setattr(globber, "lstat", staticmethod(os.lstat))  # noqa: B010

    def _wrap_environment(self, variables: Variables) -> None:
        kind: Any = type(os.environ)
        get, iterate = kind.__getitem__, kind.__iter__

        def watched_get(environment: Any, key: str) -> Any:
            self.quietly(variables.read, key)
            return get(environment, key)

        def watched_iterate(environment: Any) -> Any:
            self.quietly(variables.listed)
            return iterate(environment)

        kind.__getitem__, kind.__iter__ = watched_get, watched_iterate


class _Lookup:
    """Not a function, because a function kept in a class would turn into a method."""

    def __init__(self, original: Callable[..., Any], look: Callable[[Any], None]) -> None:
        update_wrapper(self, original)
        self._original, self._look = original, look

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if options.get("dir_fd") is None:
            self._look(arguments[0] if arguments else options.get("path"))
        return self._original(*arguments, **options)

    def __reduce__(self) -> Any:
        import pkgutil

        name = self._original.__name__
        return pkgutil.resolve_name, (f"os:{name}" if hasattr(os, name) else f"os.path:{name}",)


def watch_child() -> None:
    """Join the journal of the script that started this process."""
    _, root, search, journal = json.loads(os.environ[SETTINGS])
    Watcher(Territory(root, search)).journal.keep_at(journal)
