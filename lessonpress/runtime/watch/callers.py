"""Inspects the stack to find whose code made a watched call."""

import sys
from types import FrameType

from lessonpress.runtime.watch.paths import PYTHON, ProjectPaths

_HERE = __file__.removesuffix("callers.py")
# Their folder searches are not data reads; imports are tracked as modules and packages instead.
IMPORT_MACHINERY = {
    "importlib._bootstrap_external",
    "_frozen_importlib_external",
    "importlib.metadata",
    "zipimport",
}


def calling_frame() -> FrameType:
    """The frame that made the watched call."""
    frame = sys._getframe()
    while frame.f_back and frame.f_code.co_filename.startswith(_HERE):
        frame = frame.f_back
    return frame


def importing_helper(paths: ProjectPaths) -> str:
    """The file of the author's helper that is being imported, if one is."""
    frame: FrameType | None = calling_frame()
    while frame:
        file = frame.f_code.co_filename
        is_helper = frame.f_globals.get("__name__") != "__main__"
        if frame.f_code.co_name == "<module>" and is_helper and not paths.owner(file):
            return file
        frame = frame.f_back
    return ""


def origin(paths: ProjectPaths) -> tuple[str, FrameType, set[str]]:
    """The nearest frame that is not Python's own, its owner, and the modules up to it."""
    frame, modules = calling_frame(), set()
    while True:
        modules.add(str(frame.f_globals.get("__name__")))
        owner = paths.owner(frame.f_code.co_filename)
        if owner != PYTHON or not frame.f_back:
            return owner, frame, modules
        frame = frame.f_back


def is_being_reimported() -> bool:
    """A spawned worker runs the script's top level again, only to find its functions."""
    workers = sys.modules.get("multiprocessing")
    return bool(workers and getattr(workers.current_process(), "_inheriting", False))
