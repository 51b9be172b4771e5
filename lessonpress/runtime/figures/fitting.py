"""Fits a figure to the page."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from lessonpress.model.problems import Mistake
from lessonpress.runtime.figures.artists import loose_artists
from lessonpress.runtime.figures.boxes import MOST_INCHES
from lessonpress.runtime.figures.whole_images import keep_images_whole

COLUMN_INCHES = 8.2  # of a figure, once its margins are cropped
LEGIBLE_POINTS = 9
MARGINS = ("left", "right", "bottom", "top", "wspace", "hspace")
_BY_PANDAS = {"wspace": 0.3, "hspace": 0.3}  # `df.hist()` sets these, and its labels still collide


@contextmanager
def for_the_page(figure: Figure, has_paper: bool) -> Iterator[None]:
    """Make the text legible and let the page show through; then leave the figure as it was."""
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
        if _needs_layout(figure):
            undo.callback(figure.set_layout_engine, None)
            figure.set_layout_engine("tight")
        # The background is drawn last, when it is known how much it has to cover.
        for patch in [figure.patch, *(ax.patch for ax in _bare_panels(figure, has_paper))]:
            undo.callback(patch.set_visible, patch.get_visible())
            patch.set_visible(False)
        keep_images_whole(figure, undo)
        yield


def _shrink(figure: Figure) -> float:
    """A scale below 1 for a simple, wide figure, whose text the page would otherwise shrink."""
    legible = figure.get_figwidth() * LEGIBLE_POINTS / COLUMN_INCHES
    if len(figure.axes) != 1 or legible <= matplotlib.rcParams["font.size"]:
        return 1
    (ax,) = figure.axes
    labels = max(len(axis.get_majorticklocs()) for axis in (ax.xaxis, ax.yaxis))
    if ax.texts or ax.tables or loose_artists(figure) or labels > 12:
        return 1  # these were spaced for the size that the author chose
    return float(max(matplotlib.rcParams["font.size"] / legible, 0.6, 2.8 / figure.get_figheight()))


def _bare_panels(figure: Figure, has_paper: bool) -> list[Axes]:
    """Plain white axes with nothing under them to cover."""
    if has_paper or figure.subfigs or any(one.zorder <= 0 for one in loose_artists(figure)):
        return []
    shown = [ax for ax in figure.axes if ax.patch.get_visible()]
    return [
        ax
        for ax in shown
        if ax.get_subplotspec()
        and to_rgba(ax.get_facecolor()) == (1, 1, 1, 1)
        and not ax.patch.get_linewidth()
        and not any(ax.bbox.fully_overlaps(other.bbox) for other in shown if other is not ax)
    ]


def _is_placed_by_hand(figure: Figure) -> bool:
    """Moving the panels would undo a position, or leave a note pointing at something else."""
    titles = figure.get_suptitle(), figure.get_supxlabel(), figure.get_supylabel()
    notes = [
        one
        for one in loose_artists(figure)
        if getattr(one, "get_text", str)() not in filter(None, titles)
    ]
    return bool(notes) or not all(ax.get_in_layout() for ax in figure.axes)


def _needs_layout(figure: Figure) -> bool:
    """Whether it has several panels with default spacing. Only those get a slow layout pass."""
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
        and not _is_placed_by_hand(figure)
    )
