"""Lessonpress: lessons whose numbers, figures and trees come from the author's Python."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lessonpress.script.figures import save_fig
    from lessonpress.script.recording import record
    from lessonpress.script.trees import record_tree

__all__ = ["record", "record_tree", "save_fig"]

# Imported on first use, so that the engine never loads what only scripts need.
_HOMES = {"record": "recording", "record_tree": "trees", "save_fig": "figures"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lessonpress' has no attribute {name!r}")
    return getattr(import_module(f"lessonpress.script.{_HOMES[name]}"), name)
