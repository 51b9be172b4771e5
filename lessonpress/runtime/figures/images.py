"""Draws what is always pixels: images, meshes, smooth shading and what passed through a filter."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform
from PIL import Image

from lessonpress.runtime.figures.boxes import Box, box_of
from lessonpress.runtime.figures.collections import CollectionRenderer
from lessonpress.runtime.figures.colours import AXIS, RGBA, rgb
from lessonpress.runtime.figures.raster import Replay, image, unshifted
from lessonpress.runtime.figures.recolouring import NOTHING
from lessonpress.runtime.figures.svg import outline
from lessonpress.runtime.figures.visibility import any_lost, faintest

SAMPLES = 100  # each way, when an image is searched for colours that dark paper would hide


class ImageRenderer(CollectionRenderer):
    def draw_quad_mesh(  # type: ignore[override]
        self,
        gc: GraphicsContextBase,
        master: Transform,
        columns: int,
        rows: int,
        corners: np.ndarray,
        offsets: np.ndarray,
        offset_transform: Transform,
        faces: np.ndarray,
        smooth: bool,
        edges: np.ndarray,
    ) -> None:
        # As shapes, the cells would show seams.
        points = master.transform(corners.reshape(-1, 2))
        if len(offsets):
            points = points + offset_transform.transform(offsets[:1])
        grid = points.reshape(rows + 1, columns + 1, 2)
        cells = faces.reshape(rows, columns, 4) if len(faces) == rows * columns else None
        if cells is not None:
            self._check_colours(faces, (grid[1:, 1:] + grid[:-1, :-1]).reshape(-1, 2) / 2)
        dark_edges = edges
        if len(edges) == 1 and not np.array_equal(faces, edges):
            dark_edges = np.array([self._dark_gap(tuple(edges[0].tolist()), faces)])

        def replay(agg: Any, gc: GraphicsContextBase, zoom: Affine2D, dark: bool) -> None:
            where = master + zoom, columns, rows, corners, offsets
            shift = offset_transform + unshifted(zoom)
            agg.draw_quad_mesh(gc, *where, shift, faces, smooth, dark_edges if dark else edges)

        self._fill(gc, replay, points)
        if cells is not None:
            self._rim(gc, _border(cells), self._placed(_border(grid)))

    def _dark_gap(self, edge: RGBA, faces: np.ndarray) -> RGBA:
        """The lines between a mesh's cells."""
        if not len(faces) or faces[:, 3].min() < 1:
            return self.recolour.dark(edge, [])
        if edge[:3] != (1, 1, 1):
            return edge
        # White lines take the background's colour, unless dark cells would then merge with them.
        return (*rgb(AXIS[1]), edge[3]) if any_lost(faces) else self.recolour.dark(edge, [])

    def _rim(self, gc: GraphicsContextBase, colours: np.ndarray, points: np.ndarray) -> None:
        """On dark paper, a line shows where a picture with a dark border ends."""
        if len(points) and colours[:, 3].min() == 1 and any_lost(colours):
            shape = outline(Path(points[:: len(points) // 2_000 + 1]).cleaned())
            rim = f'<path d="{shape}Z" fill="none" stroke="{AXIS[1]}" stroke-width="1.5"/>'
            self.flush().add("", rim, box_of(points), gc)

    def draw_gouraud_triangles(
        self, gc: GraphicsContextBase, triangles_array: Any, colors_array: Any, transform: Transform
    ) -> None:
        def replay(agg: Any, gc: GraphicsContextBase, zoom: Affine2D, dark: bool) -> None:
            agg.draw_gouraud_triangles(gc, triangles_array, colors_array, transform + zoom)

        points = transform.transform(np.reshape(triangles_array, (-1, 2)))
        self._check_colours(np.reshape(colors_array, (-1, 4)), points)
        self._fill(gc, replay, points)

    def _fill(self, gc: GraphicsContextBase, replay: Replay, points: np.ndarray) -> None:
        if len(points := self._placed(points)):
            area = self.area(gc, box_of(points, gc.get_linewidth()))
            self.recolour.fills.draw(gc, replay, area)
            self.rasterise(gc, replay, area)

    def _check_colours(self, colours: np.ndarray, points: np.ndarray) -> None:
        """Mapped colours stay the same in the dark theme, where dark ones can look like gaps."""
        if len(colours) and (colours[:, 3] < 1).mean() > 0.01:
            worst = faintest(colours[:, None], colours[:, None], area=True)
            pair = tuple(colours[worst].tolist()), NOTHING
            self.recolour.check(pair, pair, self._placed(points[worst][None]), area=True)

    def option_image_nocomposite(self) -> bool:
        return True  # merged, they would be rounded to whole pixels and clipped alike

    def get_image_magnification(self) -> float:
        return self.sharpness * 72 / self.dpi

    def draw_image(
        self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None
    ) -> None:
        if not im.size:
            return
        size = np.array(im.shape[1::-1]) / self.get_image_magnification()
        if im[..., 3].min() < 255:
            steps = np.array(im.shape[:2]) // SAMPLES + 1
            rows, columns = np.mgrid[: im.shape[0] : steps[0], : im.shape[1] : steps[1]]
            places = np.c_[columns.ravel(), rows.ravel()] / self.get_image_magnification()
            self._check_colours(im[rows, columns].reshape(-1, 4) / 255, places + np.array([x, y]))
        box = box_of(self._placed(np.array([(x, y), (x + size[0], y + size[1])])))
        self._picture(gc, Image.fromarray(np.ascontiguousarray(im[::-1])), box)
        self._rim(gc, _border(im) / 255, np.array(box)[[0, 1, 2, 1, 2, 3, 0, 3]].reshape(4, 2))

    def _picture(self, gc: GraphicsContextBase, picture: Image.Image, box: Box) -> None:
        def replay(agg: Any, gc: GraphicsContextBase, zoom: Affine2D, dark: bool) -> None:
            to_raster = self.drawing.flip.inverted() + zoom
            start, end = (
                to_raster.transform([(box[0], box[3]), (box[2], box[1])]).round().astype(int)
            )
            small = picture.resize((end - start).clip(1).tolist(), Image.Resampling.NEAREST)
            agg.draw_image(gc, *start.tolist(), np.array(small)[::-1])

        self.recolour.fills.draw(gc, replay, self.area(gc, box))
        if self._filtered:
            self.rasterise(gc, replay, self.area(gc, box))
        else:
            element = image(picture, box)
            self.flush().add(element, element, box, gc)

    def start_filter(self) -> None:
        # What a filter does to colours is unknown, so they cannot be changed for dark paper.
        self.recolour.stays_light = True
        self._filtered.append(self._new_rasters())

    def stop_filter(self, filter_func: Callable[..., Any]) -> None:
        rasters = self._filtered.pop()
        if not (found := rasters.cropped()):
            return
        picture, _, (left, _, _, bottom) = found
        pixels, right, up = filter_func(np.asarray(picture) / 255, 72 * rasters.scale)
        if pixels.dtype.kind == "f":
            pixels = (pixels * 255).astype(np.uint8)
        left, bottom = left + right / rasters.scale, bottom - up / rasters.scale
        height, width = (side / rasters.scale for side in pixels.shape[:2])
        box = left, bottom - height, left + width, bottom
        self._picture(self.new_gc(), Image.fromarray(np.ascontiguousarray(pixels)), box)


def _border(grid: np.ndarray) -> np.ndarray:
    """The cells along the grid's four edges, in order."""
    return np.concatenate([grid[0], grid[:, -1], grid[-1, ::-1], grid[::-1, 0]])
