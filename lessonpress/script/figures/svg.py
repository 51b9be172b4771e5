"""Writes two SVG documents side by side, one for each theme, cropped to what was drawn.

They hold no CSS, so that a strict Content-Security-Policy takes nothing from them.
"""

from collections.abc import Callable
from math import ceil, inf

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

from lessonpress.cache.blobs import digest
from lessonpress.script.figures.colours import PAPER

Box = tuple[float, float, float, float]  # left, top, right and bottom, in points

PIXELS_PER_POINT = 96 / 72
MARGIN = 3
FONTS = "system-ui,-apple-system,'Segoe UI',Roboto,'Helvetica Neue',Arial,sans-serif"
COMMANDS = {1: "M", 2: "L", 3: "Q", 4: "C"}
ID = "\0"  # stands for the document's own prefix until that is known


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


def box_of(points: np.ndarray, pad: float = 0) -> Box:
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return left - pad, top - pad, right + pad, bottom + pad


def _combined(a: Box, b: Box, near: Callable[..., float], far: Callable[..., float]) -> Box:
    return near(a[0], b[0]), near(a[1], b[1]), far(a[2], b[2]), far(a[3], b[3])


class Drawing:
    def __init__(self, height: float) -> None:
        self.height = height
        self.flip = Affine2D().scale(1, -1).translate(0, height)
        self.size = 0
        self._themes: tuple[list[str], list[str]] = [], []
        self._definitions: dict[str, str] = {}
        self._clip = ""
        self._box: Box = inf, inf, -inf, -inf

    def add(self, light: str, dark: str, box: Box, gc: GraphicsContextBase | None) -> None:
        clip, limit = self._clipping(gc) if gc else ("", None)
        if limit:
            box = _combined(box, limit, max, min)
            if box[0] > box[2] or box[1] > box[3]:
                return
        self._box = _combined(box, self._box, min, max)
        change = ""
        if clip != self._clip:
            change = "</g>" * bool(self._clip) + f'<g clip-path="url(#{clip})">' * bool(clip)
            self._clip = clip
        self._themes[0].append(change + light)
        self._themes[1].append(change + dark)
        self.size += len(light)

    def define(self, element: str) -> str:
        """The id of a reusable element, whose text has `{}` in the place of that id."""
        return self._definitions.setdefault(element, f"{ID}{len(self._definitions)}")

    def _clipping(self, gc: GraphicsContextBase) -> tuple[str, Box | None]:
        path, transform = clip_path(gc)
        rectangle = gc.get_clip_rectangle()
        if path is not None and transform is not None:
            cleaned = path.cleaned(transform + self.flip, remove_nans=True, curves=True)
            shape, box = f'<path d="{outline(cleaned)}"/>', box_of(drawn_points(cleaned))
        elif rectangle is not None:
            left, bottom, right, top = map(float, rectangle.extents)
            box = left, self.height - top, right, self.height - bottom
            shape = f"<rect {placed(box)}/>"
        else:
            return "", None
        return self.define(f'<clipPath id="{{}}">{shape}</clipPath>'), box

    def finish(self, backed: bool) -> tuple[bytes, bytes, int, int]:
        """Both documents, and their size in CSS pixels. A `backed` dark one lies on light paper."""
        left, top, right, bottom = self._box if self._box[0] < inf else (0, 0, 0, 0)
        width = ceil((right - left + 2 * MARGIN) * PIXELS_PER_POINT)
        height = ceil((bottom - top + 2 * MARGIN) * PIXELS_PER_POINT)
        view = left - MARGIN, top - MARGIN, width / PIXELS_PER_POINT, height / PIXELS_PER_POINT
        if backed:
            whole = *view[:2], view[0] + view[2], view[1] + view[3]
            self._themes[1].insert(0, f'<rect {placed(whole)} rx="3" fill="{PAPER[0]}"/>')
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="{" ".join(map(number, view))}" font-family="{FONTS}" '
            'stroke-linejoin="round" xml:space="preserve">'
        )
        definitions = "".join(element.format(name) for element, name in self._definitions.items())
        closing = "</g>" * bool(self._clip) + "</svg>\n"
        light, dark = (
            _with_ids("\n".join([opening, f"<defs>{definitions}</defs>", *parts, closing]).encode())
            for parts in self._themes
        )
        return light, dark, width, height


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
