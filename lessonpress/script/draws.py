"""Notes which cells draw on the random numbers that `random` and `np.random` share.

Reading the code cannot tell: `df.sample()` and any model with no `random_state` draw on them too.
"""

import sys


class Draws:
    def __init__(self) -> None:
        self.cells: set[int] = set()
        self._states = _states()

    def note(self, cell: int) -> None:
        """Put down to this cell whatever was drawn since the last call."""
        before, self._states = self._states, _states()
        if any(self._states.get(name) != state for name, state in before.items()):
            self.cells.add(cell)


def _states() -> dict[str, object]:
    states: dict[str, object] = {}
    if getstate := getattr(sys.modules.get("random"), "getstate", None):
        states["random"] = getstate()
    if get_state := getattr(sys.modules.get("numpy.random"), "get_state", None):
        state = get_state(legacy=False)["state"]
        states["numpy"] = [getattr(part, "tobytes", part.__repr__)() for part in state.values()]
    return states
