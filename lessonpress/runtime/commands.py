"""Runs `!command` lines and `%%bash` cells as Jupyter does, but installs nothing."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE
from types import FrameType
from typing import Any

from lessonpress.model.problems import Mistake
from lessonpress.runtime.watch import SHELL_READS

# From the start of a command to the next, taking along any pipe or continued line.
_INSTALL = re.compile(
    r"""(?mx) (^ | && | \|\| | ; | \bthen\b | \belse\b | \bdo\b) [ \t]*
    (?: yes[ ]*\|[ ]* | sudo[ ]+(?:-\w+[ ]+)* | \w+=\S*[ ]+ )*
    (?: (?: "[^"\n]*" | \S+ )[ ]+-m[ ]+ | uv[ ]+(?=pip) | \S*/ )?
    (?: pip[\d.]* | pipx | uv | poetry | conda | (?:micro)?mamba | apt | apt-get | yum | dnf | brew
      | npm )
    (?: [ ]+-\S+ )* [ ]+ (?: env[ ]+ )?
    (?: install | uninstall | add | remove | update | upgrade )\b
    (?: \\\n | "[^"\n]*" | '[^'\n]*' | (?!&&|\|\|)[^;\n] )*"""
)
_NOTHING = "cd ."  # in every shell
_ONLY_NOTHING = re.compile(rf"(?:{re.escape(_NOTHING)}|&&|\|\||[;\s]|#.*)*+")


def expanded(command: str, caller: FrameType) -> str:
    """With `{name}` and `$name` filled in. As in Jupyter, it is left whole if any is unknown."""
    if "{" not in command and "$" not in command:
        return command
    from IPython.utils.text import DollarFormatter

    try:
        return DollarFormatter().vformat(command, [], {**caller.f_globals, **caller.f_locals})
    except Exception:
        return command


def run_command(command: str, capture: bool = False) -> str:
    """With `capture`, returns its output; otherwise that goes to the cell."""
    if not (rest := _without_installs(command)):
        return ""
    # On Windows, `bash` may be WSL's, which runs in another system.
    shell = None if sys.platform == "win32" else shutil.which("bash")
    return _run(rest, command, shell=True, executable=shell, stdout=PIPE if capture else None)


def run_program(line: str, cell: str) -> None:
    """`%%script PROGRAM`, which is given the cell as its input."""
    words = shlex.split(line)
    if words[:1] == ["false"]:
        return  # the usual way to switch a cell off
    if not words or any(word.startswith("--") for word in words):
        message = "a build runs this magic only with a program's name, and no -- option"
        raise Mistake(message, "call subprocess.run from Python")
    if Path(words[0]).stem in ("bash", "sh", "zsh"):
        cell = _without_installs(cell)
        sys.audit(SHELL_READS, cell)
    if cell:
        _run(words, line, input=cell)


def _without_installs(commands: str) -> str:
    """Empty if only installs were there, so that no process starts and the run can be cached."""
    rest, installs = _INSTALL.subn(rf"\1 {_NOTHING} ", commands)
    if installs:
        print("A build installs nothing; list packages in requirements.txt.", file=sys.stderr)
    return "" if _ONLY_NOTHING.fullmatch(rest) else rest


def _run(command: str | list[str], written: str, **options: Any) -> str:
    # So that `python` is the one that runs the script, whether or not its environment is active.
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    sys.stdout.flush()
    try:
        done = subprocess.run(
            command, env=os.environ | {"PATH": path}, encoding="utf-8", errors="replace", **options
        )
    except FileNotFoundError:
        raise Mistake(f'no program is named "{command[0]}"', "install it") from None
    # Jupyter would go on, and later cells would use whatever the command failed to replace.
    if done.returncode:
        raise Mistake(
            f"this command failed with status {done.returncode}: {written.strip()}",
            'mend it, or end it with "|| true" if it may fail',
        )
    return str(done.stdout or "")
