"""`save_fig`: one draw, two themes."""

import inspect
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.project import Project

from lessonpress import save_fig
from lessonpress.runtime.figures import colours

SCRIPT = """
import matplotlib.pyplot as plt, numpy as np
calls = []
def lines(ax):
    calls.append(ax)
    for colour in (None, "#dc143c", "black", "navy"):
        ax.plot([0, 1, 2], [0, 1, 0], color=colour, label=f"</svg> & {colour}")
    ax.set(title="Gap", xlabel="Depth", ylabel="Score\\non two lines", xlim=(0, 1))
    ax.set_yticks([0, 1], ["A very long label indeed", "Wide WWWWW"])
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    plt.show()
save_fig("lines", lines)
record("calls", len(calls))
def heat(ax):
    ax.pcolormesh([[0, 1]], cmap="gray")
    ax.text(0.5, 0.5, "on black", color="white")
    ax.text(1.5, 0.5, "on white", color="black")
    ax.text(0.5, 1.1, "on a box", bbox={"facecolor": "wheat"})
    ax.text(1.5, 1.1, "on paper")
save_fig("heat", heat, figsize=(4, 2))
def crowd(ax):
    x, y = np.random.default_rng(0).normal(size=(2, 100_000))
    ax.scatter(x, y, s=4)
    ax.plot(np.sort(x), y / 4)
save_fig("crowd", crowd)
fig, axes = plt.subplots(2, 2)
for ax in axes.flat:
    ax.bar(["a", "b"], [1, 2], hatch="/")
    ax.set(title="Panel", xlabel="Kind")
save_fig("panels", fig)
def hours(ax):
    ax.plot(np.arange("2024-01-01T00", "2024-01-01T09", dtype="datetime64[h]"), range(9))
    record("epoch", plt.rcParams["date.epoch"])
    record("at_import", plt.matplotlib.rcParamsOrig["timezone"])
save_fig("hours", hours)
"""
NAMES = ("lines", "heat", "crowd", "panels", "hours")


def built(folder, **env):
    project = Project(folder)
    figures = "".join(f"::: figure {name}\n:::\n\n" for name in NAMES)
    project.lesson("<< calls >> << epoch >> << at_import >>\n\n" + figures, SCRIPT)
    done = project.process("build", env=env)
    assert done.returncode == 0, done.stderr
    return project


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return built(tmp_path_factory.mktemp("figures"), PYTHONHASHSEED="1")


def svg(site, name, theme):
    return (site.site / f"trees/one/one.{name}.{theme}.svg").read_text("utf-8")


def test_the_plot_is_called_once_and_describes_itself(site):
    assert site.text().startswith("1 ")
    assert 'alt="Gap. Score on two lines / Depth"' in site.prose()


def test_ten_series_have_ten_colours_in_each_theme():
    assert [len(set(theme)) for theme in zip(*colours.SERIES, strict=True)] == [10, 10]


def test_the_authors_colours_stay_unless_they_would_vanish(site):
    light, dark = (
        re.findall(r'stroke="(#\w+)" stroke-width="2"', svg(site, "lines", theme))[:4]
        for theme in ("light", "dark")
    )
    assert light == [colours.SERIES[0][0], "#dc143c", "#000000", "#000080"]
    assert dark[:3] == [colours.SERIES[0][1], "#dc143c", colours.INK[1]]
    red, _, blue = navy = colours.rgb(dark[3])
    assert blue > red
    assert colours.contrast(navy, colours.DARK_PAPER) > 3


def test_text_follows_what_lies_under_it(site):
    fills = {
        text: fill
        for fill, text in re.findall(
            r'<text fill="(#\w+)"[^>]*>(on [^<]*)', svg(site, "heat", "dark")
        )
    }
    assert fills == {
        "on black": "#ffffff",
        "on white": "#000000",
        "on a box": colours.INK[0],
        "on paper": colours.INK[1],
    }
    pictures = [re.findall("<image[^>]*>", svg(site, "heat", theme)) for theme in ("light", "dark")]
    assert pictures[0] == pictures[1] != []


def test_a_hundred_thousand_points_make_a_small_file(site):
    assert len(svg(site, "crowd", "light")) < 160_000
    assert svg(site, "crowd", "light").count("<text") > 8


def test_every_reference_resolves_inside_its_own_figure(site):
    seen = []
    for text in (svg(site, name, theme) for name in NAMES for theme in ("light", "dark")):
        ids = [element.get("id") for element in ElementTree.fromstring(text).iterfind(".//*[@id]")]
        assert set(re.findall(r'(?:url\(|href=")#(\w+)', text)) <= set(ids)
        assert "style" not in text
        seen += ids
    assert len(seen) == len(set(seen))


