"""A column of dates, which the tree sees as ticks since 1970."""

from typing import Any

import numpy as np

from .fitted import Array

UNITS = {"s": "seconds", "ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds"}


class Dates:
    def __init__(self, tick: Any, present: Array) -> None:
        self._tick = tick
        self.ticks_per_ms = float(np.timedelta64(1, "ms") / np.timedelta64(1, self._tick))
        self._has_times = any(self._floor(value, "D")[0] != value for value in np.unique(present))

    def shortest(self, cut: float, below: float) -> tuple[float, str]:
        """The cut rounded down, but not past the last value below it: in ticks, and as text."""
        for step in ("m", *UNITS) if self._has_times else ("D",):
            shown, text = self._floor(cut, step)
            if below <= shown:
                break
        return shown, text.replace("T", " ")

    def day_of(self, ticks: float) -> str:
        """With the hour and minute too, if the data has times."""
        return self._floor(ticks, "m" if self._has_times else "D")[1]

    def _floor(self, ticks: float, step: str) -> tuple[float, str]:
        moment = np.datetime64(int(np.floor(ticks)), self._tick).astype(f"datetime64[{step}]")
        return float(moment.astype(f"datetime64[{self._tick}]").astype(np.int64)), str(moment)
