"""Finds the matplotlib figure behind what plotting code returns."""

from typing import Any


def figure_of(thing: Any) -> Any:
    """The figure of a Figure, an Axes, a seaborn grid or a scikit-learn Display; else None."""
    from matplotlib.figure import FigureBase

    found = (thing, getattr(thing, "figure", None), getattr(thing, "figure_", None))
    # A subfigure's `figure` is its root, and a root's is itself.
    return next((one.figure for one in found if isinstance(one, FigureBase)), None)


def figure_given(plot: Any) -> Any:
    """The same for `save_fig`'s argument, which may be an array of axes, as from `df.hist()`."""
    return figure_of(next(getattr(plot, "flat", iter([plot])), None))
