"""Figures show what matplotlib's own renderer shows, in both themes."""

import re

import pytest
from figures.comparing import ALLOWED, Viewer, drawn_both_ways, unlike, vanished, worst
from figures.gallery import PLOTS

from lessonpress.runtime.figures.colours import PAPER


@pytest.fixture(scope="module")
def viewer(browser):
    viewer = Viewer(browser)
    yield viewer
    viewer.page.close()


@pytest.mark.parametrize("name", PLOTS)
def test_nothing_is_missing_in_either_theme(viewer, ax, name):
    plot, tight, reach, on_light_paper = PLOTS[name]
    plot(ax)
    documents, theirs, frame = drawn_both_ways(ax.figure, tight)
    light, dark = viewer.show(documents, frame, ax.figure.get_figheight())
    assert worst(unlike(light, theirs, reach)) <= ALLOWED
    assert worst(vanished(light, dark)) <= ALLOWED
    assert (f'rx="3" fill="{PAPER[0]}"' in documents[1]) == on_light_paper


@pytest.mark.parametrize("element", ["<text[^>]*>2</text>", "<use[^>]*>", "<path[^>]*dash[^>]*>"])
def test_the_comparison_notices_one_missing_digit_dot_or_line(viewer, ax, element):
    ax.plot([2], [0], "o")
    ax.axhline(0.5, linestyle=":", linewidth=1)
    ax.set(xticks=[2], yticks=[])
    ax.tick_params(length=0)
    ax.set_axisbelow(False)
    (light, dark), theirs, frame = drawn_both_ways(ax.figure)
    height = ax.figure.get_figheight()
    whole, _ = viewer.show([light, dark], frame, height)
    less = viewer.show([re.sub(element, "", one, count=1) for one in (light, dark)], frame, height)
    assert worst(unlike(whole, theirs)) <= ALLOWED < worst(unlike(less[0], theirs))
    assert worst(vanished(whole, less[1])) > ALLOWED
