"""The list of what a run touched. Every process of the run adds to the one file, line by line.

Each line is `[kind, name, stamp]`:

    code                 the script itself
    read, checked        a file that was opened, or only looked for
    probed               a file that a library looked for
    listing, modules     a folder that was listed, or searched for a module
    link                 a path that was followed to where it leads, or asked if it is a link
    made, changed        a file or folder written from scratch, or altered; by its real name
    appended             a file that was changed by adding to its end
    removed              a file or folder that was deleted or moved away
    database             a file opened by SQLite, which keeps others beside it
    import, installed    a module looked for by name; an installed package whose files were used
    library              one of those files
    env                  an environment variable; "*" is all of them
    outside              the script reaches out of the project, so the project's place matters
    unwatched, network   the script has inputs that cannot be known; the name says why
    may_download         another program starts, and might download something
    installation         when the process began, with a stamp of the installed packages
    cell, touch          a code cell starts; it reads, looks for or lists this file or folder
    helper_touch         a helper, then NUL, then what it touched while it was imported
    begin                what came before was read by the fork server
"""

import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress

from lessonpress.runtime.watch import SETTINGS
from lessonpress.runtime.watch.paths import ProjectPaths

Lines = list[tuple[str, str, str]]


class Journal:
    def __init__(self, paths: ProjectPaths) -> None:
        self.paths = paths
        self.path = ""
        self._script_process = 0
        self._noted: set[tuple[str, str]] = set()
        self._buffer: list[bytes] = []

    def has(self, kind: str, name: str) -> bool:
        return (kind, name) in self._noted

    def note(self, kind: str, name: str, stamp: Callable[[str], str] | None = None) -> None:
        if not self.has(kind, name):
            line = [kind, name, stamp(self.paths.path(name)) if stamp else ""]
            self._noted.add((kind, name))
            self._buffer.append(os.fsencode(json.dumps(line, ensure_ascii=False)) + b"\n")
            if self.path:
                self._write()

    def note_again(self, kind: str, name: str) -> None:
        self._noted.discard((kind, name))
        self.note(kind, name)

    def start_cell(self, number: int) -> None:
        self._noted = {noted for noted in self._noted if noted[0] not in ("cell", "touch")}
        self._script_process = os.getpid()
        self.note("cell", str(number))

    def touch(self, name: str, helper: str) -> None:
        if helper:
            self.note("helper_touch", f"{helper}\0{name}")
        if os.getpid() != self._script_process:  # a worker does not hear when a cell starts
            self._noted.discard(("touch", name))
        self.note("touch", name)

    def attach(self, path: str) -> None:
        self.path = path
        where = [sys.executable, self.paths.root, self.paths.search, path]
        os.environ[SETTINGS] = json.dumps(where)

    def _write(self) -> None:
        data, self._buffer = b"".join(self._buffer), []
        try:
            # Opened anew each time, because a script or a pool may close every descriptor.
            file = os.open(self.path, os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0))
            try:
                complete = os.write(file, data) == len(data)
            finally:
                os.close(file)
        except OSError:
            complete = False
        if not complete:  # a partial journal would miss inputs; with none, the run is not cached
            with suppress(OSError):
                os.unlink(self.path)


def read_journal(path: str) -> Lines:
    """Empty unless the journal is whole."""
    try:
        with open(path, "rb") as file:
            lines = json.loads(os.fsdecode(b"[%b]" % b",".join(file)))
        return [(kind, name, stamp) for kind, name, stamp in lines]
    except OSError, ValueError:
        return []
