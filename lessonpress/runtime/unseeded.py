"""Finds the lines that draw random numbers without a seed of the author's.

Reading the code cannot tell: `df.sample()` and any model with no `random_state` draw too.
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
# It asks for entropy, and then throws that away for the seed that it was given.
_SEEDED_ANYWAY = re.compile(r"\bRandomState\((?!\))")


class UnseededDraws:
    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        # The shared generators that the author has yet to seed: how to look, and what was seen.
        self._watched: dict[Callable[[], object], object] = {}
        seeding.seed_everything()
        seeding.listeners.append(self._made_generator)
        self._watch(random, random.getstate)
        when_imported("numpy.random", lambda numpy: self._watch(numpy, lambda: _state(numpy)))

    def check(self) -> None:
        """Put down to the running statement whatever was drawn since the last call."""
        for look, before in list(self._watched.items()):
            if (now := look()) != before:
                self._watched[look] = now
                self._reporter.advise(_MESSAGE, _HINT)

    def _watch(self, library: Any, look: Callable[[], object]) -> None:
        original = library.seed

        @wraps(original)
        def seed(*arguments: Any, **options: Any) -> None:
            self.check()
            self._watched.pop(look, None)
            original(*arguments, **options)

        library.seed, self._watched[look] = seed, look()

    def _made_generator(self, caller: FrameType) -> None:
        file = caller.f_code.co_filename
        if self._reporter.author_file(file) and not _SEEDED_ANYWAY.search(
            linecache.getline(file, caller.f_lineno)
        ):
            self._reporter.advise(_MESSAGE, _HINT)


def _state(numpy: Any) -> object:
    state = numpy.get_state(legacy=False)["state"]
    return [part.tobytes() if hasattr(part, "tobytes") else part for part in state.values()]
