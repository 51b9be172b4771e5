"""Collects what each cell prints and displays, in order."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

lazy from IPython.display import DisplayHandle

from lessonpress.cache.blobs import BlobStore
from lessonpress.model.problems import Mistake
from lessonpress.model.results import CellOutput
from lessonpress.runtime.display import output_for
from lessonpress.runtime.figures.matplotlib_private import open_figures
from lessonpress.runtime.figures.open_figures import OpenFigures, close
from lessonpress.runtime.reporter import Reporter
from lessonpress.runtime.sanitise import sanitised
from lessonpress.runtime.stdout import CapturedStdout
from lessonpress.runtime.watch import CELL_STARTS
from lessonpress.syntax.cells.options import Header

MOST_OUTPUTS = 1_000
_RESULTS = ("_", "__", "___")
_NOTHING = CellOutput("text")


class Outputs:
    def __init__(
        self,
        stdout: CapturedStdout,
        blobs: BlobStore,
        reporter: Reporter,
        headers: list[Header],
        notebook: dict[str, Any] | None,
    ) -> None:
        self.stdout, self.blobs, self.reporter = stdout, blobs, reporter
        # No page can show the other cells, so nothing is drawn for them.
        self.showable = {
            n for n, top in enumerate(headers) if (notebook or top.label) and not top.options.hidden
        }
        self.cell = -1
        self._headers = headers
        self._cells: dict[int, list[CellOutput]] = defaultdict(list)
        self._figures = OpenFigures()
        self._holding = False
        self._ids: dict[int, str] = {}  # display ids, by the output's position in the cell
        self._numbers = count(1)
        self._namespace = notebook  # its globals; None for a script
        self._results: dict[str, object] = {}

    def of_cell(self, index: int) -> tuple[CellOutput, ...]:
        tidied = (sanitised(output, self.blobs.root) for output in self._cells[index])
        return tuple(o for o in tidied if o.text.strip() or o.frame or o.figure)

    def start_cell(self, index: int) -> None:
        if index != self.cell:
            self.finish_cell()
            self.cell = index
            self._ids.clear()
            sys.audit(CELL_STARTS, index + 1)
            self._figures.start_cell(self._headers[index].options)

    def finish_cell(self) -> None:
        """Like Jupyter, show the figures that the cell drew on and left open, and close them."""
        self._take_printed()
        is_showable, is_notebook = self.cell in self.showable, self._namespace is not None
        if is_showable:
            self.display(*self._figures.unshown())
        if is_showable or is_notebook:  # a script's other cells are plain Python
            close(self._figures.own())

    def show_figures(self) -> None:
        """`plt.show()`. Figures that earlier cells left show only if this one has drawn none."""
        if not self._holding:
            self.display(*self._figures.own() or open_figures())
            close(open_figures())

    def show_value(self, value: object) -> None:
        """A cell's last expression."""
        if value is None:
            return
        self._remember(value)
        if self.cell in self.showable and type(value).__name__ != "DisplayHandle":
            self._add(output_for(value, self.blobs, self.reporter, asked=False))
            self._figures.mark_shown(value)

    def display(
        self,
        *values: object,
        raw: bool = False,
        clear: bool = False,
        display_id: str | bool | None = None,
        update: bool = False,
        **_: object,
    ) -> object:
        name = f"display {next(self._numbers)}" if display_id is True else str(display_id or "")
        if clear:
            self.clear()
        for value in values:
            if self.cell not in self.showable:
                continue
            # Another cell's display stays as it was: that cell may be free, and this one paid.
            spots = [spot for spot, known in self._ids.items() if known == name] if name else []
            output = output_for(value, self.blobs, self.reporter, asked=True, raw=raw)
            self._figures.mark_shown(value)
            for position in spots:
                self._cells[self.cell][position] = output or _NOTHING
            if not (update and spots):
                self._add(output, name)
        if not name:
            return None
        # Its methods call this one, which `act_like_jupyter` has patched into IPython.
        return DisplayHandle(name)  # type: ignore[no-untyped-call]

    def clear(self, wait: bool = False) -> None:
        self.stdout.take()
        self._cells[self.cell].clear()
        self._ids.clear()

    def last_printed(self) -> str:
        """What the failing cell printed last, which is often why the author printed it."""
        with suppress(Mistake, OSError, ValueError):
            if lines := self.stdout.take()[-2000:].splitlines()[-8:]:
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

    def _take_printed(self) -> None:
        text = self.stdout.take()
        if text and self.cell in self.showable:
            text = self._pop_text() + text
            self._cells[self.cell].append(CellOutput("text", text))

    def _pop_text(self) -> str:
        """Remove and return the cell's last output, if it is text with no display id."""
        outputs = self._cells[self.cell]
        is_fixed = len(outputs) - 1 not in self._ids
        return outputs.pop().text if outputs and outputs[-1].kind == "text" and is_fixed else ""

    def _remember(self, value: object) -> None:
        """A notebook has its last three results as `_`, `__` and `___`."""
        if (names := self._namespace) is None:
            return
        # As in IPython, once the author has given one of them a value, all are left alone.
        is_ours = all(names[name] is self._results.get(name) for name in _RESULTS if name in names)
        self._results = dict(zip(_RESULTS, [value, *self._results.values()], strict=False))
        if is_ours:
            names.update(self._results)

    def _add(self, output: CellOutput | None, name: str = "") -> None:
        self._take_printed()
        outputs = self._cells[self.cell]
        if len(outputs) >= MOST_OUTPUTS:
            message = f"this cell displays more than {MOST_OUTPUTS:,} things"
            raise Mistake(message, "display a sample of them")
        if name:
            self._ids[len(outputs)] = name
            output = output or _NOTHING
        elif output and output.kind == "text":
            earlier = self._pop_text()
            gap = "\n" if earlier and not earlier.endswith("\n") else ""
            output = CellOutput("text", f"{earlier}{gap}{output.text}\n")
        if output:
            outputs.append(output)
