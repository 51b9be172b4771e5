"""Writes two SVG documents side by side, one for each theme, cropped to what was drawn.

They hold no CSS, so that a strict Content-Security-Policy takes nothing from them.
"""

from functools import lru_cache
from math import ceil, inf

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

from lessonpress.cache.blobs import digest
from lessonpress.runtime.figures.boxes import (
    Box,
    box_of,
    check_size,
    is_empty,
    overlap,
    padded,
    union,
)
from lessonpress.runtime.figures.colours import PAPER

PIXELS_PER_POINT = 96 / 72
MARGIN = 3
PAPER_MARGIN = 8  # a background shows where the picture ends
NOWHERE: Box = inf, inf, -inf, -inf
FONTS = "system-ui,-apple-system,'Segoe UI',Roboto,'Helvetica Neue',Arial,sans-serif"
COMMANDS = {1: "M", 2: "L", 3: "Q", 4: "C"}
ID = "\0"  # stands for the document's own prefix until that is known


@lru_cache(maxsize=1024)
def number(value: float) -> str:
    return f"{round(value, 2) + 0.0:.7g}"


def outline(path: Path) -> str:
    """The `d` attribute of a path that is already cleaned and in the document's coordinates."""
    parts = []
    previous = 0
    points = (np.round(np.asarray(path.vertices), 2) + 0.0).tolist()
    for (x, y), kind in zip(points, np.asarray(path.codes).tolist(), strict=True):
        if kind in COMMANDS:
            parts.append(f"{' ' if kind == previous != 1 else COMMANDS[kind]}{x:g} {y:g}")
        elif kind:
            parts.append("Z")
        previous = kind
    return "".join(parts)


class Drawing:
    def __init__(self, height: float, dpi: float) -> None:
        self._scale, self._height = 72 / dpi, height
        # From matplotlib's pixels, which run upwards, to the document's points.
        self.flip = Affine2D().scale(self._scale, -self._scale).translate(0, height)
        self.size = 0
        self._themes: tuple[list[str], list[str]] = [], []
        self._definitions: dict[str, str] = {}
        self._clips: list[str] = []
        self._box = NOWHERE

    def add(self, light: str, dark: str, box: Box, gc: GraphicsContextBase | None) -> None:
        clipping = self._clipping(gc) if gc else []
        for _, limit in clipping:
            box = overlap(box, limit)
        if is_empty(box):
            return
        self._box = union(box, self._box)
        clips = [self.define(f'<clipPath id="{{}}">{shape}</clipPath>') for shape, _ in clipping]
        change = ""
        if clips != self._clips:
            opening = "".join(f'<g clip-path="url(#{clip})">' for clip in clips)
            change, self._clips = "</g>" * len(self._clips) + opening, clips
        self._themes[0].append(change + light)
        self._themes[1].append(change + dark)
        self.size += len(light)

    def define(self, element: str) -> str:
        """The id of a reusable element, whose text has `{}` in the place of that id."""
        return self._definitions.setdefault(element, f"{ID}{len(self._definitions)}")

    def limit(self, gc: GraphicsContextBase) -> Box | None:
        """The box that a mark is clipped to."""
        boxes = [box for _, box in self._clipping(gc)]
        return overlap(boxes[0], boxes[-1]) if boxes else None

    def _clipping(self, gc: GraphicsContextBase) -> list[tuple[str, Box]]:
        found = []
        if (rectangle := gc.get_clip_rectangle()) is not None:
            found.append(_rectangle(tuple(rectangle.extents), self._scale, self._height))
        path, transform = clip_path(gc)
        if path is not None and transform is not None and len(path):
            cleaned = path.cleaned(transform + self.flip, remove_nans=True, curves=True)
            found.append((f'<path d="{outline(cleaned)}"/>', box_of(drawn_points(cleaned))))
        return found

    def finish(self, paper: list[str], stays_light: bool) -> tuple[bytes, bytes, int, int]:
        """Both documents, and their size in CSS pixels.

        `paper` paints the background in each theme, if there is one. The dark document of a
        `stays_light` figure is the light one, on light paper.
        """
        drawn = (0, 0, 0, 0) if self._box == NOWHERE else self._box
        check_size(drawn)
        left, top, right, bottom = padded(drawn, PAPER_MARGIN if paper or stays_light else MARGIN)
        width = ceil((right - left) * PIXELS_PER_POINT)
        height = ceil((bottom - top) * PIXELS_PER_POINT)
        view = left, top, width / PIXELS_PER_POINT, height / PIXELS_PER_POINT
        whole = placed((left, top, left + view[2], top + view[3]))
        for parts, paint in zip(self._themes, paper, strict=False):
            parts.insert(0, f'<rect {whole} rx="3" {paint}/>')
        if stays_light:
            self._themes[1][:] = f'<rect {whole} rx="3" fill="{PAPER[0]}"/>', *self._themes[0]
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="{" ".join(map(number, view))}" font-family="{FONTS}" '
            'stroke-linejoin="round">'
        )
        definitions = "".join(element.format(name) for element, name in self._definitions.items())
        closing = "</g>" * len(self._clips) + "</svg>\n"
        light, dark = (
            _with_ids("\n".join([opening, f"<defs>{definitions}</defs>", *parts, closing]).encode())
            for parts in self._themes
        )
        return light, dark, width, height


@lru_cache(maxsize=64)
def _rectangle(extents: tuple[float, ...], scale: float, height: float) -> tuple[str, Box]:
    box = box_of(np.reshape(extents, (2, 2)) * (scale, -scale) + (0, height))
    return f"<rect {placed(box)}/>", box


def _with_ids(document: bytes) -> bytes:
    # Ids come from the content: stable, and distinct if figures are ever inlined in one page.
    return document.replace(ID.encode(), f"f{digest(document)[:5]}".encode())


def clip_path(gc: GraphicsContextBase) -> tuple[Path | None, Transform | None]:
    return gc.get_clip_path()  # type: ignore[return-value]  # matplotlib's stub has it wrong


def placed(box: Box) -> str:
    left, top, right, bottom = box
    size = f'width="{number(right - left)}" height="{number(bottom - top)}"'
    return f'x="{number(left)}" y="{number(top)}" {size}'


def drawn_points(cleaned: Path) -> np.ndarray:
    codes = np.asarray(cleaned.codes)
    points: np.ndarray = np.asarray(cleaned.vertices)[(codes > 0) & (codes < 5)]
    return points
