"""Looks a figure over before it is drawn, and fits it to the page."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.figure import Figure

from lessonpress.problems import Mistake
from lessonpress.script.figures.colours import GREY, code, luminance
from lessonpress.script.figures.paint import MOST_COLOURS

MOST_INCHES = 200
COLUMN_INCHES = 8.2  # of a figure, once its margins are cropped
LEGIBLE_POINTS = 9
MARGINS = ("left", "right", "bottom", "top", "wspace", "hspace")
_BY_PANDAS = {"wspace": 0.3, "hspace": 0.3}  # `df.hist()` sets these, and its labels still collide


def _is_pale(colour: Any) -> bool:
    red, green, blue, alpha = to_rgba(colour)
    return alpha == 0 or luminance((red, green, blue)) > 0.75


def has_own_paper(figure: Figure) -> bool:
    return not _is_pale(figure.get_facecolor())


def needs_light_paper(figure: Figure) -> bool:
    """A colour map is the same in both themes. A key and its marks must change alike, or not."""
    plots = [ax for ax in figure.axes if ax.get_label() != "<colorbar>"]
    if not any(ax.images or any(c.get_array() is not None for c in ax.collections) for ax in plots):
        return len(plots) < len(figure.axes)  # the bar's colours were given to the marks by hand
    legends = [*figure.legends, *filter(None, (ax.get_legend() for ax in plots))]
    return any(_is_grey(handle) for legend in legends for handle in legend.legend_handles)


def _is_grey(handle: Any) -> bool:
    """Black and white would change places on dark paper."""
    colour = getattr(handle, "get_facecolor", None) or getattr(handle, "get_color", list)
    return any(row[3] and np.ptp(row[:3]) < GREY for row in to_rgba_array(colour()))


def panel_colours(figure: Figure) -> set[str]:
    faces = (ax.get_facecolor() for ax in figure.axes)
    return {code(to_rgba(face)[:3]) for face in faces if _is_pale(face)} - {"#ffffff"}


def data_colours(figure: Figure) -> set[str]:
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
def for_the_page(figure: Figure) -> Iterator[None]:
    """Measure in points and let the page show through; then leave the figure as it was."""
    size = figure.get_size_inches()
    if not 0 < min(size) <= max(size) <= MOST_INCHES:
        raise Mistake(
            f"a figure may measure up to {MOST_INCHES} inches each way",
            "figsize is in inches, not pixels: (7, 4) fills the text column",
        )
    with ExitStack() as undo:
        if (shrink := _shrink(figure)) < 1:
            undo.callback(figure.set_size_inches, tuple(size), forward=False)
            figure.set_size_inches(tuple(size * shrink), forward=False)
        undo.callback(figure.set_dpi, figure.dpi)
        figure.set_dpi(72)
        if _is_crowded(figure):
            undo.callback(figure.set_layout_engine, None)
            figure.set_layout_engine("tight")
        white = [ax.patch for ax in figure.axes if _is_white_panel(ax)]
        for patch in [] if has_own_paper(figure) else [figure.patch, *white]:
            undo.callback(patch.set_visible, patch.get_visible())
            patch.set_visible(False)
        yield


def _shrink(figure: Figure) -> float:
    """The page scales a wide figure down, text and all. A simple one is drawn smaller instead."""
    legible = figure.get_figwidth() * LEGIBLE_POINTS / COLUMN_INCHES
    if len(figure.axes) != 1 or legible <= matplotlib.rcParams["font.size"]:
        return 1
    (ax,) = figure.axes
    labels = max(len(axis.get_majorticklocs()) for axis in (ax.xaxis, ax.yaxis))
    if ax.texts or ax.tables or figure.texts or figure.legends or labels > 12:
        return 1  # these were spaced for the size that the author chose
    return float(max(matplotlib.rcParams["font.size"] / legible, 0.6, 2.8 / figure.get_figheight()))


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
    spacing = {margin: getattr(figure.subplotpars, margin) for margin in MARGINS}
    changed = {m: size for m, size in spacing.items() if size != defaults[f"figure.subplot.{m}"]}
    return (
        changed in ({}, _BY_PANDAS)
        and not any(grid.locally_modified_subplot_params() for grid in grids)
        and all(ax.get_subplotspec() for ax in figure.axes)
    )
