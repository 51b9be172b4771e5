"""Chooses each mark's colours for dark paper, from what it is and what lies under it."""

from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase

from lessonpress.script.figures import colours
from lessonpress.script.figures.colours import RGB, code
from lessonpress.script.figures.pixels import Sheets
from lessonpress.script.figures.svg import number

RGBA = tuple[float, float, float, float]
Backdrops = list[tuple[RGB, RGB]]
Dashes = tuple[float, Any]  # an offset, and lengths or None
Colours = tuple[RGBA, RGBA]  # face and edge

NOTHING: RGBA = (0.0, 0.0, 0.0, 0.0)
PROBES = 5
MOST_COLOURS = 600  # more than a colour map holds: each is a datum
CAPS = {"round": "round", "projecting": "square"}


class Painter:
    def __init__(self, fills: Sheets, data: set[str], panels: set[str], own_paper: bool) -> None:
        self.fills = fills
        self.data = data  # fills that a colour map gave: a reader compares them with its bar
        self.panels = panels  # pale backgrounds, which stand for the paper
        self.own_paper = own_paper  # the figure brings a background, and is the same in both themes

    def beneath(self, points: np.ndarray) -> Backdrops:
        return self.fills.beneath(points[:: max(len(points) // PROBES, 1)].tolist())

    def dark(self, colour: RGBA, backdrops: Backdrops, filled: bool = False) -> RGBA:
        solid = colour[:3]
        if self.own_paper or not colour[3] or (filled and code(solid) in self.data):
            return colour
        if filled and code(solid) in self.panels:
            return *colours.inverted(solid), colour[3]
        return *colours.on_backdrops(solid, backdrops), colour[3]

    def dark_pair(self, face: RGBA, edge: RGBA, backdrops: Backdrops, marker: bool) -> Colours:
        dark_face = self.dark(face, backdrops, filled=True)
        # A marker's rim changes even when its face may not, so that a dark one can still be seen.
        if edge[:3] == face[:3] and face[3] and not marker:
            return dark_face, (*dark_face[:3], edge[3])
        return dark_face, self.dark(edge, backdrops)

    def dark_rows(self, rows: np.ndarray, backdrops: Backdrops, filled: bool) -> np.ndarray:
        if not len(rows):
            return rows
        # Rows of four bytes are quick to compare as one number.
        packed = np.round(rows * 255).astype(np.uint8, order="C").view(np.uint32).ravel()
        _, firsts, places = np.unique(packed, return_index=True, return_inverse=True)
        if len(firsts) > MOST_COLOURS:
            return rows
        changed = [self.dark(tuple(row), backdrops, filled) for row in rows[firsts].tolist()]
        result: np.ndarray = np.array(changed)[places]
        return result

    def dark_text(self, colour: RGBA, middle: list[float]) -> RGBA:
        if self.own_paper:
            return colour
        return *colours.readable(colour[:3], self.fills.beneath([middle])), colour[3]


def face_and_edge(gc: GraphicsContextBase, face: Any) -> Colours:
    edge: Any = tuple(map(float, gc.get_rgb())) if gc.get_linewidth() else NOTHING
    if face is None:
        return NOTHING, edge
    alpha = gc.get_alpha() if gc.get_forced_alpha() or len(face) < 4 else face[3]
    return (float(face[0]), float(face[1]), float(face[2]), float(alpha)), edge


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
