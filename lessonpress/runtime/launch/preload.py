"""Imports the heavy libraries before a script starts."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module

_WARM_UP = "lessonpress.runtime.warm_up"
_loaded: set[str] = set()


def preload(modules: Iterable[str]) -> None:
    for name in modules:
        if name not in _loaded:
            _loaded.add(name)
            with suppress(Exception):  # the script meets the same error, at its own line
                import_module(name)
                if name == "matplotlib":
                    import_module(_WARM_UP)
                if name in ("pandas", "sklearn") and _loaded >= {"pandas", "sklearn"}:
                    # scikit-learn imports more when it meets its first DataFrame.
                    frame = import_module("pandas").DataFrame({"x": [0.0]})
                    import_module("sklearn.utils").check_array(frame)


def warm_up() -> None:
    """Do once, for all later forks, what every script's first figure would otherwise do."""
    if figures := sys.modules.get(_WARM_UP):
        with suppress(Exception):
            figures.draw_once()
