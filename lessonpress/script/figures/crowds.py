"""Draws collections, meshes and images: the calls that carry many colours at once."""

from collections.abc import Iterator, Sequence
from itertools import cycle, repeat
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform
from PIL import Image

from lessonpress.script.figures.paint import NOTHING, Colours, attributes
from lessonpress.script.figures.pixels import image, unshifted
from lessonpress.script.figures.shapes import Shapes
from lessonpress.script.figures.svg import box_of, drawn_points, outline

MOST_MEMBERS = 1_200  # each is styled on its own
DENSE = 10_000  # so many markers overlap that their rims would hide their faces


class Crowds(Shapes):
    def draw_path_collection(  # type: ignore[override]
        self,
        gc: GraphicsContextBase,
        master: Transform,
        paths: Sequence[Path],
        matrices: np.ndarray,
        offsets: np.ndarray,
        offset_transform: Transform,
        faces: np.ndarray,
        edges: np.ndarray,
        widths: Sequence[float],
        dashes: Sequence[Any],
        *rest: Any,
        **hatching: Any,
    ) -> None:
        if not any(len(path) for path in paths):
            return
        count = max(len(paths), len(offsets))
        are_markers = len(matrices) > 0
        shifts = offset_transform.transform(offsets) if len(offsets) else np.zeros((1, 2))
        some = np.concatenate([np.asarray(p.vertices) for p in paths[:: len(paths) // 5 + 1]])
        probes = shifts if are_markers else master.transform(some) + shifts[0]
        backdrops = self.painter.beneath(self._placed(probes))
        faces, edges = (np.asarray(rows, float).reshape(-1, 4) for rows in (faces, edges))
        dark_faces = self.painter.dark_rows(faces, backdrops, filled=True)
        dark_edges = self.painter.dark_rows(edges, backdrops, filled=False)
        if (count > DENSE or not are_markers) and np.array_equal(faces, edges):
            dark_edges = dark_faces

        def replay(agg: Any, gc: GraphicsContextBase, zoom: Affine2D, dark: bool) -> None:
            colours = (dark_faces, dark_edges) if dark else (faces, edges)
            where = master + zoom, paths, matrices, offsets, offset_transform + unshifted(zoom)
            agg.draw_path_collection(gc, *where, *colours, widths, dashes, *rest, **hatching)

        if len(faces) and (not are_markers or (count < 200 and matrices[:, 0, 0].max() > 12)):
            self.painter.fills.draw(gc, replay)
        if count > MOST_MEMBERS or self._too_much(gc, count, sum(map(len, paths))):
            self.in_pixels(gc, replay)
            return
        members = zip(
            range(count),
            cycle(paths),
            _each(matrices, np.eye(3)),
            cycle(shifts),
            _colours(faces, edges),
            _colours(dark_faces, dark_edges),
            _each(widths, gc.get_linewidth()),
            _each(dashes, (0, None)),
            strict=False,
        )
        for _, path, matrix, shift, light, dark, width, dash in members:
            if not len(path) or not np.isfinite(shift).all():
                continue
            transform = Affine2D(master.get_matrix() @ matrix)
            if are_markers and dash[1] is None:
                self._stamp(gc, path, transform, self._placed(shift[None]), (light, dark), width)
                continue
            cleaned = self._cleaned(gc, path, transform.translate(*shift), line=not light[0][3])
            if len(points := drawn_points(cleaned)):
                shape = outline(cleaned)
                both = [
                    f'<path d="{shape}" {attributes(p, width, dash, gc)}/>' for p in (light, dark)
                ]
                self.settle().add(both[0], both[1], box_of(points, width / 2), gc)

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
        # Always pixels: as shapes, the cells show seams.
        same = np.array_equal(faces, edges)
        dark_edges = edges if same else self.painter.dark_rows(edges, [], filled=False)

        def replay(agg: Any, gc: GraphicsContextBase, zoom: Affine2D, dark: bool) -> None:
            where = (
                master + zoom,
                columns,
                rows,
                corners,
                offsets,
                offset_transform + unshifted(zoom),
            )
            agg.draw_quad_mesh(gc, *where, faces, smooth, dark_edges if dark else edges)

        self.painter.fills.draw(gc, replay)
        self.in_pixels(gc, replay)

    def draw_gouraud_triangles(
        self, gc: GraphicsContextBase, triangles_array: Any, colors_array: Any, transform: Transform
    ) -> None:
        def replay(agg: Any, gc: GraphicsContextBase, zoom: Affine2D, dark: bool) -> None:
            agg.draw_gouraud_triangles(gc, triangles_array, colors_array, transform + zoom)

        self.painter.fills.draw(gc, replay)
        self.in_pixels(gc, replay)

    def get_image_magnification(self) -> float:
        return self.sharpness

    def draw_image(
        self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None
    ) -> None:
        if not im.size:
            return
        picture = Image.fromarray(np.ascontiguousarray(im[::-1]))
        width, height = picture.width / self.sharpness, picture.height / self.sharpness

        def replay(agg: Any, gc: GraphicsContextBase, zoom: Affine2D, dark: bool) -> None:
            size = unshifted(zoom).transform((width, height)).round().astype(int).clip(1).tolist()
            small = np.array(picture.resize(size, Image.Resampling.NEAREST))[::-1]
            agg.draw_image(gc, *zoom.transform((x, y)).round().astype(int).tolist(), small)

        self.painter.fills.draw(gc, replay)
        box = x, self.height - y - height, x + width, self.height - y
        element = image(picture, box)
        self.settle().add(element, element, box, gc)


def _colours(faces: np.ndarray, edges: np.ndarray) -> Iterator[Colours]:
    face, edge = (_each([tuple(row) for row in rows.tolist()], NOTHING) for rows in (faces, edges))
    return zip(face, edge, strict=False)


def _each(values: Any, otherwise: Any) -> Iterator[Any]:
    return cycle(values) if len(values) else repeat(otherwise)
