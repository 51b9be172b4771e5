"""What is drawn in pixels: images, crowds of marks, and a small copy of every fill."""

import io
from base64 import b64encode
from collections.abc import Callable
from math import ceil
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Affine2D, TransformedPath
from PIL import Image

from lessonpress.script.figures.colours import DARK_PAPER, LIGHT_PAPER, RGB, mix
from lessonpress.script.figures.svg import Box, clip_path, placed

# Repeats a drawing call: on this renderer, with this context, scaled so, for dark paper or not.
Replay = Callable[[Any, GraphicsContextBase, Affine2D, bool], None]

LOSSLESS_BYTES = 60_000
MOST_BYTES = 110_000
LOSSY = {"quality": 78, "alpha_quality": 30, "method": 2}


class Sheets:
    """A transparent sheet of pixels for each theme."""

    def __init__(self, width: float, height: float, scale: float, margin: float = 0) -> None:
        self.height, self.scale, self.margin = height, scale, margin
        self._size = ceil((width + 2 * margin) * scale), ceil((height + 2 * margin) * scale)
        self._renderers: list[Any] = []  # made on first use: many figures fill nothing
        self._pixels: list[np.ndarray] = []
        self._zoom = Affine2D().translate(margin, margin).scale(scale)

    def draw(self, gc: GraphicsContextBase, replay: Replay) -> None:
        if not self._renderers:
            self._renderers = [RendererAgg(*self._size, 72 * self.scale) for _ in range(2)]  # type: ignore[no-untyped-call]
            self._pixels = [np.asarray(renderer.buffer_rgba()) for renderer in self._renderers]
        rectangle, (path, transform) = gc.get_clip_rectangle(), clip_path(gc)
        for dark, renderer in enumerate(self._renderers):
            scaled = GraphicsContextBase()
            scaled.copy_properties(gc)
            if rectangle is not None:
                scaled.set_clip_rectangle(rectangle.transformed(self._zoom))
            if path is not None and transform is not None:
                scaled.set_clip_path(TransformedPath(path, transform + self._zoom))
            replay(renderer, scaled, self._zoom, bool(dark))

    def beneath(self, points: list[list[float]]) -> list[tuple[RGB, RGB]]:
        """The colour in both themes at each point; nothing if any of them is on bare paper."""
        if not self._pixels:
            return []
        rows, columns, _ = self._pixels[0].shape
        found = []
        for x, y in points:
            row = rows - (self.height - y + self.margin) * self.scale
            column = (x + self.margin) * self.scale
            if not (0 <= row < rows and 0 <= column < columns):
                return []
            light, dark = (sheet[int(row), int(column)].tolist() for sheet in self._pixels)
            if not light[3]:
                return []
            found.append((_over(LIGHT_PAPER, light), _over(DARK_PAPER, dark)))
        return found

    def images(self) -> tuple[str, str, Box] | None:
        """Both sheets as SVG elements, cropped to what is on them."""
        light, dark = (Image.fromarray(pixels) for pixels in self._pixels)
        crop = light.getbbox()
        if crop is None:
            return None
        left, top, right, bottom = (edge / self.scale - self.margin for edge in crop)
        shift = self.height + 2 * self.margin - light.height / self.scale
        box = left, top + shift, right, bottom + shift
        element = image(light.crop(crop), box)
        same = np.array_equal(self._pixels[0], self._pixels[1])
        return element, element if same else image(dark.crop(crop), box), box


def unshifted(zoom: Affine2D) -> Affine2D:
    """The zoom for what is measured from a point that is itself zoomed."""
    return Affine2D().scale(zoom.get_matrix()[0, 0])


def _over(paper: RGB, pixel: list[int]) -> RGB:
    return mix(paper, (pixel[0] / 255, pixel[1] / 255, pixel[2] / 255), pixel[3] / 255)


def image(picture: Image.Image, box: Box) -> str:
    kind, data = "png", _saved(picture, "png")
    if len(data) > LOSSLESS_BYTES:
        kind, data = "webp", _saved(picture, "webp", **LOSSY)
    if len(data) > MOST_BYTES:
        shrink = (MOST_BYTES / len(data)) ** 0.5
        size = ceil(picture.width * shrink), ceil(picture.height * shrink)
        data = _saved(picture.resize(size), "webp", **LOSSY)
    address = f"data:image/{kind};base64,{b64encode(data).decode()}"
    return f'<image {placed(box)} preserveAspectRatio="none" href="{address}"/>'


def _saved(picture: Image.Image, kind: str, **options: int) -> bytes:
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()
