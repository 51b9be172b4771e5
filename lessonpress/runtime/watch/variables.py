"""Watches environment variables being read."""

import os
import re
from types import CodeType

from lessonpress.runtime.watch.callers import origin
from lessonpress.runtime.watch.journal import Journal
from lessonpress.runtime.watch.paths import AUTHOR

# Libraries read these to locate things on the system. They differ on every machine and in every
# terminal, so they count only when the author's code asks for them.
_MACHINE_VARIABLES = re.compile(
    r"HOME\w*|PATH\w*|PYTHONPATH|PYTHONUSERBASE|XDG_\w+|TE?MP(DIR)?|USER\w*|LOGNAME|SHELL|PWD|TERM\w*"
    r"|COLUMNS|LINES|\w*COLOR\w*|LANG\w*|LC_\w+|\w*APPDATA|WINDIR|SYSTEMROOT|\w*DISPLAY|MPLCONFIGDIR"
    r"|VIRTUAL_ENV|CONDA_PREFIX|LESSONPRESS_\w+"
)


class Variables:
    def __init__(self, journal: Journal) -> None:
        self._journal, self._paths = journal, journal.paths
        self._copying: set[CodeType] = set()

    def read(self, key: str | bytes) -> None:
        name = os.fsdecode(key)
        if self._journal.has("env", name):  # matplotlib reads one for every label that it measures
            return
        owner, frame, modules = origin(self._paths)
        if frame.f_code in self._copying and modules & {"collections.abc", "subprocess", "os"}:
            return
        direct = owner == AUTHOR and not modules & {"tempfile", "shutil", "gettext", "subprocess"}
        if direct or not (
            frame.f_code in self._copying or _MACHINE_VARIABLES.fullmatch(name.upper())
        ):
            self._journal.note("env", name)

    def listed(self) -> None:
        owner, frame, _ = origin(self._paths)
        if owner == AUTHOR:
            self._journal.note("env", "*")
        self._copying.add(frame.f_code)  # a library only copies them for a child process
