"""Draws matplotlib's paths and markers for both themes at once.

Marks become SVG shapes, unless there are so many that a raster is smaller.
"""

from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform
from msgspec import Struct

from lessonpress.runtime.figures.boxes import Box, box_of, longest_side, overlap, padded, union
from lessonpress.runtime.figures.colours import RGBA, Colours
from lessonpress.runtime.figures.raster import Rasters, Replay, image, unshifted
from lessonpress.runtime.figures.recolouring import NOTHING, Recolourer, attributes, face_and_edge
from lessonpress.runtime.figures.svg import Drawing, drawn_points, outline
from lessonpress.runtime.figures.visibility import along, inside, is_lost_against, some_of

MOST_MARKS = 2_500
MOST_POINTS = 6_000  # in the outlines of one call
MOST_BYTES = 200_000  # of shapes in one figure
MOST_LENGTH = 1e6  # of a shape, in points: browsers draw huge coordinates badly
SHARPNESS = 2.5  # pixels to a point
WIDEST = 1_600  # pixels
BROAD = 4  # points: another mark can lie on so thick a line


class Marker(Struct, frozen=True):
    outline: str
    reach: float  # from its point, in any direction
    tip: tuple[float, float]  # the far end of a tick; a symmetrical marker's is its point


class PathRenderer(RendererBase):
    def __init__(
        self, size: list[float], dpi: float, drawing: Drawing, recolour: Recolourer
    ) -> None:
        super().__init__()
        self.drawing, self.recolour = drawing, recolour
        # The figure's own pixels, as an author may have placed things by them.
        self.dpi, self.width, self.height = dpi, size[0] * dpi / 72, size[1] * dpi / 72
        self.sharpness = min(SHARPNESS, WIDEST / size[0], 2 * WIDEST / size[1])
        self._near = padded((0, 0, size[0], size[1]), max(size))
        self._upright = Affine2D().scale(72 / dpi, -72 / dpi).get_matrix()
        self._markers: dict[tuple[Path, bytes], Marker] = {}
        self._pending = self._new_rasters()
        self._filtered: list[Rasters] = []  # what each open `agg_filter` will be given

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.dpi / 72

    def _new_rasters(self) -> Rasters:
        return Rasters(self.drawing.flip, self.sharpness)

    def rasterise(self, gc: GraphicsContextBase, replay: Replay, area: Box) -> None:
        (self._filtered[-1] if self._filtered else self._pending).draw(gc, replay, area)

    def flush(self) -> Drawing:
        """Add any pending raster to the drawing, so that later marks lie above it; return it."""
        if self._pending.pixels:
            if found := self._pending.cropped():
                light, dark, box = found
                element = image(light, box)
                same = self.recolour.stays_light or light == dark
                self.drawing.add(element, element if same else image(dark, box), box, None)
            self._pending = self._new_rasters()
        return self.drawing

    def area(self, gc: GraphicsContextBase, box: Box) -> Box:
        """The box to rasterise for this mark: its whole axes, as more marks will follow."""
        limit = self.drawing.limit(gc)
        if limit is None:
            return box
        return limit if union(limit, self._near) == self._near else overlap(limit, box)

    def _needs_raster(self, gc: GraphicsContextBase, marks: int, points: int) -> bool:
        is_data = gc.get_clip_rectangle() is not None or gc.get_clip_path()[0] is not None
        is_full = is_data and self.drawing.size > MOST_BYTES
        is_dense = marks > MOST_MARKS or points > MOST_POINTS
        return is_full or is_dense or bool(gc.get_hatch() or self._filtered)

    def _cleaned(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, line: bool
    ) -> Path:
        # A line may run far outside its axes.
        limit = self.drawing.limit(gc) if line else None
        sketch = gc.get_sketch_params()
        return path.cleaned(
            Affine2D(self.drawing.flip.get_matrix() @ transform.get_matrix()),
            remove_nans=True,
            clip=limit and union(padded(limit, 72), self._near),
            simplify=line and path.should_simplify,
            curves=True,
            sketch=sketch and (sketch[0] * 72 / self.dpi, sketch[1] * 72 / self.dpi, sketch[2]),
        )

    def _set_edge(self, gc: GraphicsContextBase, edge: RGBA) -> None:
        gc.set_alpha(None)  # type: ignore[arg-type]
        gc.set_foreground(edge, isRGBA=True)

    def _dark(self, light: Colours, width: float, probes: np.ndarray, route: np.ndarray) -> Colours:
        """A shape's dark colours, chosen for the fills under `probes` and checked on `route`."""
        dark = self.recolour.dark_pair(*light, self.recolour.beneath(probes), marker=False)
        self.recolour.check(light, dark, route, area=bool(light[0][3]))
        if width >= 2 and light[0][3] and light[1][3] and dark[0] != light[0]:
            # The edge may be a halo, and then it is what the face has to show against.
            self.recolour.stays_light |= is_lost_against(
                (light[1][:3], dark[1][:3]), light[0], dark[0]
            )
        return dark

    def _hatches(
        self, hatch: RGBA, faces: tuple[RGBA, RGBA], points: np.ndarray
    ) -> tuple[RGBA, RGBA]:
        """The colour of a shape's hatching in each theme."""
        dark = self.recolour.dark_hatch(hatch, faces, self.recolour.beneath(points))
        if not faces[0][3]:
            self.recolour.check((NOTHING, hatch), (NOTHING, dark), inside(along(points)))
        return hatch, dark

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        face, edge = face_and_edge(gc, rgbFace)
        cleaned = self._cleaned(gc, path, transform, line=rgbFace is None and not gc.get_hatch())
        points = drawn_points(cleaned)
        if not len(points) or not (face[3] or edge[3] or gc.get_hatch()):
            return
        width = gc.get_linewidth()
        box = box_of(points, width / 2)
        # A box plot's median ends on the edge of its box, so look a little way in.
        probes = (0.8 * points + 0.2 * points[::-1]) if len(points) == 2 else points
        route = along(points) if self.recolour.fills.pixels else points
        pairs = (face, edge), self._dark((face, edge), width, probes, route)
        if gc.get_hatch():
            hatches = self._hatches(hatch_colour(gc), (face, pairs[1][0]), points)

        def replay(agg: Any, gc: GraphicsContextBase, zoom: Affine2D, dark: bool) -> None:
            self._set_edge(gc, pairs[dark][1])
            if gc.get_hatch():
                gc.set_hatch_color(hatches[dark])
            if face[3] or gc.get_hatch() or len(points) <= MOST_POINTS:
                agg.draw_path(gc, path, transform + zoom, pairs[dark][0] if face[3] else None)
                return
            # In one piece, a long scribble is slow and can overflow the rasteriser.
            for start in range(0, len(cleaned), 500):
                codes = np.array(cleaned.codes[start : start + 501])  # type: ignore[index]
                codes[0] = Path.MOVETO
                piece = Path(cleaned.vertices[start : start + 501], codes)  # type: ignore[index]
                agg.draw_path(gc, piece, self.drawing.flip.inverted() + zoom)

        if face[3] or width >= BROAD:
            self.recolour.fills.draw(gc, replay, self.area(gc, box))
        if self._needs_raster(gc, 1, len(points)) or longest_side(box) > MOST_LENGTH:
            self.rasterise(gc, replay, self.area(gc, padded(box, 2 * width)))
            return
        shape = outline(cleaned)
        light, dark = (
            f'<path d="{shape}" {attributes(pair, width, gc.get_dashes(), gc)}/>' for pair in pairs
        )
        self.flush().add(light, dark, box, gc)

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        face, edge = face_and_edge(gc, rgbFace)
        points = self._placed(trans.transform(path.vertices))
        if not len(points) or not len(marker_path) or not (face[3] or edge[3]):
            return
        width = gc.get_linewidth()
        marker = self._marker(marker_path, marker_trans.get_matrix())
        probes = some_of(points) + marker.tip
        pairs = (
            (face, edge),
            self.recolour.dark_pair(face, edge, self.recolour.beneath(probes), True),
        )
        self.recolour.check(*pairs, probes)

        def replay(agg: Any, gc: GraphicsContextBase, zoom: Affine2D, dark: bool) -> None:
            self._set_edge(gc, pairs[dark][1])
            fill = pairs[dark][0] if face[3] else None
            agg.draw_markers(
                gc, marker_path, marker_trans + unshifted(zoom), path, trans + zoom, fill
            )

        if marker.reach > 6 and face[3]:  # large enough to hold text
            self.recolour.fills.draw(gc, replay, self.area(gc, box_of(points, marker.reach)))
        if self._needs_raster(gc, len(points), 0):
            self.rasterise(gc, replay, self.area(gc, box_of(points, marker.reach + width)))
        else:
            self._stamp(gc, marker, points, pairs, width)

    def _placed(self, points: np.ndarray) -> np.ndarray:
        placed = self.drawing.flip.transform_affine(np.ma.filled(points, np.nan))
        finite: np.ndarray = placed[np.isfinite(placed).all(axis=1)]
        return finite

    def _marker(self, path: Path, matrix: np.ndarray) -> Marker:
        key = path, matrix.tobytes()
        if key not in self._markers:
            cleaned = path.cleaned(Affine2D(self._upright @ matrix), remove_nans=True, curves=True)
            points = drawn_points(cleaned)
            left, top, right, bottom = box_of(points) if len(points) else (0, 0, 0, 0)
            reach = max(-left, -top, right, bottom)
            self._markers[key] = Marker(outline(cleaned), reach, (left + right, top + bottom))
        return self._markers[key]

    def _stamp(
        self,
        gc: GraphicsContextBase,
        marker: Marker,
        points: np.ndarray,
        pairs: tuple[Colours, Colours],
        width: float,
    ) -> None:
        name = self.drawing.define(f'<path id="{{}}" d="{marker.outline}"/>')
        uses = "".join(f'<use href="#{name}" x="{x:.1f}" y="{y:.1f}"/>' for x, y in points.tolist())
        light, dark = (f"<g {attributes(p, width, (0, None), gc)}>{uses}</g>" for p in pairs)
        self.flush().add(light, dark, box_of(points, marker.reach + width / 2), gc)


def hatch_colour(gc: GraphicsContextBase) -> RGBA:
    colour = gc.get_hatch_color()
    return to_rgba(gc.get_rgb() if colour is None else colour)
