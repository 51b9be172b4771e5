"""The environment that every script gets, whatever shell the build was started from."""

import os
import sys

from lessonpress.runtime.watch import SETTINGS
from lessonpress.runtime.watch.paths import PACKAGE

_STARTUP = os.path.join(PACKAGE, "runtime", "watch", "startup")

_FIXED = {
    "PYTHONHASHSEED": "0",  # so that a set is in the same order in every build
    "PYTHONUTF8": "1",
    "PYTHONIOENCODING": "utf-8",
    "MPLBACKEND": "agg",
    "MATPLOTLIBRC": os.devnull,  # in place of the one in the home folder
    "COLUMNS": "80",  # pandas fits what it prints to the terminal
    "LINES": "24",
}
# One thread each: scripts already run in parallel, and threaded sums round differently by machine.
_THREADS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMEXPR_NUM_THREADS",
)
_SECRET = "LESSONPRESS_SECRET"  # a script could print it on a page, and a library could send it off
_DROPPED = ("PYTHONINSPECT", "PYTHONSAFEPATH", "FORCE_COLOR", "CLICOLOR_FORCE", SETTINGS, _SECRET)

# Read by compiled code, where the watcher cannot see it.
ALWAYS_READ = (*_THREADS, "PYTHONOPTIMIZE", "PYTHONWARNINGS", "PYTHONINTMAXSTRDIGITS")


def script_environment() -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in _DROPPED}
    folders = [folder for folder in inherited.get("PYTHONPATH", "").split(os.pathsep) if folder]
    python_path = os.pathsep.join([_STARTUP, *map(os.path.abspath, folders)])
    return dict.fromkeys(_THREADS, "1") | inherited | _FIXED | {"PYTHONPATH": python_path}


def search_path() -> list[str]:
    """Our own import path, less the folder that the command happened to start from."""
    inherited = sys.path if sys.flags.safe_path else sys.path[1:]
    return list(dict.fromkeys([*map(os.path.abspath, inherited), os.path.dirname(PACKAGE)]))


def start_method() -> str:
    # On macOS the system's libraries are not safe to use after a fork.
    forks = sys.platform == "linux" and os.environ.get("LESSONPRESS_START") != "spawn"
    return "fork" if forks else "spawn"
