"""What a comparison with matplotlib's pixels cannot show."""

import io
import re
from base64 import b64decode
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Affine2D
from PIL import Image

from lessonpress.runtime.figures.colours import BARE_PAPER, INK, PAPER
from lessonpress.runtime.figures.raster import Rasters
from lessonpress.runtime.figures.renderer import draw
from lessonpress.runtime.figures.storing import is_blank
from lessonpress.runtime.portable import stand_ins
from lessonpress.runtime.portable.figures import figure_of


def drawn(ax):
    ax.axis("off")
    return [ElementTree.fromstring(document) for document in draw(ax.figure)[:2]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("words", ["决策树", "결정 트리", "निर्णय"])
def test_words_with_a_halo_are_left_to_the_readers_fonts(ax, words):
    ax.text(0.5, 0.5, words, rotation=30, path_effects=[withStroke(linewidth=3, foreground="w")])
    for theme, svg in enumerate(drawn(ax)):
        halo, text = svg.findall(".//{*}text")
        assert halo.text == text.text == words
        assert halo.get("stroke") == ("#ffffff", PAPER[1])[theme]
        assert (text.get("fill"), text.get("stroke")) == (INK[theme], None)
        assert text.get("transform").startswith("rotate(-30 ")
        assert svg.findall(".//{*}path") == []


def test_words_beside_a_formula_are_left_to_the_readers_fonts(ax, caplog):
    ax.text(0, 0.5, r"准确率$R^2$很高 \$5")
    svg, _ = drawn(ax)
    before, after = svg.findall(".//{*}text")
    (formula,) = svg.findall(".//{*}path")
    across = [float(x) for x in re.findall(r"-?[\d.]+", formula.get("d"))[::2]]
    assert (before.text, after.text) == ("准确率", "很高 $5")
    assert float(before.get("x")) + 1.5 * 10.5 <= min(across)
    assert max(across) <= float(after.get("x")) - 1.5 * 10.5
    assert caplog.messages == []


def test_a_lone_faint_point_outlives_compression(ax):
    x, y = np.random.default_rng(0).normal(size=(2, 30_000))
    ax.figure.set_size_inches(7, 4)
    ax.scatter([*x, 9], [*y, 0], s=10, alpha=0.03, linewidths=0)
    kind, data = drawn(ax)[0].find(".//{*}image").get("href").split(",")
    opacity = np.asarray(Image.open(io.BytesIO(b64decode(data))))[..., 3]
    assert "webp" in kind
    assert opacity[:, -5:].max() >= 5


@pytest.mark.parametrize(
    "by_hand",
    [
        lambda ax: ax.set_position((0.6, 0.5, 0.3, 0.3)),
        lambda ax: ax.figure.text(0.5, 0.02, "Shared label"),
    ],
)
def test_panels_that_were_placed_by_hand_stay_put(ax, by_hand):
    figure = ax.figure
    figure.clear()
    by_hand(figure.subplots(1, 2)[1])
    before = [one.get_position().bounds for one in figure.axes]
    draw(figure)
    assert [one.get_position().bounds for one in figure.axes] == before


def test_a_figure_is_found_and_not_blank_wherever_it_was_drawn_on(ax):
    figure = ax.figure
    part = figure.subfigures(1, 2)[0]
    part.text(0.5, 0.5, "words")
    assert not is_blank(figure)
    assert figure_of(part.add_subplot()) is figure


def test_the_download_shows_an_array_of_axes(ax, monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", shown.append)
    stand_ins.save_fig("all", ax.figure.subfigures(1, 2)[0].subplots(2))
    assert shown == [ax.figure]


@settings(max_examples=20)
@given(st.lists(st.tuples(*[st.floats(-700, 700)] * 2), min_size=1, max_size=4))
def test_a_sheet_keeps_every_mark_as_it_grows(places):
    rasters = Rasters(Affine2D().scale(1, -1), 0.75)
    for x, y in places:

        def replay(agg, gc, zoom, dark, x=x, y=y):
            agg.draw_path(gc, Path.circle((x, -y), 4), zoom, (0, 0, 0, 1))

        rasters.draw(GraphicsContextBase(), replay, (x - 4, y - 4, x + 4, y + 4))
    assert BARE_PAPER not in [rasters.beneath(x, y) for x, y in places]
