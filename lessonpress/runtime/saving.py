"""`save_fig`: names a figure, so that the lesson can show it."""

import re
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace
lazy import matplotlib.pyplot as plt
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from lessonpress.model.problems import Mistake
from lessonpress.runtime import session
from lessonpress.runtime.figures.storing import is_blank, store_figure
from lessonpress.runtime.figures.style import SIZE, STYLE
from lessonpress.runtime.portable.figures import figure_given, figure_of
from lessonpress.runtime.watch.callers import is_being_reimported

NAME = re.compile(r"\w[\w-]{0,79}")
_MOST_STEPS = 7
OURS = "save_fig"


def save_fig(
    name: str,
    plot: Callable[[Axes], object] | Figure | Any,
    figsize: tuple[float, float] | None = None,
) -> None:
    """Make a figure for `::: figure name`: `plot(ax)` draws it, or `plot` is a finished Figure."""
    if is_being_reimported():
        return
    _check_name(name)
    build = session.current("save_fig")
    if build is None:
        with plt.rc_context(STYLE):
            _figure_from(plot, figsize)
            plt.show()
        return
    with build.outputs.holding_figures():
        figure = _figure_from(plot, figsize)
    saved = store_figure(figure, build.blobs)
    if figure.get_label() == OURS and _narrowed(figure, saved.width):
        saved = store_figure(figure, build.blobs)
    saved = replace(saved, place=build.reporter.here().place)
    plt.close(figure)
    for other, earlier in build.figures.items():
        # Names that differ only in case are one file on Windows and macOS.
        if other.casefold() == name.casefold() and (other, earlier.light) != (name, saved.light):
            message = f'another figure is already saved as "{other}", at {earlier.place}'
            raise Mistake(message, "give each figure its own name")
    build.figures.setdefault(name, saved)
    build.made(f"figure {name}")


def _check_name(name: object) -> None:
    if not isinstance(name, str):
        raise Mistake(
            "save_fig() takes a name first, then the plot", 'write save_fig("name", plot)'
        )
    if not NAME.fullmatch(name):
        usable = re.sub(r"\W+", "-", re.sub(r"\.(png|svg|pdf|jpg)$", "", name)).strip("-")[:80]
        hint = f'use letters, digits, "-" and "_", with no file ending: "{usable or "plot"}"'
        raise Mistake(f'"{name}" cannot name a figure', hint)


def _figure_from(plot: Any, size: tuple[float, float] | None) -> Figure:
    figure: Figure | None = figure_given(plot)
    if figure is None and not callable(plot):
        raise Mistake(
            f"save_fig() needs a function or a Figure, not {type(plot).__name__}",
            'pass the function itself, without calling it: save_fig("name", plot)',
        )
    if figure is None:
        before = plt.get_fignums()
        ours = plt.figure(figsize=size or SIZE)
        ours.set_label(OURS)
        # Labels hang outside these margins; the picture is cropped to them after drawing.
        ours.subplots_adjust(left=0.09, right=0.985, bottom=0.13, top=0.97)
        ax = ours.add_subplot()
        for axis in (ax.xaxis, ax.yaxis):
            # Fewer than matplotlib's nine: less clutter, and ticks take most of the drawing time.
            locator: Any = axis.get_major_locator()
            locator.set_params(nbins=max(min(axis.get_tick_space(), _MOST_STEPS), 1))
        returned = figure_of(plot(ax))
        if not is_blank(ours):
            return ours
        # Some plots, such as seaborn's pairplot, insist on a figure of their own.
        plt.close(ours)
        made = [number for number in plt.get_fignums() if number not in before]
        figure = plt.figure(made[-1]) if made else returned
    if figure is None or is_blank(figure):
        raise Mistake(
            "this figure is empty",
            "draw on the axes that the function is given, as in df.plot(ax=ax); "
            "with plt.gcf(), save before plt.show()",
        )
    if size:
        figure.set_size_inches(size)
    return figure


def _narrowed(figure: Figure, drawn_width: int) -> bool:
    """Make room for long labels or an outside legend, which would otherwise shrink all the text."""
    width = figure.get_figwidth()
    excess = drawn_width / 96 - max(width, SIZE[0])
    if excess > 0.1 * width:
        figure.set_figwidth(max(width - excess / 0.9, 0.45 * width))
        return True
    return False
