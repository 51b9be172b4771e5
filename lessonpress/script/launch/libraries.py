"""Imports the heavy libraries ahead of a script."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module

from lessonpress.script.execute import warm_up

_loaded: set[str] = set()


def preload(modules: Iterable[str]) -> None:
    for name in modules:
        if name not in _loaded:
            _loaded.add(name)
            with suppress(Exception):  # the script meets the same error, at its own line
                import_module(name)
                if name == "matplotlib":
                    warm_up()
                if name in ("pandas", "sklearn") and _loaded >= {"pandas", "sklearn"}:
                    # scikit-learn imports more when it meets its first DataFrame.
                    frame = import_module("pandas").DataFrame({"x": [0.0]})
                    import_module("sklearn.utils").check_array(frame)


def reseed() -> None:
    """Forks would otherwise share their "random" numbers, and hide a missing seed."""
    if numbers := sys.modules.get("numpy.random"):
        numbers.seed()
