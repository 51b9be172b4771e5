"""Chooses how a value is shown: as a figure, a table, rich text or its plain text."""

import sys
from collections.abc import Mapping
from typing import Any

lazy from IPython.lib.pretty import pretty

from lessonpress.cache.blobs import BlobStore
from lessonpress.model.results import CellOutput
from lessonpress.runtime.dataframes import frame_of
from lessonpress.runtime.figures.storing import is_blank, store_figure
from lessonpress.runtime.portable.figures import figure_of
from lessonpress.runtime.reporter import Reporter
lazy from lessonpress.runtime.figures.pictures import store_picture
lazy from lessonpress.syntax.safe_html import NEEDS_MORE, safe_html

# In order of preference.
RICH = {
    "image/svg+xml": "_repr_svg_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
    "image/gif": "",
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "text/latex": "_repr_latex_",
}
# Their HTML is only a style sheet and a notice about trusting the notebook.
BETTER_AS_TEXT = ("sklearn", "xarray")
INTERACTIVE = ("plotly", "altair", "bokeh", "ipywidgets", "folium")


def output_for(
    value: Any, blobs: BlobStore, reporter: Reporter, asked: bool, raw: bool = False
) -> CellOutput | None:
    """`asked` is true for `display(value)`, and false for a cell's last expression."""
    if raw:
        return _rich(value, {}, blobs, reporter) or CellOutput("text", value.get("text/plain", ""))
    if "matplotlib.figure" in sys.modules:
        figure = figure_of(value)
        if figure is not None and (asked or figure is value):
            # With its limits set, an empty grid is for the reader to sketch on.
            if is_blank(figure) and all(ax.get_autoscalex_on() for ax in figure.axes):
                return None
            return CellOutput("figure", figure=store_figure(figure, blobs))
        if not asked and _is_plot_handle(value):
            return None
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.DataFrame) and value.size:
        return CellOutput("frame", frame=frame_of(value))
    makers = {kind.__module__.partition(".")[0] for kind in type(value).__mro__}
    if not makers.isdisjoint(INTERACTIVE):
        reporter.warn("an interactive output cannot go on a page, and is left out")
        return None
    if makers.isdisjoint(BETTER_AS_TEXT) and not isinstance(value, type):
        bundle, sizes = _bundle(value)
        if bundle:
            return _rich(bundle, sizes, blobs, reporter)
    return CellOutput("text", _text(value))


def _is_plot_handle(value: Any, depth: int = 0) -> bool:
    """What plotting calls return, such as `[<Line2D>]` or a histogram's bins and bars."""
    maker = type(value).__module__
    if maker.startswith("matplotlib"):
        return not hasattr(value, "_repr_png_")
    if figure_of(value) is not None or hasattr(value, "figure_"):
        return True
    if isinstance(value, dict):
        value = list(value.values())
    elif maker == "numpy" and getattr(value, "dtype", None) == "O":
        value = value.ravel()[:1].tolist()
    if depth < 2 and isinstance(value, list | tuple):
        return any(_is_plot_handle(item, depth + 1) for item in value[:8])
    return False


def _bundle(value: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The value's representations and their metadata, both by media type."""
    bundle: dict[str, Any] = {}
    about: dict[str, Any] = {}
    if hasattr(type(value), "_repr_mimebundle_"):
        offered = value._repr_mimebundle_(include=None, exclude=None) or {}
        offered, about = offered if isinstance(offered, tuple) else (offered, {})
        bundle = {kind: data for kind, data in offered.items() if kind in RICH}
    for kind, method in RICH.items():
        if not bundle and hasattr(type(value), method) and (data := getattr(value, method)()):
            bundle[kind], about[kind] = data if isinstance(data, tuple) else (data, {})
    return bundle, about or {}


def _rich(
    bundle: Mapping[str, Any], about: Mapping[str, Any], blobs: BlobStore, reporter: Reporter
) -> CellOutput | None:
    kind = next((kind for kind in RICH if bundle.get(kind)), "")
    if kind.startswith("image/"):
        return CellOutput(
            "figure", figure=store_picture(kind, bundle[kind], about.get(kind) or {}, blobs)
        )
    if kind == "text/html":
        if NEEDS_MORE.search(bundle[kind]):
            reporter.warn("scripts, frames and outside media in this output are left out")
        return CellOutput("html", safe_html(bundle[kind]))
    if kind:
        return CellOutput("markdown" if kind == "text/markdown" else "latex", bundle[kind])
    return None


def _text(value: object) -> str:
    text = repr(value)
    is_container = isinstance(value, list | tuple | dict | set | frozenset)
    if callable(value) or (is_container and (len(text) > 79 or "{" in text)):
        # IPython wraps and sorts these; it is slow to import, so the rest go without it.
        return str(pretty(value))  # type: ignore[no-untyped-call]
    return text
