"""Collects what each cell prints and displays, in order."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from lessonpress.cache.blobs import Shelf
from lessonpress.problems import Mistake
from lessonpress.results import CellOutput
from lessonpress.script.display import output_for
from lessonpress.script.places import Places
from lessonpress.script.printed import Printed
from lessonpress.script.wording import for_readers

MOST_OUTPUTS = 1_000


class Outputs:
    def __init__(self, printed: Printed, shelf: Shelf, places: Places, showable: set[int]) -> None:
        self.printed, self.shelf, self.places = printed, shelf, places
        self.showable = showable  # no page can show the other cells, so nothing is drawn for them
        self.cell = -1
        self._cells: dict[int, list[CellOutput]] = defaultdict(list)
        self._holding = False

    def of_cell(self, index: int) -> tuple[CellOutput, ...]:
        tidied = (for_readers(output, self.shelf.root) for output in self._cells[index])
        return tuple(o for o in tidied if o.text.strip() or o.frame or o.figure)

    def start_cell(self, index: int) -> None:
        if index != self.cell:
            self.finish_cell()
            self.cell = index
            if index in self.showable:
                for figure in _open_figures():
                    figure.stale = False

    def finish_cell(self) -> None:
        """Like Jupyter, show the figures that the cell drew on and left open."""
        self._take_printed()
        if self.cell in self.showable:
            self._show_and_close([figure for figure in _open_figures() if figure.stale])

    def show_figures(self, *_: object, **__: object) -> None:
        """`plt.show()`."""
        if not self._holding:
            self._show_and_close(_open_figures())

    def show_value(self, value: object) -> None:
        """A cell's last expression."""
        if value is not None and self.cell in self.showable:
            self._add(output_for(value, self.shelf, self.places, asked=False))
            self._mark_shown(value)

    def display(self, *values: object, raw: bool = False, clear: bool = False, **_: object) -> None:
        if clear:
            self.clear()
        for value in values:
            if self.cell in self.showable:
                self._add(output_for(value, self.shelf, self.places, asked=True, raw=raw))
                self._mark_shown(value)

    def clear(self, wait: bool = False) -> None:
        self.printed.take()
        self._cells[self.cell].clear()

    def last_words(self) -> str:
        """What the failing cell printed last, which is often why the author printed it."""
        with suppress(Mistake, OSError, ValueError):
            if lines := self.printed.take()[-2000:].splitlines()[-8:]:
                return "\n\nThe cell last printed:\n" + "\n".join(line[:200] for line in lines)
        return ""

    @contextmanager
    def holding_figures(self) -> Iterator[None]:
        """While `save_fig` runs a plot, a `plt.show()` in it must leave the figure alone."""
        before, self._holding = self._holding, True
        try:
            yield
        finally:
            self._holding = before

    def _show_and_close(self, figures: list[Any]) -> None:
        for figure in figures:
            self.display(figure)
            sys.modules["matplotlib.pyplot"].close(figure)

    def _mark_shown(self, value: Any) -> None:
        if any(value is figure for figure in _open_figures()):
            value.stale = False

    def _take_printed(self) -> None:
        text = self.printed.take()
        if text and self.cell in self.showable:
            outputs = self._cells[self.cell]
            if outputs and outputs[-1].kind == "text":
                text = outputs.pop().text + text
            outputs.append(CellOutput("text", text))

    def _add(self, output: CellOutput | None) -> None:
        self._take_printed()
        outputs = self._cells[self.cell]
        if len(outputs) >= MOST_OUTPUTS:
            message = f"this cell displays more than {MOST_OUTPUTS:,} things"
            raise Mistake(message, "display a sample of them")
        if output and output.kind == "text":
            earlier = outputs.pop().text if outputs and outputs[-1].kind == "text" else ""
            gap = "\n" if earlier and not earlier.endswith("\n") else ""
            output = CellOutput("text", f"{earlier}{gap}{output.text}\n")
        if output:
            outputs.append(output)


def _open_figures() -> list[Any]:
    helpers = sys.modules.get("matplotlib._pylab_helpers")
    # Asking pyplot for a figure by its number would make that figure the current one.
    managers = helpers.Gcf.get_all_fig_managers() if helpers else []
    return [manager.canvas.figure for manager in sorted(managers, key=lambda m: m.num)]
