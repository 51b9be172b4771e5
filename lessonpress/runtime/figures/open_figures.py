"""Which of pyplot's open figures are the running cell's.

A cell may be paid or the instructor's, so what it drew must never be left for another to show.
"""

import sys
from typing import Any

from lessonpress.model.results import CellOptions
from lessonpress.runtime.figures.matplotlib_private import open_figures

_PUBLIC = ("free", False)  # a cell's audience, and whether it is a solution


class OpenFigures:
    def __init__(self) -> None:
        self._inherited: set[Any] = set()  # left open by earlier cells, and not drawn on since
        self._shown: set[Any] = set()
        self._marks = _PUBLIC
        self._private: list[Any] = []  # drawn on by the latest run of such private cells

    def start_cell(self, options: CellOptions) -> None:
        if self._marks != _PUBLIC:
            self._private += self.own()
        if self._marks != (marks := (options.audience, options.solution)):
            close(self._private)
            self._marks, self._private = marks, []
        self._inherited, self._shown = set(open_figures()), set()
        for figure in self._inherited:
            # Not its `stale` flag, which saving the figure would clear.
            figure.stale_callback = lambda changed, _: self._inherited.discard(changed)

    def own(self) -> list[Any]:
        """The figures that this cell made or drew on."""
        return [figure for figure in open_figures() if figure not in self._inherited]

    def unshown(self) -> list[Any]:
        """This cell's figures, except those that it has shown and not changed since."""
        return [figure for figure in self.own() if figure.stale or figure not in self._shown]

    def mark_shown(self, value: Any) -> None:
        if any(value is figure for figure in open_figures()):
            value.stale = False
            self._shown.add(value)


def close(figures: list[Any]) -> None:
    for figure in figures:
        sys.modules["matplotlib.pyplot"].close(figure)
