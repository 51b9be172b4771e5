"""Notes which random generators each cell draws on.

Reading the code cannot tell: `df.sample()` and any model with no `random_state` draw too.
"""

import sys
from typing import Any

from lessonpress.results import NUMPY_RANDOM, PYTHON_RANDOM


class Draws:
    def __init__(self) -> None:
        self.by_cell: dict[int, tuple[str, ...]] = {}
        self._states = _states()

    def note(self, cell: int) -> None:
        """Put down to this cell whatever was drawn since the last call."""
        before, self._states = self._states, _states()
        moved = {name for name, state in before.items() if self._states.get(name, state) != state}
        self.by_cell[cell] = tuple(sorted(moved.union(self.by_cell.get(cell, ()))))


def _states() -> dict[str, object]:
    """Of the two shared generators, and of each that the script has given a name."""
    # Neither is imported here: a script may have a random.py of its own, and need no NumPy.
    python, numpy = (sys.modules.get(name) for name in ("random", "numpy.random"))
    states: dict[str, object] = {}
    if python and hasattr(python, "getstate"):
        states[PYTHON_RANDOM] = python.getstate()
    if numpy:
        states[NUMPY_RANDOM] = _comparable(numpy.get_state(legacy=False))
    for name, value in list(vars(sys.modules["__main__"]).items()):
        if type(value) is getattr(python, "Random", None):
            states[name] = value.getstate()
        elif numpy and type(value) is numpy.RandomState:
            states[name] = _comparable(value.get_state(legacy=False))
        elif numpy and type(value) is numpy.Generator:
            states[name] = _comparable(value.bit_generator.state)
    return states


def _comparable(state: Any) -> object:
    if isinstance(state, dict):
        return [_comparable(part) for part in state.values()]
    return state.tobytes() if hasattr(state, "tobytes") else state
