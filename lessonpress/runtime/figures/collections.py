"""Draws collections: the calls that carry many shapes and colours at once."""

from collections.abc import Iterator, Sequence
from itertools import cycle, repeat
from math import lcm
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.path import Path, get_path_collection_extents
from matplotlib.transforms import Affine2D, Transform

from lessonpress.runtime.figures.boxes import Box, box_of, longest_side
from lessonpress.runtime.figures.colours import Colours
from lessonpress.runtime.figures.raster import unshifted
from lessonpress.runtime.figures.recolouring import MOST_COLOURS, NOTHING, Backdrops, attributes
from lessonpress.runtime.figures.shapes import MOST_LENGTH, PathRenderer, hatch_colour
from lessonpress.runtime.figures.svg import NOWHERE, drawn_points, outline
from lessonpress.runtime.figures.visibility import along, faintest, inside

MOST_MEMBERS = 1_200  # each is styled on its own
CHECKED = 8  # members sampled for visibility, besides the faintest
DENSE = 10_000  # so many markers overlap that their rims would hide their faces


class CollectionRenderer(PathRenderer):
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
        hatchcolors: Any = (),
    ) -> None:
        if not any(len(path) for path in paths):
            return
        count = max(len(paths), len(offsets))
        are_markers = len(matrices) > 0
        shifts = offset_transform.transform(offsets) if len(offsets) else np.zeros((1, 2))

        def place(member: int) -> np.ndarray:
            """A marker's middle, or any other member's outline."""
            shift = shifts[member % len(shifts)]
            if are_markers:
                return self._placed(shift[None])
            path = paths[member % len(paths)]
            return self._placed(master.transform(np.asarray(path.vertices)[_corners(path)]) + shift)

        some = range(0, count, count // CHECKED + 1)
        probes = self._placed(shifts) if are_markers else np.concatenate([*map(place, some)])
        backdrops = self.recolour.beneath(probes)
        rims = edges if max(widths, default=1) else ()
        hatches: Any = ()
        if gc.get_hatch():
            hatches = hatchcolors if len(hatchcolors) else [hatch_colour(gc)]
        light = _in_step([faces, rims, hatches], count)
        dark = self._dark_rows(light, backdrops, rimmed=are_markers and count <= DENSE)
        is_area = not are_markers and bool(light[:, 0, 3].any())
        for member in {*some, faintest(light, dark, is_area)}:
            if len(points := place(member)):
                self._check(
                    light[member % len(light)], dark[member % len(dark)], along(points), is_area
                )

        def replay(agg: Any, gc: GraphicsContextBase, zoom: Affine2D, is_dark: bool) -> None:
            face, edge, hatch = (dark if is_dark else light).transpose(1, 0, 2).copy()
            colours = face[: len(faces) and None], edge[: len(edges) and None]
            where = master + zoom, paths, matrices, offsets, offset_transform + unshifted(zoom)
            agg.draw_path_collection(gc, *where, *colours, widths, dashes, *rest, hatchcolors=hatch)

        def extent() -> Box:
            found = get_path_collection_extents(master, paths, matrices, shifts, Affine2D())
            corners = self._placed(found.get_points())
            return box_of(corners, max(widths, default=0)) if len(corners) else NOWHERE

        def area() -> Box:
            return self.drawing.limit(gc) or extent()

        is_large = not are_markers or (
            count < 200 and np.abs(matrices)[:, :2, :2].max() > self.dpi / 6
        )
        if len(faces) and is_large:
            self.recolour.fills.draw(gc, replay, area())
        if (
            count > MOST_MEMBERS
            or self._needs_raster(gc, count, sum(map(len, paths)))
            or (len(faces) and not are_markers and longest_side(extent()) > MOST_LENGTH)
        ):
            self.rasterise(gc, replay, area())
            return
        members = zip(
            range(count),
            cycle(paths),
            _each(matrices, np.eye(3)),
            cycle(shifts),
            cycle(zip(map(_pair, light), map(_pair, dark), strict=True)),
            _each(widths, gc.get_linewidth()),
            _each(dashes, (0, None)),
            strict=False,
        )
        for _, path, matrix, shift, pairs, width, dash in members:
            if not len(path) or not np.isfinite(shift).all():
                continue
            matrix = master.get_matrix() @ matrix
            if are_markers and dash[1] is None:
                self._stamp(gc, self._marker(path, matrix), self._placed(shift[None]), pairs, width)
                continue
            transform = Affine2D(matrix).translate(*shift)
            cleaned = self._cleaned(gc, path, transform, line=not pairs[0][0][3])
            if len(points := drawn_points(cleaned)):
                shape = outline(cleaned)
                both = [f'<path d="{shape}" {attributes(p, width, dash, gc)}/>' for p in pairs]
                self.flush().add(both[0], both[1], box_of(points, width / 2), gc)

    def _dark_rows(self, rows: np.ndarray, backdrops: Backdrops, rimmed: bool) -> np.ndarray:
        # A row of twelve bytes is quick to compare as one value.
        packed = np.round(rows * 255).astype(np.uint8).reshape(-1, 12).view("V12").ravel()
        _, firsts, places = np.unique(packed, return_index=True, return_inverse=True)
        if len(firsts) > MOST_COLOURS:
            return rows
        changed = []
        for row in rows[firsts].tolist():
            face, edge, hatch = map(tuple, row)
            pair = self.recolour.dark_pair(face, edge, backdrops, rimmed)
            changed.append((*pair, self.recolour.dark_hatch(hatch, (face, pair[0]), backdrops)))
        result: np.ndarray = np.array(changed)[places]
        return result

    def _check(self, light: np.ndarray, dark: np.ndarray, points: np.ndarray, area: bool) -> None:
        self.recolour.check(_pair(light), _pair(dark), points, area)
        if light[2, 3] and not light[0, 3]:  # hatching with no face under it
            self.recolour.check(_pair(light[::2]), _pair(dark[::2]), inside(points))


def _in_step(colours: list[Any], count: int) -> np.ndarray:
    """A face, an edge and a hatch colour in each row, for as many members as differ."""
    lists = [np.reshape(rows if len(rows) else NOTHING, (-1, 4)) for rows in colours]
    places = np.arange(min(lcm(*map(len, lists)), count))
    return np.stack([rows[places % len(rows)] for rows in lists], axis=1, dtype=float)


def _corners(path: Path) -> Any:
    """Which vertices lie on the path: the one that closes it may hold anything."""
    return slice(None) if path.codes is None else np.asarray(path.codes) != Path.CLOSEPOLY


def _pair(row: np.ndarray) -> Colours:
    face, edge, *_ = row.tolist()
    return tuple(face), tuple(edge)


def _each(values: Any, otherwise: Any) -> Iterator[Any]:
    return cycle(values) if len(values) else repeat(otherwise)
