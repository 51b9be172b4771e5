"""Patches a library when a script imports it, so that scripts that do not use it stay fast."""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

_adapters: dict[str, list[Callable[[Any], None]]] = {}


def when_imported(name: str, adapt: Callable[[Any], None]) -> None:
    if name in sys.modules:
        adapt(sys.modules[name])
        return
    if not _adapters:
        sys.meta_path.insert(0, _Finder())
    _adapters.setdefault(name, []).append(adapt)


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name in _adapters else None
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_adapt(module: ModuleType) -> None:
                load(module)
                for adapt in _adapters[name]:
                    adapt(module)

            spec.loader.exec_module = load_and_adapt  # type: ignore[method-assign]
        return spec