def test_no_label_is_clipped_or_overlaps_another(site, browser):
    page = browser.new_page()
    for name in NAMES:
        page.set_content(svg(site, name, "light"))
        frame, *boxes = page.eval_on_selector_all(
            "svg, text", "all => all.map(one => one.getBoundingClientRect().toJSON())"
        )
        assert f'width="{frame["width"]}" height="{frame["height"]}"' in site.prose()
        assert frame["width"] < 700
        for box in boxes:
            assert frame["left"] <= box["left"] < box["right"] <= frame["right"]
            assert frame["top"] <= box["top"] < box["bottom"] <= frame["bottom"]
            x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            assert (
                sum(b["left"] < x < b["right"] and b["top"] < y < b["bottom"] for b in boxes) == 1
            )
    page.close()


def test_figures_are_the_same_bytes_on_another_machine(site, tmp_path):
    (tmp_path / "matplotlibrc").write_text(
        "font.size: 30\ntimezone: Asia/Tokyo\ndate.epoch: 0000-12-31T00:00:00\n"
    )
    theirs = {"MATPLOTLIBRC": str(tmp_path), "PYTHONHASHSEED": "2", "TZ": "Asia/Tokyo"}
    assert built(tmp_path / "elsewhere", **theirs).files() == site.files()


def test_a_projects_matplotlibrc_may_set_more_than_style(project):
    project.write("matplotlibrc", "timezone: Asia/Tokyo\n")
    script = """
        from datetime import datetime
        save_fig("a", lambda ax: ax.plot([datetime(2024, 1, 1, hour) for hour in (0, 8)], [0, 1]))
    """
    project.lesson("::: figure a\n:::", script)
    project.build()
    assert re.findall(r">01-01 (\d\d)<", svg(project, "a", "light"))[0] == "09"


def test_mistakes_are_named(project):
    draw = "lambda ax: ax.plot([1, 2])"
    scripts = {
        f"save_fig('gap.png', {draw})": 'no file ending: "gap"',
        "save_fig('gap', lambda ax: None)": "this figure is empty",
        "save_fig('gap', None)": "without calling it",
        f"save_fig('gap', {draw}, figsize=(700, 400))": "inches, not pixels",
        f"save_fig('gap', {draw})\nsave_fig('gap', lambda ax: ax.plot([3]))": "already saved",
        "save_fig('gap', lambda ax: ax.set_title('$x_{训练}$'))": "outside the dollar signs",
        "save_fig('gap', lambda ax: ax.text(2024, 0, 'far'))": "beyond the axis limits",
    }
    for number, script in enumerate(scripts):
        project.lesson("Text", script, name=f"0{number}-lesson{number}")
    told = project.fails()
    assert [message for message in scripts.values() if message not in told] == []


@given(st.tuples(*[st.integers(0, 255).map(lambda part: part / 255)] * 3))
def test_a_colour_that_shows_on_light_paper_shows_on_dark(colour):
    before = colours.contrast(colour, colours.LIGHT_PAPER)
    after = colours.contrast(colours.on_dark_paper(colour), colours.DARK_PAPER)
    assert after >= min(0.85 * before, colours.VANISHES)


def test_the_panels_of_a_pandas_histogram_are_spaced_to_fit(project):
    script = """
        import pandas as pd
        save_fig("all", pd.DataFrame({name: [1001, 1002] for name in "abcdefghi"}).hist())
    """
    project.lesson("::: figure all\n:::", script)
    project.build()
    texts = ElementTree.fromstring(svg(project, "all", "light")).findall(".//{*}text")
    title = next(float(text.get("y")) for text in texts if text.text == "d")
    ticks = [float(text.get("y")) for text in texts if text.text.startswith("100")]
    assert title - min(ticks) > 10.5  # the title's own height


@pytest.mark.parametrize(
    ("plot", "is_backed"),
    [
        ("ax.imshow([[0, 1]]); ax.plot([0, 1], 'k', label='fit'); ax.legend()", True),
        ("ax.bar(1, 1, color='k'); ax.figure.colorbar(ScalarMappable(cmap='Greys'), ax=ax)", True),
        ("ax.figure.colorbar(ax.scatter([0, 1], [0, 1], c=[0, 1], marker='x'))", True),
        ("ax.imshow([[0, 1]]); ax.scatter(0, 0, edgecolor='k', label='row'); ax.legend()", False),
    ],
)
def test_a_key_that_would_contradict_its_marks_stays_on_light_paper(project, plot, is_backed):
    script = f"from matplotlib.cm import ScalarMappable\ndef plot(ax): {plot}\nsave_fig('a', plot)"
    project.lesson("::: figure a\n:::", script)
    project.build()
    light, dark = (re.findall('="(#[0-9a-f]{6})"', svg(project, "a", t)) for t in ("light", "dark"))
    assert (dark == [colours.PAPER[0], *light]) == is_backed


def test_editors_can_read_the_signature():
    assert list(inspect.signature(save_fig).parameters) == ["name", "plot", "figsize"]
