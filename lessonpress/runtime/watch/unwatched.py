"""Notices when a script has inputs that cannot be watched: it must then run in every build."""

import os
import re
import shlex
import sys
from collections.abc import Callable, Mapping
from typing import Any

from lessonpress.runtime.watch import SETTINGS, SHELL_READS
from lessonpress.runtime.watch.callers import calling_frame, origin
from lessonpress.runtime.watch.commands import FOLDER_MADE, written_by
from lessonpress.runtime.watch.files import Files
from lessonpress.runtime.watch.journal import Journal
from lessonpress.runtime.watch.paths import AUTHOR, OURS, PYTHON

# Compiled packages that only compute, or leave the opening of files to Python.
_NO_NATIVE_IO = frozenset(
    """
    numpy pandas scipy sklearn matplotlib PIL kiwisolver contourpy fontTools pyarrow statsmodels
    bottleneck numexpr threadpoolctl psutil msgspec markupsafe yaml _yaml regex rpds pydantic_core
    orjson simplejson ujson charset_normalizer chardet tornado greenlet sqlalchemy wrapt tomli
    brotli _brotli zstandard lz4 coverage mkl mkl_fft mkl_random nh3
    """.split()  # noqa: SIM905
)
# The parts of those, and of Python, that do open files themselves.
_NATIVE_IO = re.compile(
    r"pyarrow\._(parquet|csv|json|feather|orc|dataset|fs|flight)|scipy\..*_fmm_core|_g?dbm|_tkinter"
)
# These ask other programs about the machine: its cores, fonts and libraries.
_SYSTEM_PROBES = {
    "joblib.externals.loky.backend.context",
    "joblib.externals.loky.backend.utils",
    "matplotlib.font_manager",
    "numpy.testing._private.utils",
    "ctypes.util",
    "platform",
    "uuid",
}
# These use ctypes only for cores, time zones and the Windows console.
_HARMLESS_CTYPES = ("joblib", "dateutil", "colorama")
_POOLS = {"multiprocessing.popen_spawn_win32", "joblib.externals.loky.backend.popen_loky_win32"}


class Unwatched:
    def __init__(self, journal: Journal, files: Files) -> None:
        self._journal, self._paths, self._files = journal, journal.paths, files
        self._shell_input = ""  # for the shell that starts next
        self._python_path = os.environ.get("PYTHONPATH")

    def events(self) -> dict[str, Callable[..., None]]:
        return {
            "import": self._load,
            "ctypes.dlopen": self._load_library,
            "subprocess.Popen": lambda _, words, cwd, env: self._start(words, env, cwd),
            "os.posix_spawn": lambda _, words, env: self._start(words, env),
            "os.exec": lambda _, words, env: self._start(words, env),
            "os.spawn": lambda _, __, words, env: self._start(words, env),
            "os.system": lambda command: self._start(command, None),
            "os.startfile": lambda path, _: self._start(path, None),
            SHELL_READS: lambda text: setattr(self, "_shell_input", text),
            "socket.connect": self._connect,
            "socket.sendto": self._connect,
            "socket.getaddrinfo": lambda host, *_: self._note_host(host),
            "socket.gethostbyname": self._note_host,
        }

    def _load(self, module: str, file: str | None, *_: object) -> None:
        if file:  # given for compiled modules only
            owner = self._paths.owner(file)
            if owner not in (AUTHOR, PYTHON):
                self._journal.note("library", file)
            known = owner in (*_NO_NATIVE_IO, PYTHON) or owner.endswith("__mypyc")
            if _NATIVE_IO.fullmatch(module) or not known:
                name = module if owner in ("", PYTHON) else owner
                self._journal.note("unwatched", f"uses the compiled code of {name}")

    def _load_library(self, _name: Any) -> None:
        owner, _, modules = origin(self._paths)
        trusted = owner in (*_NO_NATIVE_IO, *_HARMLESS_CTYPES, OURS) or modules & _SYSTEM_PROBES
        # Merely importing ctypes opens the interpreter itself.
        if not trusted and hasattr(sys.modules.get("ctypes"), "memmove"):
            self._journal.note("unwatched", f"uses {owner or 'a library'} through ctypes")

    def _start(self, command: Any, env: Mapping[Any, Any] | None, cwd: Any = None) -> None:
        if origin(self._paths)[2] & (_SYSTEM_PROBES | _POOLS):
            return
        one_text = isinstance(command, str | bytes | os.PathLike)
        words = [os.fsdecode(word) for word in ([command] if one_text else command)] or [""]
        if not self._is_watched(words, os.environ if env is None else env):
            by_shell = words[1:2] == ["-c"] and words[0].endswith("sh")
            program = words[2] if by_shell else words[0]
            name = os.path.basename(program.strip('" ').partition(" ")[0])
            self._journal.note("unwatched", f"starts another program ({name})")
            text = self._shell_input or (program if by_shell or one_text else shlex.join(words))
            self._note_writes(text, elsewhere=cwd is not None)
        self._shell_input = ""

    def _note_writes(self, command: str, elsewhere: bool) -> None:
        written = written_by(command)
        if written is None or (written and elsewhere):
            self._journal.note_again("may_download", "")
            return
        for path, flags in written:
            if flags == FOLDER_MADE:
                while path and not os.path.lexists(path):
                    self._files.make_folder(path, -1)
                    path = os.path.dirname(path)
            else:
                self._files.open(path, flags)

    def _is_watched(self, words: list[str], env: Mapping[Any, Any]) -> bool:
        """A Python child loads the watcher from sitecustomize, unless flags or `env` prevent it."""
        isolated = any(re.match(r"-[A-Za-z]*[EIS]", word) for word in words[1:])
        told = SETTINGS in env and env.get("PYTHONPATH") == self._python_path
        return words[0] == sys.executable and told and not isolated

    def _connect(self, _socket: Any, address: Any) -> None:
        modules = origin(self._paths)[2]
        pair = "socketpair" in calling_frame().f_code.co_name  # as Windows makes one
        if not pair and not any(name.startswith("multiprocessing.") for name in modules):
            self._note_host(address[0] if isinstance(address, tuple) else address)

    def _note_host(self, host: Any) -> None:
        self._journal.note_again("network", os.fsdecode(host or "localhost"))
