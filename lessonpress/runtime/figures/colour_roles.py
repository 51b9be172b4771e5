"""Finds what a figure's colours are used for: background, mapped data or legend."""

from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.figure import Figure

from lessonpress.runtime.figures.artists import all_axes
from lessonpress.runtime.figures.colours import GREY, RGB, code, inverted, luminance, on_dark_paper
from lessonpress.runtime.figures.matplotlib_private import colour_bar
from lessonpress.runtime.figures.recolouring import MOST_COLOURS, NOTHING, attributes


def _is_pale(colour: Any) -> bool:
    red, green, blue, alpha = to_rgba(colour)
    return alpha == 0 or luminance((red, green, blue)) > 0.75


def paper(figure: Figure) -> list[str]:
    """The attributes of the figure's background in each theme; none if it is plain white."""
    patch = figure.patch
    face, edge = to_rgba(patch.get_facecolor()), to_rgba(patch.get_edgecolor())
    width = patch.get_linewidth() if edge[3] and edge[:3] != (1, 1, 1) else 0
    if face[:3] == (1, 1, 1):
        face = NOTHING
    if not patch.get_visible() or not (face[3] or width):
        return []
    dark = (*inverted(face[:3]), face[3]), (*on_dark_paper(edge[:3]), edge[3])
    gc = GraphicsContextBase()
    return [attributes(colours, width, (0, None), gc) for colours in ((face, edge), dark)]


def needs_light_paper(figure: Figure) -> bool:
    """Whether recolouring would make marks disagree with their colour bar or legend."""
    if figure.patch.get_visible() and not _is_pale(figure.get_facecolor()):
        return True  # the colours were chosen for a background of the figure's own
    everything = all_axes(figure.axes)
    plots = [ax for ax in everything if not colour_bar(ax)]
    mapped = [one for ax in plots for one in ax.collections if one.get_array() is not None]
    if not mapped and not any(ax.images for ax in plots) and not figure.images:
        return len(plots) < len(everything)  # the bar's colours were given to the marks by hand
    # Lines and the rims of markers are lightened, and would then match nothing on the bar.
    maps = [bar.cmap.name for ax in everything if (bar := colour_bar(ax))]
    lines = [one for one in mapped if one.cmap.name in maps and _has_mapped_lines(one)]
    if any(on_dark_paper(colour) != colour for one in lines for colour in _mapped_colours(one)):
        return True
    # A legend's black and white would swap, and the mapped marks' would not.
    return any(np.ptp(colour) < GREY for colour in legend_colours(figure))


def _has_mapped_lines(collection: Any) -> bool:
    face, are_markers = collection.get_facecolor(), len(collection.get_transforms()) > 0
    return not len(face) or (are_markers and np.array_equal(face, collection.get_edgecolor()))


def legend_colours(figure: Figure) -> list[RGB]:
    legends = [*figure.legends, *(ax.get_legend() for ax in all_axes(figure.axes))]
    handles = [handle for legend in legends if legend for handle in legend.legend_handles]
    getters = (getattr(h, "get_facecolor", None) or getattr(h, "get_color", list) for h in handles)
    return [tuple(row[:3]) for get in getters for row in to_rgba_array(get()).tolist() if row[3]]


def panel_colours(figure: Figure) -> set[str]:
    faces = (one.get_facecolor() for one in (*all_axes(figure.axes), *figure.subfigs))
    return {code(to_rgba(face)[:3]) for face in faces if _is_pale(face)} - {"#ffffff"}


def data_colours(figure: Figure) -> set[str]:
    collections = (one for ax in all_axes(figure.axes) for one in ax.collections)
    return {code(colour) for one in collections for colour in _mapped_colours(one)}


def _mapped_colours(collection: Any) -> list[RGB]:
    values = collection.get_array()
    if values is None or np.ndim(values) != 1:
        return []
    rows = np.unique(collection.to_rgba(np.unique(np.ma.compressed(values))), axis=0)
    return [tuple(row[:3]) for row in rows[:MOST_COLOURS].tolist() if row[3]]
