"""Draws a matplotlib figure once, and gives an SVG for each theme."""

import unicodedata
import warnings
from typing import Any

from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text

from lessonpress.script.figures import lettering
from lessonpress.script.figures.crowds import Crowds
from lessonpress.script.figures.fitting import (
    data_colours,
    for_the_page,
    has_own_paper,
    needs_light_paper,
    panel_colours,
)
from lessonpress.script.figures.paint import Painter, face_and_edge
from lessonpress.script.figures.pixels import Sheets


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
    with for_the_page(figure), warnings.catch_warnings():
        # The reader's fonts draw the text, so it does not matter what DejaVu lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        width, height = (figure.get_size_inches() * 72).tolist()
        longest = max(width, height)
        # With a margin, as a legend or a boxed note may hang outside the figure.
        fills = Sheets(width, height, min(0.75, 500 / longest), margin=longest / 4)
        own_paper = has_own_paper(figure)
        backed = not own_paper and needs_light_paper(figure)
        painter = Painter(fills, data_colours(figure), panel_colours(figure), own_paper or backed)
        renderer = Renderer(width, height, painter)
        figure.draw(renderer)
    return renderer.settle().finish(backed)
