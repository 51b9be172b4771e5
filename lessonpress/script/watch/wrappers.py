"""Stands in for functions of `os` that raise no audit event, or whose answer we must change."""

import errno
import glob
import os
from collections.abc import Callable, Iterator
from functools import update_wrapper
from types import BuiltinFunctionType, ModuleType
from typing import Any, Self


def wrap(module: ModuleType, name: str, around: Callable[..., Any]) -> None:
    """`around` is given the original, and then the call's arguments."""
    original = getattr(module, name, None)
    if not isinstance(original, BuiltinFunctionType):
        return
    wrapped = _Wrapped(original, around)
    setattr(module, name, wrapped)
    for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
        able.update([wrapped] if original in able else [])
    for globber in vars(glob).values():  # in Python 3.13 it keeps the original
        if isinstance(globber, type) and getattr(globber, name, None) is original:
            setattr(globber, name, wrapped)


def not_found(target: Any) -> FileNotFoundError:
    return FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(target))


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


class Scan:
    """What `os.scandir` gives, less some names."""

    def __init__(self, scan: Any, hidden: set[str]) -> None:
        self.close = scan.close
        self._shown: Iterator[Any] = (one for one in scan if os.fsdecode(one.name) not in hidden)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        return next(self._shown)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
