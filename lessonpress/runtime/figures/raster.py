"""Raster layers: for images, for dense marks, and for a small copy of every fill."""

import io
from base64 import b64encode
from collections.abc import Callable
from functools import lru_cache
from math import ceil, floor
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Affine2D, TransformedPath
from PIL import Image

from lessonpress.runtime.figures.boxes import Box, check_size, is_empty, padded, union
from lessonpress.runtime.figures.colours import BARE_PAPER, DARK_PAPER, LIGHT_PAPER, Backdrop, mix
from lessonpress.runtime.figures.svg import clip_path, placed

# Repeats a drawing call: on this renderer, with this context, scaled so, for dark paper or not.
Replay = Callable[[Any, GraphicsContextBase, Affine2D, bool], None]

LOSSLESS_BYTES = 60_000
MOST_BYTES = 110_000
MOST_PIXELS = 16_000_000
SPARE = 24  # points of margin, so that a raster need not grow for every mark
# Few opacities compress well. These lie close together where they are faint: the encoder's own
# choice would round a lone faint point to nothing.
OPACITIES = np.array([0, 6, 16, 36, 70, 120, 185, 255])
ROUNDED = OPACITIES[np.abs(np.arange(256)[:, None] - OPACITIES).argmin(axis=1)].tolist()


class Rasters:
    """A transparent raster for each theme, which grows to hold all that is drawn on it."""

    def __init__(self, flip: Affine2D, scale: float) -> None:
        self.scale = scale  # pixels to a point
        self.pixels: list[np.ndarray] = []
        self._flip = flip
        self._box: Box = 0, 0, 0, 0
        self._renderers: list[Any] = []
        self._zoom = Affine2D()

    def draw(self, gc: GraphicsContextBase, replay: Replay, area: Box) -> None:
        if is_empty(area):
            return
        if not self.pixels:
            self._grow(padded(area, SPARE))
        elif union(area, self._box) != self._box:
            self._grow(union(padded(area, SPARE), self._box))
        rectangle, (path, transform) = gc.get_clip_rectangle(), clip_path(gc)
        scaled = GraphicsContextBase()
        scaled.copy_properties(gc)
        if rectangle is not None:
            scaled.set_clip_rectangle(rectangle.transformed(self._zoom))
        if path is not None and transform is not None:
            scaled.set_clip_path(TransformedPath(path, transform + self._zoom))
        for dark, renderer in enumerate(self._renderers):
            replay(renderer, scaled, self._zoom, bool(dark))

    def _grow(self, box: Box) -> None:
        check_size(box)
        before, (old_left, old_top, *_), old_scale = self.pixels, self._box, self.scale
        while (box[2] - box[0]) * (box[3] - box[1]) * self.scale**2 > MOST_PIXELS:
            self.scale /= 2
        scale = self.scale
        left, top = floor(box[0] * scale), floor(box[1] * scale)
        right, bottom = ceil(box[2] * scale) + 1, ceil(box[3] * scale) + 1
        self._box = left / scale, top / scale, right / scale, bottom / scale
        self._zoom = Affine2D(self._flip.get_matrix()).scale(scale, -scale).translate(-left, bottom)
        self._renderers = [RendererAgg(right - left, bottom - top, 72 * scale) for _ in range(2)]  # type: ignore[no-untyped-call]
        self.pixels = [np.asarray(renderer.buffer_rgba()) for renderer in self._renderers]
        for old, new in zip(before, self.pixels, strict=False):
            kept = np.asarray(Image.fromarray(old).reduce(round(old_scale / scale)))
            row, column = round(old_top * scale) - top, round(old_left * scale) - left
            new[row : row + kept.shape[0], column : column + kept.shape[1]] = kept

    def beneath(self, x: float, y: float) -> Backdrop:
        left, top, right, bottom = self._box
        if not (left <= x < right - 0.01 and top <= y < bottom - 0.01):
            return BARE_PAPER
        place = int((y - top) * self.scale), int((x - left) * self.scale)
        return _over_paper(self.pixels[0][place].tobytes(), self.pixels[1][place].tobytes())

    def cropped(self) -> tuple[Image.Image, Image.Image, Box] | None:
        """Both rasters cropped to their content, and the box that they cover."""
        pictures = [Image.fromarray(pixels) for pixels in self.pixels]
        if not pictures or not (crop := pictures[0].getbbox()):
            return None
        left, top, right, bottom = (edge / self.scale for edge in crop)
        x, y = self._box[:2]
        box = x + left, y + top, x + right, y + bottom
        return pictures[0].crop(crop), pictures[1].crop(crop), box


def unshifted(zoom: Affine2D) -> Affine2D:
    """The zoom without its translation, for offsets from a point that is already zoomed."""
    return Affine2D().scale(zoom.get_matrix()[0, 0])


@lru_cache(maxsize=4096)
def _over_paper(light: bytes, dark: bytes) -> Backdrop:
    if not light[3]:
        return BARE_PAPER
    first, second = (
        mix(paper, (pixel[0] / 255, pixel[1] / 255, pixel[2] / 255), pixel[3] / 255)
        for paper, pixel in ((LIGHT_PAPER, light), (DARK_PAPER, dark))
    )
    return first, second


def image(picture: Image.Image, box: Box) -> str:
    kind, data = "png", _saved(picture, "png")
    if len(data) > LOSSLESS_BYTES:
        kind, data = "webp", _lossy(picture)
    if len(data) > MOST_BYTES:
        shrink = (MOST_BYTES / len(data)) ** 0.5
        size = ceil(picture.width * shrink), ceil(picture.height * shrink)
        data = _lossy(picture.resize(size))
    address = f"data:image/{kind};base64,{b64encode(data).decode()}"
    return f'<image {placed(box)} preserveAspectRatio="none" href="{address}"/>'


def _lossy(picture: Image.Image) -> bytes:
    opacity = picture.getchannel("A")
    if opacity.getcolors(len(OPACITIES)) is None:
        picture = picture.copy()
        picture.putalpha(opacity.point(ROUNDED))
    return _saved(picture, "webp", quality=78, method=2)


def _saved(picture: Image.Image, kind: str, **options: int) -> bytes:
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()
