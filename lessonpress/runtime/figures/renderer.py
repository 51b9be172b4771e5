"""Draws a matplotlib figure once, and gives an SVG for each theme."""

import logging
import re
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from math import atan2, degrees, dist
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Transform

from lessonpress.runtime.figures import colour_roles
from lessonpress.runtime.figures.colours import code
from lessonpress.runtime.figures.fitting import for_the_page
from lessonpress.runtime.figures.images import ImageRenderer
from lessonpress.runtime.figures.matplotlib_private import set_text_paths
from lessonpress.runtime.figures.raster import Rasters
from lessonpress.runtime.figures.recolouring import Recolourer, attribute, attributes, face_and_edge
from lessonpress.runtime.figures.svg import Drawing
from lessonpress.runtime.figures.text import Line, write_lines
from lessonpress.runtime.figures.text_paths import TextPaths

PRIVATE_USE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")  # an icon font's letters


class Renderer(ImageRenderer):
    def __init__(
        self, size: list[float], dpi: float, drawing: Drawing, recolour: Recolourer
    ) -> None:
        super().__init__(size, dpi, drawing, recolour)
        self._lines: list[Line] = []
        self._measures: dict[tuple[str, int, object], tuple[float, float, float]] = {}
        self._text_paths = TextPaths(self._ems)
        set_text_paths(self, self._text_paths)

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        key = s, hash(prop), ismath
        if key not in self._measures:
            self._measures[key] = self._measure(s, prop, ismath)
        return self._measures[key]

    def _measure(self, s: str, prop: FontProperties, ismath: Any) -> tuple[float, float, float]:
        if ismath and (pieces := self._text_paths.pieces(s, prop, ismath)):
            sizes = [self.get_text_width_height_descent(text, prop, kind) for text, kind in pieces]
            widths, heights, descents = np.array(sizes).T
            return widths.sum(), (heights - descents).max() + descents.max(), descents.max()
        if ismath == "TeX":  # which alone is measured in points
            in_points = super().get_text_width_height_descent(s, prop, ismath)
            return tuple(map(self.points_to_pixels, in_points))
        if not ismath and not s.isascii():
            s = "".join(map(_as_wide_as, s))
        return super().get_text_width_height_descent(s, prop, ismath)

    def _ems(self, s: str, prop: FontProperties, ismath: bool) -> float:
        width = self.get_text_width_height_descent(s, prop, ismath)[0]
        return width * 72 / self.dpi / prop.get_size_in_points()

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
        if ismath or self._filtered or prop.get_file() or PRIVATE_USE.search(s):
            # As outlines, since the reader lacks the font; that clears the line width.
            outlined = self.new_gc()
            outlined.copy_properties(gc)
            super().draw_text(outlined, x, y, s, prop, angle, ismath, mtext)
        elif s.strip():
            width = self._ems(s, prop, False) * prop.get_size_in_points()
            x, y = x * 72 / self.dpi, (self.height - y) * 72 / self.dpi
            line = Line(s, x, y, width, angle, prop, gc, mtext)
            light = face_and_edge(gc, gc.get_rgb())[0]
            dark = self.recolour.dark_text(light, line.point(0.5, 0.3))
            self.recolour.check_text(light, dark, line.probes())
            line.paints = attribute("fill", light), attribute("fill", dark)
            self._lines.append(line)

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        super().draw_path(gc, path, transform, rgbFace)
        for words in self._text_paths.left_out_of(path):
            ends = transform.transform([(words.start, 0), (words.start + words.width, 0)])
            start, end = self._placed(ends).tolist()
            angle = round(degrees(atan2(start[1] - end[1], end[0] - start[0])), 2)
            line = Line(
                words.text, start[0], start[1], dist(start, end), angle, words.font, gc, None
            )
            light = face_and_edge(gc, rgbFace)
            line.stroke = gc.get_linewidth()
            dark = self._dark(light, line.stroke, line.probes(), line.probes())
            line.paints = tuple(attributes(p, line.stroke, (0, None), gc) for p in (light, dark))
            write_lines([line], self.flush())

    def close_group(self, s: str) -> None:
        if self._lines:
            write_lines(self._lines, self.flush())
            self._lines = []


def _as_wide_as(letter: str) -> str:
    """DejaVu lacks Chinese, Japanese and Korean letters, which are an em wide, and most emoji."""
    if unicodedata.east_asian_width(letter) not in "WF":
        return letter
    return "—." if unicodedata.category(letter) == "So" else "—"


@contextmanager
def _any_letters() -> Iterator[None]:
    """The reader's fonts draw what DejaVu lacks, so matplotlib need not warn of it."""

    def matters(record: logging.LogRecord) -> bool:
        return "does not have a glyph" not in str(record.msg)

    log = logging.getLogger("matplotlib.mathtext")
    log.addFilter(matters)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
            yield
    finally:
        log.removeFilter(matters)


def draw(figure: Figure) -> tuple[bytes, bytes, int, int]:
    """The light SVG, the dark one, and their width and height in CSS pixels."""
    paper = colour_roles.paper(figure)
    stays_light = colour_roles.needs_light_paper(figure)
    with for_the_page(figure, bool(paper)), _any_letters():
        size = (figure.get_size_inches() * 72).tolist()
        drawing = Drawing(size[1], figure.dpi)
        fills = Rasters(drawing.flip, min(0.75, 500 / max(size)))
        recolour = Recolourer(
            fills,
            colour_roles.data_colours(figure),
            colour_roles.panel_colours(figure),
            stays_light,
        )
        renderer = Renderer(size, figure.dpi, drawing, recolour)
        figure.draw(renderer)
    contradicted = recolour.kept and recolour.kept & {
        *map(code, colour_roles.legend_colours(figure))
    }
    stays_light = recolour.stays_light or bool(contradicted) or recolour.confuses_colours()
    return renderer.flush().finish(paper, stays_light)
