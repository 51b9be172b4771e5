"""The parts of a figure that matplotlib has no single list of."""

from typing import Any


def all_axes(axes: list[Any]) -> list[Any]:
    """With their insets, which the figure does not list."""
    return [one for ax in axes for one in (ax, *all_axes(ax.child_axes))]


def loose_artists(figure: Any) -> list[Any]:
    """What is drawn on the figure itself, and not on its axes."""
    own = figure.texts + figure.images + figure.artists + figure.lines + figure.patches
    return [*own, *figure.legends, *(one for sub in figure.subfigs for one in loose_artists(sub))]
