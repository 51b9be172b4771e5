"""Sets a figure's words as SVG text, in the reader's own fonts.

Matplotlib lays text out in DejaVu Sans, which is wider than those fonts. So nothing is clipped, and
each line is pinned by the point that the layout aligned: its start, its middle or its end.
"""

import re
from html import escape
from math import cos, radians, sin

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.font_manager import FontProperties, weight_dict
from matplotlib.text import Text
from msgspec import Struct

from lessonpress.runtime.figures.boxes import box_of
from lessonpress.runtime.figures.svg import Drawing, number

ANCHORS = {0.0: "", 0.5: ' text-anchor="middle"', 1.0: ' text-anchor="end"'}
ALONG = {"left": 0, "bottom": 0, "center": 0.5, "center_baseline": 0.5, "right": 1, "top": 1}
FAMILIES = {
    "mono|courier|consolas|menlo|monaco": "ui-monospace,Menlo,Consolas,monospace",
    "serif|times|georgia": "Georgia,serif",
}
NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


class Line(Struct):
    text: str
    x: float  # where its baseline starts, in the document's coordinates
    y: float
    width: float
    angle: float
    font: FontProperties
    gc: GraphicsContextBase
    artist: Text | None  # None for one line of several
    paints: tuple[str, ...] = ()  # its colours in each theme, as attributes
    stroke: float = 0

    def point(self, along: float, up: float = 0) -> list[float]:
        across, rise = cos(radians(self.angle)), sin(radians(self.angle))
        run, up = along * self.width, up * self.font.get_size_in_points()
        return [self.x + run * across - up * rise, self.y - run * rise - up * across]

    def probes(self) -> np.ndarray:
        return np.array([self.point(along, 0.3) for along in (0.15, 0.5, 0.85)])


def write_lines(lines: list[Line], drawing: Drawing) -> None:
    """Write the lines of one text."""
    along = _alignment(lines)
    for line in lines:
        x, y = map(number, line.point(along))
        turn = f' transform="rotate({number(-line.angle)} {x} {y})"' if line.angle else ""
        text = escape(NOT_XML.sub("", line.text), quote=False)
        # On each text, as Chromium does not inherit it.
        spaces = ' xml:space="preserve"' * ("  " in f" {text} ")
        rest = f'x="{x}" y="{y}"{ANCHORS[along]}{turn}{spaces} {_font(line.font)}>{text}</text>'
        corners = np.array([line.point(end, up) for end in (0, 1) for up in (-0.25, 0.95)])
        light, dark = (f"<text {paint} {rest}" for paint in line.paints)
        drawing.add(light, dark, box_of(corners, line.stroke / 2), line.gc)


def _alignment(lines: list[Line]) -> float:
    artist, angle = lines[0].artist, lines[0].angle % 360
    if artist is None:
        across = np.array([cos(radians(angle)), -sin(radians(angle))])
        spreads = {
            at: np.ptp([across @ line.point(at) for line in lines]) for at in (0.5, 0.0, 1.0)
        }
        return min(spreads, key=lambda at: round(spreads[at], 1))
    if angle in (90, 270) and artist.get_rotation_mode() != "anchor":
        along = ALONG.get(artist.get_verticalalignment(), 0.0)
        return along if angle == 90 else 1 - along
    return ALONG[artist.get_horizontalalignment()]


def _font(font: FontProperties) -> str:
    parts = [f'font-size="{number(font.get_size_in_points())}"']
    weight = font.get_weight()
    heaviness = int(weight_dict.get(str(weight), weight))
    if heaviness != 400:
        parts.append(f'font-weight="{600 if heaviness == 700 else heaviness}"')
    if font.get_style() != "normal":
        parts.append('font-style="italic"')
    family = font.get_family()[0].lower().replace("sans-serif", "")
    if fonts := next((fonts for kind, fonts in FAMILIES.items() if re.search(kind, family)), ""):
        parts.append(f'font-family="{fonts}"')
    return " ".join(parts)
