"""Renders a finished figure in both themes, and stores it in the cache."""

lazy import matplotlib.figure

from lessonpress.cache.blobs import BlobStore
from lessonpress.model.results import Figure
from lessonpress.runtime.figures.artists import loose_artists
lazy from lessonpress.runtime.figures.renderer import draw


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


def store_figure(figure: matplotlib.figure.Figure, blobs: BlobStore) -> Figure:
    light, dark, width, height = draw(figure)
    return Figure(blobs.put(light), blobs.put(dark), width, height, _description(figure))


def _description(figure: matplotlib.figure.Figure) -> str:
    sentences = [figure.get_suptitle()]
    for ax in figure.axes[:6]:
        if ax.get_label() != "<colorbar>":
            sentences += [ax.get_title(), ax.get_title("left")]
            sentences.append(" / ".join(filter(None, (ax.get_ylabel(), ax.get_xlabel()))))
    return ". ".join(dict.fromkeys(" ".join(text.split()) for text in sentences if text.strip()))
