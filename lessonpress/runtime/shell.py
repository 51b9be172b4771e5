"""What `get_ipython()` gives during a build: it decides what each magic does."""

import io
import runpy
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

lazy from IPython.core.interactiveshell import InteractiveShell
lazy from IPython.core.profiledir import ProfileDir
lazy from IPython.utils.text import SList
lazy from traitlets.config import Config

from lessonpress.cache.blobs import CACHE
from lessonpress.model.paths import is_notebook
from lessonpress.model.problems import Mistake, nearest
from lessonpress.runtime import session
from lessonpress.runtime.commands import expanded, run_command, run_program
from lessonpress.syntax.python import TIMERS

# These set up an editor or a kernel, and mean nothing for a page.
IGNORED = {"matplotlib", "config", "autoreload", "aimport", "autosave", "xmode", "pdb", "colors"}
IGNORED |= {"pinfo", "pinfo2", "psearch", "gui", "tensorflow_version", "pprint", "automagic"}
EDITOR_EXTENSIONS = {"autoreload", "lab_black", "nb_black", "jupyter_black", "google"}
# These need a person or a browser.
NOT_RUN = {"debug", "edit", "javascript", "js", "load", "tensorboard"}
NOT_RUN |= {"precision"}  # it sets up IPython's display, which pages do not go through
# Other spellings of `!name …`.
COMMANDS = {"pip", "conda", "mamba", "micromamba", "uv"}
COMMANDS |= {"ls", "cat", "cp", "mv", "rm", "mkdir", "rmdir"}
# These are given the cell as their input. `%%shell` is Colab's.
PROGRAMS = {"bash": "bash", "sh": "sh", "shell": "bash", "cmd": "cmd", "script": ""}
# IPython's own code runs these, and those of any extension that the notebook loads.
DELEGATED = {"writefile", "file", "cd", "pwd", "env", "set_env", "who", "whos", "who_ls", "xdel"}
DELEGATED |= {"html", "HTML", "markdown", "latex", "svg", "SVG", "load_ext", "reload_ext"}
_KNOWN = {*IGNORED, *NOT_RUN, *DELEGATED, *COMMANDS, *PROGRAMS, *TIMERS, "capture", "run"}


class Shell:
    def __init__(self) -> None:
        self._added: set[str] = set()

    def __repr__(self) -> str:
        return "<Lessonpress shell>"

    def system(self, command: str) -> None:
        run_command(expanded(command, sys._getframe(1)))

    def getoutput(self, command: str) -> list[str]:
        return _captured(expanded(command, sys._getframe(1)))

    def run_line_magic(self, name: str, line: str) -> Any:
        if name in ("sx", "system"):
            return _captured(expanded(line, sys._getframe(1)))
        if name in COMMANDS:
            run_command(expanded(f"{name} {line}", sys._getframe(1)))
            return None
        if name == "run":
            return self._run(line)
        if name == "pylab":
            return self.run_cell(
                "import numpy as np, matplotlib.pyplot as plt\nfrom pylab import *"
            )
        if name == "reset" or (
            name.endswith("load_ext") and line.split(".")[0] in EDITOR_EXTENSIONS
        ):
            return None
        if not self._is_for_ipython(name, f"%{name} {line}"):
            return None
        known = self._names() if name.endswith("load_ext") else None
        result = self._ipython.run_line_magic(name, line)
        self._added |= self._names() - known if known else set()
        return result

    def run_cell_magic(self, name: str, line: str, cell: str) -> Any:
        if name in PROGRAMS:
            run_program(expanded(f"{PROGRAMS[name]} {line}", sys._getframe(1)), cell)
        elif self._is_for_ipython(name, f"%%{name} {line}"):
            return self._ipython.run_cell_magic(
                name, line, cell if cell.endswith("\n") else cell + "\n"
            )
        return None

    def run_cell(self, code: str) -> None:
        exec(code, vars(sys.modules["__main__"]))

    @contextmanager
    def capturing(self, line: str) -> Iterator[None]:
        """`%%capture`."""
        with redirect_stdout(io.StringIO()) as printed:
            yield
        if session.running:
            session.running.outputs.finish_cell()
            session.running.outputs.clear()
        text = printed.getvalue()
        captured = SimpleNamespace(stdout=text, stderr="", show=lambda: print(text, end=""))
        for name in line.split():
            if name.isidentifier():
                setattr(sys.modules["__main__"], name, captured)

    def _is_for_ipython(self, name: str, written: str) -> bool:
        if name in NOT_RUN:
            if session.running:
                session.running.reporter.warn(f"not run during a build: {written.strip()}")
        elif name in DELEGATED | self._added:
            return True
        elif name not in IGNORED:
            if name in TIMERS and not written.startswith("%%"):
                hint = "a timing differs on every build, so it cannot be kept; give it its own line"
            elif name in _KNOWN:
                hint = "it must be the first line of a notebook's cell"
            else:
                hint = nearest(name, _KNOWN, "remove it, or load its extension with %load_ext")
            message = f"{written.split()[0]} is not a magic that a build can run"
            raise Mistake(message, hint)
        return False

    def _run(self, line: str) -> None:
        words = shlex.split(line.replace("\\", "/"))
        while words and words[0].startswith("-"):
            words.pop(0)
        if not words or is_notebook(words[0]):
            raise Mistake("%run needs the name of a Python file", "move the code to a .py file")
        file = Path(words[0]).with_suffix(Path(words[0]).suffix or ".py").absolute()
        namespace = vars(sys.modules["__main__"])
        before, sys.argv = sys.argv, words
        try:
            made = runpy.run_path(str(file), namespace, "__main__")
        finally:
            sys.argv = before
        namespace.update({name: made[name] for name in made if not name.startswith("__")})

    def _names(self) -> set[str]:
        return {name for kind in self._ipython.magics_manager.magics.values() for name in kind}

    @cached_property
    def _ipython(self) -> Any:
        # Its profile goes in the cache, so that the author's own is neither read nor written.
        blobs = session.running.blobs if session.running else None
        folder = str(blobs.root / CACHE / "ipython") if blobs else None
        return InteractiveShell(  # type: ignore[no-untyped-call]
            ipython_dir=folder,
            profile_dir=ProfileDir.create_profile_dir(folder),  # type: ignore[no-untyped-call]
            user_module=sys.modules["__main__"],
            config=Config({"HistoryManager": {"enabled": False}}),
        )


def _captured(command: str) -> list[str]:
    return SList(run_command(command, capture=True).splitlines())
