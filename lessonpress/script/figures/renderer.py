"""Draws a matplotlib figure once, and gives an SVG for each theme."""

import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text

from lessonpress.problems import Mistake
from lessonpress.script.figures import lettering
from lessonpress.script.figures.colours import code, luminance
from lessonpress.script.figures.crowds import Crowds
from lessonpress.script.figures.paint import MOST_COLOURS, Painter, face_and_edge
from lessonpress.script.figures.pixels import Sheets

MOST_INCHES = 200
MARGINS = ("left", "right", "bottom", "top", "wspace", "hspace")


class Renderer(Crowds):
    def __init__(self, width: float, height: float, painter: Painter) -> None:
        super().__init__(width, height, painter)
        self._lines: list[lettering.Line] = []
        self._measures: dict[tuple[str, int, object], tuple[float, float, float]] = {}

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        key = s, hash(prop), ismath
        if key not in self._measures:
            width, height, descent = super().get_text_width_height_descent(s, prop, ismath)
            # DejaVu lacks these, and its stand-in is narrower than they are.
            wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in s)
            self._measures[key] = width + 0.4 * wide * prop.get_size_in_points(), height, descent
        return self._measures[key]

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Text | None = None,
    ) -> None:
        if ismath:
            # As outlines, since a formula needs its own fonts; that clears the line width.
            outlined = self.new_gc()
            outlined.copy_properties(gc)
            super().draw_text(outlined, x, y, s, prop, angle, ismath, mtext)
        elif s.strip():
            width = self.get_text_width_height_descent(s, prop, False)[0]
            colour = face_and_edge(gc, gc.get_rgb())[0]
            line = lettering.Line(s, x, self.height - y, width, angle, prop, colour, gc, mtext)
            self._lines.append(line)

    def close_group(self, s: str) -> None:
        if self._lines:
            lettering.write(self._lines, self.settle(), self.painter)
            self._lines = []


def draw(figure: Figure) -> tuple[bytes, bytes, int, int]:
    """The light SVG, the dark one, and their width and height in CSS pixels."""
    width, height = (figure.get_size_inches() * 72).tolist()
    if not 0 < min(width, height) <= max(width, height) <= MOST_INCHES * 72:
        raise Mistake(
            f"a figure may measure up to {MOST_INCHES} inches each way",
            "figsize is in inches, not pixels: (7, 4) fills the text column",
        )
    own_paper = not _is_pale(figure.get_facecolor())
    panels = {
        code(to_rgba(ax.get_facecolor())[:3]) for ax in figure.axes if _is_pale(ax.get_facecolor())
    }
    longest = max(width, height)
    # With a margin, as a legend or a boxed note may hang outside the figure.
    fills = Sheets(width, height, min(0.75, 500 / longest), margin=longest / 4)
    painter = Painter(fills, _data_colours(figure), panels - {"#ffffff"}, own_paper)
    renderer = Renderer(width, height, painter)
    with _for_the_page(figure, own_paper), warnings.catch_warnings():
        # The reader's fonts draw the text, so it does not matter what DejaVu lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.draw(renderer)
    return renderer.settle().finish()


def _is_pale(colour: Any) -> bool:
    red, green, blue, alpha = to_rgba(colour)
    return alpha == 0 or luminance((red, green, blue)) > 0.75


def _data_colours(figure: Figure) -> set[str]:
    found = set()
    for ax in figure.axes:
        for collection in ax.collections:
            values = collection.get_array()
            if values is not None and np.ndim(values) == 1:
                rows = np.unique(collection.to_rgba(np.unique(np.ma.compressed(values))), axis=0)[
                    :MOST_COLOURS
                ]
                found |= {code(tuple(row[:3])) for row in rows.tolist() if row[3]}
    return found


@contextmanager
def _for_the_page(figure: Figure, own_paper: bool) -> Iterator[None]:
    """Measure in points and let the page show through; then leave the figure as it was."""
    with ExitStack() as undo:
        undo.callback(figure.set_dpi, figure.dpi)
        figure.set_dpi(72)
        if _is_crowded(figure):
            undo.callback(figure.set_layout_engine, None)
            figure.set_layout_engine("tight")
        white = [ax.patch for ax in figure.axes if _is_white_panel(ax)]
        for patch in [] if own_paper else [figure.patch, *white]:
            undo.callback(patch.set_visible, patch.get_visible())
            patch.set_visible(False)
        yield


def _is_white_panel(ax: Axes) -> bool:
    # Any other axes may be an inset, which has to cover what is under it.
    return ax.get_subplotspec() is not None and to_rgba(ax.get_facecolor()) == (1, 1, 1, 1)


def _is_crowded(figure: Figure) -> bool:
    """Several panels that nobody has spaced: only these need the cost of a layout pass."""
    specs = [ax.get_subplotspec() for ax in figure.axes if ax.get_label() != "<colorbar>"]
    places = {spec.get_topmost_subplotspec() for spec in specs if spec}
    if len(places) < 2 or None in specs or figure.get_layout_engine() or figure.subfigs:
        return False
    grids: list[Any] = [place.get_gridspec() for place in places]
    defaults: Any = matplotlib.rcParams
    return (
        all(getattr(figure.subplotpars, m) == defaults[f"figure.subplot.{m}"] for m in MARGINS)
        and not any(grid.locally_modified_subplot_params() for grid in grids)
        and all(ax.get_subplotspec() for ax in figure.axes)
    )
