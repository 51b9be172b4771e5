"""Chooses each mark's colours for dark paper, from what it is and what lies under it."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase

from lessonpress.runtime.figures import colours
from lessonpress.runtime.figures.colours import RGB, RGBA, Backdrop, Colours, code, contrast
from lessonpress.runtime.figures.raster import Rasters
from lessonpress.runtime.figures.svg import number
from lessonpress.runtime.figures.visibility import any_confused, is_lost, is_lost_against

Backdrops = list[Backdrop]
Dashes = tuple[float, Any]  # an offset, and lengths or None

NOTHING: RGBA = (0.0, 0.0, 0.0, 0.0)
MID_GREY = 0.45, 0.45, 0.47
TINTED = 0.1  # spread of red, green and blue
PROBES = 5
MOST_COLOURS = 600  # more than a colour map holds; past it, colours are data and stay unchanged
CAPS = {"round": "round", "projecting": "square"}


class Recolourer:
    def __init__(self, fills: Rasters, data: set[str], panels: set[str], stays_light: bool) -> None:
        self.fills = fills
        self.data = data  # fills from a colour map, which must go on matching its bar
        self.panels = panels  # pale axes backgrounds, which darken with the page
        self.stays_light = stays_light  # the figure keeps its light version in both themes
        self.kept: set[str] = set()  # colours left unchanged on a mark, but changed in a legend
        self._hues: set[tuple[RGB, RGB]] = set()  # of the marks so far, in both themes

    def beneath(self, points: np.ndarray) -> Backdrops:
        """The fills under a mark; nothing if any part of it is on bare paper."""
        if not self.fills.pixels:
            return []
        some = points[:: max(len(points) // PROBES, 1)].tolist()
        found = [self.fills.beneath(x, y) for x, y in some]
        return [] if colours.BARE_PAPER in found else found

    def dark(self, colour: RGBA, backdrops: Backdrops, filled: bool = False) -> RGBA:
        solid = colour[:3]
        if self.stays_light or not colour[3] or (filled and code(solid) in self.data):
            return colour
        if filled and code(solid) in self.panels:
            return *colours.inverted(solid), colour[3]
        return *colours.on_backdrops(solid, backdrops), colour[3]

    def dark_pair(self, face: RGBA, edge: RGBA, backdrops: Backdrops, marker: bool) -> Colours:
        dark_face = self.dark(face, backdrops, filled=True)
        # A marker's rim changes even when its face may not, so that a dark one can still be seen.
        if edge[:3] == face[:3] and face[3] and not marker:
            return dark_face, (*dark_face[:3], edge[3])
        dark_edge = self.dark(edge, backdrops)
        if face[3] and dark_face == face and dark_edge != edge:
            inside = colours.mix(colours.DARK_PAPER, face[:3], face[3])
            if contrast(dark_edge[:3], inside) < 1.5 and contrast(edge[:3], inside) > 7:
                # Between a pale face and dark paper, only a mid grey shows against both.
                return dark_face, (*MID_GREY, edge[3])
        return dark_face, dark_edge

    def dark_hatch(self, hatch: RGBA, faces: tuple[RGBA, RGBA], backdrops: Backdrops) -> RGBA:
        """Hatching lies on its shape's face, which is given for each theme."""
        if not hatch[3]:
            return hatch
        (light, dark), opacity = faces, faces[0][3]
        grounds = [
            (colours.mix(under[0], light[:3], opacity), colours.mix(under[1], dark[:3], opacity))
            for under in backdrops or [colours.BARE_PAPER]
        ]
        chosen = self.dark(hatch, grounds if opacity else backdrops)
        if opacity and any(is_lost_against(ground, hatch, chosen) for ground in grounds):
            self.stays_light = True
        return chosen

    def dark_text(self, colour: RGBA, middle: list[float]) -> RGBA:
        if self.stays_light:
            return colour
        return *colours.readable(colour[:3], self.beneath(np.array([middle]))), colour[3]

    def check_text(self, light: RGBA, dark: RGBA, points: np.ndarray) -> None:
        pairs = (light, NOTHING), (dark, NOTHING)
        self.stays_light = self.stays_light or is_lost(*pairs, points, self.fills, area=False)

    def check(self, light: Colours, dark: Colours, points: np.ndarray, area: bool = False) -> None:
        """Keep the figure on light paper if the dark theme would lose this mark."""
        main = 0 if light[0][3] else 1
        solid = light[main][:3]
        if dark[main] == light[main] and colours.on_dark_paper(solid) != solid:
            self.kept.add(code(solid))
        if max(solid) - min(solid) > TINTED and len(self._hues) < MOST_COLOURS:
            self._hues.add((solid, dark[main][:3]))
        self.stays_light = self.stays_light or is_lost(light, dark, points, self.fills, area)

    def confuses_colours(self) -> bool:
        """Whether two colours merge in the dark theme, as blue and navy do once lightened."""
        return any_confused(self._hues)


def face_and_edge(gc: GraphicsContextBase, face: Any) -> Colours:
    edge: Any = tuple(map(float, gc.get_rgb())) if gc.get_linewidth() else NOTHING
    if face is None:
        return NOTHING, edge
    alpha = gc.get_alpha() if gc.get_forced_alpha() or len(face) < 4 else face[3]
    return (float(face[0]), float(face[1]), float(face[2]), float(alpha)), edge


@lru_cache(maxsize=1024)
def attribute(name: str, colour: RGBA) -> str:
    opacity = f' {name}-opacity="{colour[3]:.3g}"' if colour[3] < 1 else ""
    return f'{name}="{code(colour[:3])}"{opacity}' if colour[3] else f'{name}="none"'


def attributes(paint: Colours, width: float, dashes: Dashes, gc: GraphicsContextBase) -> str:
    face, edge = paint
    if face[:3] == (1, 1, 1):  # white stands for the paper
        face = *colours.LIGHT_PAPER, face[3]
    parts = [attribute("fill", face)]
    if edge[3] and width:
        parts += [attribute("stroke", edge), f'stroke-width="{number(width)}"']
        if dashes[1] is not None:
            parts.append(f'stroke-dasharray="{" ".join(map(number, dashes[1]))}"')
            if dashes[0]:
                parts.append(f'stroke-dashoffset="{number(dashes[0])}"')
        if gc.get_capstyle() in CAPS:
            parts.append(f'stroke-linecap="{CAPS[gc.get_capstyle()]}"')
        if gc.get_joinstyle() != "round":
            parts.append(f'stroke-linejoin="{gc.get_joinstyle()}"')
    return " ".join(parts)
