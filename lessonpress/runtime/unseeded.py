"""Finds the lines that draw random numbers without a seed of the author's.

This is done at run time, since `df.sample()` and any model with no `random_state` draw too.
"""

import linecache
import random
import re
from collections.abc import Callable
from functools import wraps
from types import FrameType
from typing import Any

from lessonpress.runtime.portable import seeding
from lessonpress.runtime.portable.import_hooks import when_imported
from lessonpress.runtime.reporter import Reporter

_MESSAGE = "this draws random numbers with no seed, so a reader who copies it gets others"
_HINT = "give it one, as in random_state=0, default_rng(0) or random.seed(0)"
# `RandomState(seed)` asks for entropy too, and then discards it.
_SEEDED_ANYWAY = re.compile(r"\bRandomState\((?!\))")


class UnseededDraws:
    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        # Global generators that the author has not seeded: a state getter, and the last state.
        self._watched: dict[Callable[[], object], object] = {}
        seeding.seed_everything()
        seeding.listeners.append(self._made_generator)
        self._watch(random, random.getstate)
        when_imported("numpy.random", lambda numpy: self._watch(numpy, lambda: _state(numpy)))

    def check(self) -> None:
        """Report the current statement if an unseeded generator has advanced."""
        for get_state, before in list(self._watched.items()):
            if (now := get_state()) != before:
                self._watched[get_state] = now
                self._reporter.advise(_MESSAGE, _HINT)

    def _watch(self, library: Any, get_state: Callable[[], object]) -> None:
        original = library.seed

        @wraps(original)
        def seed(*arguments: Any, **options: Any) -> None:
            self.check()
            self._watched.pop(get_state, None)
            original(*arguments, **options)

        library.seed, self._watched[get_state] = seed, get_state()

    def _made_generator(self, caller: FrameType) -> None:
        file = caller.f_code.co_filename
        if self._reporter.author_file(file) and not _SEEDED_ANYWAY.search(
            linecache.getline(file, caller.f_lineno)
        ):
            self._reporter.advise(_MESSAGE, _HINT)


def _state(numpy: Any) -> object:
    state = numpy.get_state(legacy=False)["state"]
    return [part.tobytes() if hasattr(part, "tobytes") else part for part in state.values()]
