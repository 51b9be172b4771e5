"""What has to be written twice, once in Python and once in CSS, is the same in both."""

import re
from pathlib import Path

from lessonpress.runtime.figures import colours
from lessonpress.runtime.portable.trees.schema import SHADES

PACKAGE = Path(__file__).parents[2] / "lessonpress"
CSS = "\n".join(file.read_text("utf-8") for file in sorted(PACKAGE.rglob("*.css")))


def test_figures_have_the_themes_colours():
    pairs = re.findall(r"--([\w-]+): light-dark\((#\w+), (#\w+)\)", CSS)
    theme = {name: (light, dark) for name, light, dark in pairs}
    assert theme["paper"] == colours.PAPER
    assert theme["ink"] == colours.INK
    assert theme["muted"] == colours.MUTED
    series = {name: pair for name, pair in theme.items() if name.startswith("series-")}
    assert series == {f"series-{n}": pair for n, pair in enumerate(colours.SERIES, 1)}


def test_trees_have_a_css_class_for_each_colour_and_shade():
    classes = re.findall(r"\.tree-c(\d+) \{\s+--tone: var\(--series-(\d+)\)", CSS)
    assert classes == [(str(n), str(n)) for n in range(1, len(colours.SERIES) + 1)]
    assert re.findall(r"\.tree-s(\d+) \{\s+--tone", CSS) == [str(n) for n in range(SHADES)]
