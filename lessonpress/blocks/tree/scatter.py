"""The scatter plot beside a tree: points, a line for each question and a patch for each leaf."""

from dataclasses import dataclass, field

from markupsafe import Markup

from lessonpress.blocks.tree.nodes import Path, Tree
from lessonpress.blocks.tree.palette import Palette
from lessonpress.blocks.tree.steps import Story
from lessonpress.runtime.portable.trees.schema import Axis, Scatter

WIDTH, HEIGHT = 280, 260
LEAST_CUT_AREA = 150  # in a smaller region, lines would only hide the points
MOST_LIT_DEPTH = 7  # a deeper leaf's patch is too small for `trace` to light up
# Classes differ in shape as well as colour. Each is drawn from its centre.
SHAPES = (
    "m-2.3 0a2.3 2.3 0 1 0 4.6 0a2.3 2.3 0 1 0-4.6 0",
    "m0-3.2l3 5.3h-6z",
    "m-2.1-2.1h4.2v4.2h-4.2z",
    "m0-3l3 3-3 3-3-3z",
    "m0 3.2l3-5.3h-6z",
)

Box = tuple[float, float, float, float]  # left, right, bottom, top


@dataclass
class Plot:
    x: Axis
    y: Axis
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    points: dict[str, str]  # by tone, the path that draws them
    count: int
    # Outlines by their classes and attributes: thousands of elements would stall a browser.
    patches: dict[tuple[str, Markup], list[str]] = field(default_factory=dict)
    lines: dict[tuple[str, Markup], list[str]] = field(default_factory=dict)
    width: int = WIDTH
    height: int = HEIGHT
    shapes: tuple[str, ...] = SHAPES

    @property
    def ranges(self) -> list[tuple[int | None, float, float]]:
        return [(axis.feature, axis.low, axis.high) for axis in (self.x, self.y)]

    @property
    def margin(self) -> int:
        """Room on the left for the longest number and the axis's name."""
        return 28 + 7 * max((len(text) for _, text in self.y_ticks), default=0)


def draw_scatter(tree: Tree, story: Story, palette: Palette) -> Plot:
    assert tree.model and tree.model.scatter
    scatter = tree.model.scatter
    x, y = scatter.x, scatter.y
    plot = Plot(
        x,
        y,
        [(round(_along(x, tick) * WIDTH, 1), text) for tick, text in _ticks(x, most_letters=34)],
        [(round((1 - _along(y, tick)) * HEIGHT, 1), text) for tick, text in _ticks(y)],
        _points(scatter, palette),
        len(scatter.points),
    )
    boxes: dict[Path, Box] = {(): (0, WIDTH, HEIGHT, 0)}
    for path, node in tree.nodes.items():
        if path not in boxes:
            continue  # only rows with a missing value come here, or it is too small to see
        left, right, bottom, top = box = boxes[path]
        classes, attributes = story.state(path)
        if node.q is None:
            outline = f"M{left:.1f} {top:.1f}H{right:.1f}V{bottom:.1f}H{left:.1f}z"
            if len(path) <= MOST_LIT_DEPTH:
                attributes += f' data-leaf="{"".join(answer[0] for answer in path)}"'
            look = palette.of(node) + classes, Markup(attributes)
            plot.patches.setdefault(look, []).append(outline)
        if node.test is None:
            continue
        cut = node.test.get("at_most", node.test.get("above"))
        low, high = tree.children(path)[:: 1 if "at_most" in node.test else -1]
        if cut is None:
            boxes[low] = box
            continue
        if node.test["feature"] == x.feature:
            at = min(max(_along(x, cut) * WIDTH, left), right)
            halves = {low: (left, at, bottom, top), high: (at, right, bottom, top)}
            line = f"M{at:.1f} {top:.1f}V{bottom:.1f}"
        else:
            at = min(max((1 - _along(y, cut)) * HEIGHT, top), bottom)
            halves = {low: (left, right, bottom, at), high: (left, right, at, top)}
            line = f"M{left:.1f} {at:.1f}H{right:.1f}"
        boxes |= {half: b for half, b in halves.items() if _area(b) > 0.01}
        if low in boxes and high in boxes and _area(box) > LEAST_CUT_AREA:
            look = "tree-fine" * (len(path) > 2) + classes, Markup(attributes)
            plot.lines.setdefault(look, []).append(line)
    return plot


def _area(box: Box) -> float:
    left, right, bottom, top = box
    return (right - left) * (bottom - top)


def _along(axis: Axis, value: float) -> float:
    return (value - axis.low) / (axis.high - axis.low or 1)


def _ticks(axis: Axis, most_letters: int = 200) -> list[tuple[float, str]]:
    comma = "," if max(abs(axis.low), abs(axis.high)) >= 10_000 else ""
    ticks = [(tick, f"{tick:{comma}.10g}") for tick in axis.ticks]
    return ticks[:: 1 + sum(len(text) + 1 for _, text in ticks) // (most_letters + 1)]


def _points(scatter: Scatter, palette: Palette) -> dict[str, str]:
    paths: dict[str, str] = {}
    for across, up, mark in sorted(scatter.points, key=lambda point: point[2]):
        x, y = across / scatter.grid * WIDTH, (1 - up / scatter.grid) * HEIGHT
        shape = SHAPES[mark % len(SHAPES) if palette.classes else 0]
        tone = palette.tone(mark)
        paths[tone] = f"{paths.get(tone, '')}M{x:.1f} {y:.1f}{shape}"
    return paths
