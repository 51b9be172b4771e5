"""Draws matplotlib's paths, markers and collections for both themes at once.

Few marks become SVG shapes. A crowd of them becomes pixels, so that the file stays small.
"""

from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

from lessonpress.script.figures.paint import RGBA, Colours, Painter, attributes, face_and_edge
from lessonpress.script.figures.pixels import Replay, Sheets, unshifted
from lessonpress.script.figures.svg import Drawing, box_of, drawn_points, outline

MOST_MARKS = 2_500
MOST_POINTS = 6_000  # in the outlines of one call
MOST_BYTES = 200_000  # of shapes in one figure
SHARPNESS = 2.5  # pixels to a point
WIDEST = 1_600  # pixels
UPRIGHT = Affine2D().scale(1, -1)


class Shapes(RendererBase):
    def __init__(self, width: float, height: float, painter: Painter) -> None:
        super().__init__()
        self.width, self.height, self.painter = width, height, painter
        self.drawing = Drawing(height)
        self.sharpness = min(SHARPNESS, WIDEST / width, 2 * WIDEST / height)
        self._crowd: Sheets | None = None

    def in_pixels(self, gc: GraphicsContextBase, replay: Replay) -> None:
        self._crowd = self._crowd or Sheets(self.width, self.height, self.sharpness)
        self._crowd.draw(gc, replay)

    def settle(self) -> Drawing:
        """The drawing, with any waiting pixels laid down so that what follows lies above them."""
        if self._crowd and (images := self._crowd.images()):
            self.drawing.add(*images, None)
        self._crowd = None
        return self.drawing

    def _too_much(self, gc: GraphicsContextBase, marks: int, points: int) -> bool:
        is_data = gc.get_clip_rectangle() is not None or gc.get_clip_path()[0] is not None
        is_full = is_data and self.drawing.size > MOST_BYTES
        return is_full or marks > MOST_MARKS or points > MOST_POINTS or bool(gc.get_hatch())

    def _cleaned(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, line: bool
    ) -> Path:
        # A line may run far outside its axes, and browsers draw huge coordinates badly.
        near = (-self.width, -self.height, 2 * self.width, 2 * self.height)
        return path.cleaned(
            Affine2D(self.drawing.flip.get_matrix() @ transform.get_matrix()),
            remove_nans=True,
            clip=near if line else None,
            simplify=line and path.should_simplify,
            curves=True,
            sketch=gc.get_sketch_params(),
        )

    def _recolour(self, gc: GraphicsContextBase, edge: RGBA, dark: bool) -> None:
        gc.set_alpha(None)  # type: ignore[arg-type]
        gc.set_foreground(edge, isRGBA=True)
        if dark and gc.get_hatch() and gc.get_hatch_color() is not None:
            gc.set_hatch_color(self.painter.dark(tuple(gc.get_hatch_color()), []))  # type: ignore[arg-type]

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        face, edge = face_and_edge(gc, rgbFace)
        cleaned = self._cleaned(gc, path, transform, line=rgbFace is None and not gc.get_hatch())
        points = drawn_points(cleaned)
        # A box plot's median ends on the edge of its box, so look a little way in.
        probes = (0.8 * points + 0.2 * points[::-1]) if len(points) == 2 else points
        if not len(points) or not (face[3] or edge[3] or gc.get_hatch()):
            return
        pairs = (
            (face, edge),
            self.painter.dark_pair(face, edge, self.painter.beneath(probes), False),
        )

        def replay(agg: Any, gc: GraphicsContextBase, zoom: Affine2D, dark: bool) -> None:
            self._recolour(gc, pairs[dark][1], dark)
            if face[3] or gc.get_hatch() or len(points) <= MOST_POINTS:
                agg.draw_path(gc, path, transform + zoom, pairs[dark][0] if face[3] else None)
                return
            # In one piece, a long scribble is slow and can overflow the rasteriser.
            for start in range(0, len(cleaned), 500):
                codes = np.array(cleaned.codes[start : start + 501])  # type: ignore[index]
                codes[0] = Path.MOVETO
                piece = Path(cleaned.vertices[start : start + 501], codes)  # type: ignore[index]
                agg.draw_path(gc, piece, self.drawing.flip + zoom)

        if face[3]:
            self.painter.fills.draw(gc, replay)
        if self._too_much(gc, 1, len(points)):
            self.in_pixels(gc, replay)
            return
        width, shape = gc.get_linewidth(), outline(cleaned)
        light, dark = (
            f'<path d="{shape}" {attributes(pair, width, gc.get_dashes(), gc)}/>' for pair in pairs
        )
        self.settle().add(light, dark, box_of(points, width / 2), gc)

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
        pairs = (face, edge), self.painter.dark_pair(face, edge, self.painter.beneath(points), True)

        def replay(agg: Any, gc: GraphicsContextBase, zoom: Affine2D, dark: bool) -> None:
            self._recolour(gc, pairs[dark][1], dark)
            fill = pairs[dark][0] if face[3] else None
            agg.draw_markers(
                gc, marker_path, marker_trans + unshifted(zoom), path, trans + zoom, fill
            )

        if self._too_much(gc, len(points), 0):
            self.in_pixels(gc, replay)
        elif self._stamp(gc, marker_path, marker_trans, points, pairs, gc.get_linewidth()):
            self.painter.fills.draw(gc, replay)

    def _placed(self, points: np.ndarray) -> np.ndarray:
        placed: np.ndarray = points[np.isfinite(points).all(axis=1)] * (1, -1) + (0, self.height)
        return placed

    def _stamp(
        self,
        gc: GraphicsContextBase,
        marker: Path,
        transform: Transform,
        points: np.ndarray,
        pairs: tuple[Colours, Colours],
        width: float,
    ) -> bool:
        """Repeat one shape, and say whether it is large enough to hold text."""
        upright = Affine2D(UPRIGHT.get_matrix() @ transform.get_matrix())
        cleaned = marker.cleaned(upright, remove_nans=True, curves=True)
        name = self.drawing.define(f'<path id="{{}}" d="{outline(cleaned)}"/>')
        uses = "".join(f'<use href="#{name}" x="{x:.1f}" y="{y:.1f}"/>' for x, y in points.tolist())
        light, dark = (f"<g {attributes(p, width, (0, None), gc)}>{uses}</g>" for p in pairs)
        reach = float(np.abs(drawn_points(cleaned)).max(initial=0))
        self.settle().add(light, dark, box_of(points, reach + width / 2), gc)
        return reach > 6 and pairs[0][0][3] > 0
