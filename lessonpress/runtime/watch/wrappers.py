"""Wraps the functions of `os` that raise no audit event."""

import glob
import os
from collections.abc import Callable
from functools import update_wrapper
from types import BuiltinFunctionType, ModuleType
from typing import Any


def wrap(module: ModuleType, name: str, around: Callable[..., Any]) -> None:
    """`around` is given the original, and then the call's arguments."""
    original = getattr(module, name, None)
    if not isinstance(original, BuiltinFunctionType):
        return
    wrapped = _Wrapped(original, around)
    setattr(module, name, wrapped)
    for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
        able.update([wrapped] if original in able else [])
    for globber in vars(glob).values():  # its classes keep references to the originals
        if isinstance(globber, type) and getattr(globber, name, None) is original:
            setattr(globber, name, wrapped)


class _Wrapped:
    """Not a function, because a function kept in a class would turn into a method."""

    def __init__(self, original: Callable[..., Any], around: Callable[..., Any]) -> None:
        update_wrapper(self, original)
        self._original, self._around = original, around

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self._around(self._original, *arguments, **options)

    def __reduce__(self) -> Any:
        import pkgutil

        name = self._original.__name__
        return pkgutil.resolve_name, (f"os:{name}" if hasattr(os, name) else f"os.path:{name}",)
