"""A figure that has been drawn on: finding it, and putting it in the cache in both themes."""

from typing import Any

lazy import matplotlib.figure
lazy from matplotlib.figure import FigureBase

from lessonpress.cache.blobs import BlobStore
from lessonpress.model.results import Figure
from lessonpress.runtime.figures.parts import loose_artists
lazy from lessonpress.runtime.figures.renderer import draw


def figure_of(thing: Any) -> matplotlib.figure.Figure | None:
    """The figure behind a Figure, an Axes, a seaborn grid or a scikit-learn Display."""
    found = (thing, getattr(thing, "figure", None), getattr(thing, "figure_", None))
    # The `figure` of a subfigure is the whole one, and that of a whole one is itself.
    whole: Any = next((one.figure for one in found if isinstance(one, FigureBase)), None)
    return whole  # type: ignore[no-any-return]


def is_blank(figure: matplotlib.figure.Figure) -> bool:
    drawn = (
        ax.has_data()
        or ax.texts
        or ax.tables
        or ax.artists
        or ax.child_axes
        or ax.get_legend()
        or ax.get_title()
        or ax.get_xlabel()
        for ax in figure.axes
    )
    return not (any(drawn) or loose_artists(figure))


def shelved(figure: matplotlib.figure.Figure, blobs: BlobStore) -> Figure:
    light, dark, width, height = draw(figure)
    return Figure(blobs.put(light), blobs.put(dark), width, height, _description(figure))


def _description(figure: matplotlib.figure.Figure) -> str:
    sentences = [figure.get_suptitle()]
    for ax in figure.axes[:6]:
        if ax.get_label() != "<colorbar>":
            sentences += [ax.get_title(), ax.get_title("left")]
            sentences.append(" / ".join(filter(None, (ax.get_ylabel(), ax.get_xlabel()))))
    return ". ".join(dict.fromkeys(" ".join(text.split()) for text in sentences if text.strip()))
