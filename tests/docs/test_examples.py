"""The examples of the reference pages, as the lessons and theme of one site."""

import json
import re
import shlex

import pytest
from docs.manual import fences, read
from playwright.sync_api import expect
from support.downloads import carried, downloaded
from support.project import Project

MODEL = """
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier
flowers = load_iris(return_X_y=True, as_frame=True)
X_train, X_test, y_train, y_test = train_test_split(*flowers, random_state=0)
model = DecisionTreeClassifier(max_depth=2, random_state=0).fit(X_train, y_train)
"""


def joined(page, language):
    return "\n".join(fences(page, language))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("manual"))

    def lesson(name, body, script=None, front="title: Example"):
        project.lesson(body, script, name=f"01-{name}", front=front)

    lesson("readme", joined("../README.md", "markdown"), MODEL + joined("../README.md", "python"))
    lesson("scripts", "<< best >>\n\n::: figure gap\n:::", joined("scripts.md", "python"))
    by_hand = re.search(r'`(record\("rain".*)`', read("trees.md"))[1]
    body = joined("trees.md", "markdown") + "::: tree rain\n:::"
    lesson("trees", body, joined("trees.md", "python") + by_hand)
    lesson("cells", joined("notebooks.md", "markdown"), joined("notebooks.md", "python"))
    lesson("selling", joined("selling.md", "markdown"))

    project.write("content/trees/course.yml", joined("teaching.md", "yaml"))
    script, front = "record('left', 21)\nrecord('total', 50)", "title: Quiz\noutcomes: [A1]"
    lesson("teaching", joined("teaching.md", "markdown"), script, front)

    front, colab = fences("downloads.md", "yaml")
    project.write("content/site.yml", f"title: Manual\n{colab}")
    project.write("lessons_compute/helpers.py", "DATA = open('lessons_compute/data/a.csv').read()")
    project.write("lessons_compute/data/a.csv", "1")
    lesson("download", "Text.", "import helpers", front.strip("-\n"))

    for path, language in (
        ("css/brand.css", "css"),
        ("words.yml", "yaml"),
        ("lesson.html", "jinja"),
        ("js/spoiler.js", "js"),
        ("blocks/callout.html", "html+jinja"),
    ):
        project.write(f"templates/{path}", joined("theming.md", language))
    lesson("themed", '## First\n\n<p class="spoiler">The end.</p>')
    lesson("callout", joined("theming.md", "markdown"), "record('depth', 3)")

    assert project.command(*shlex.split(fences("selling.md", "sh")[0])[1:])[0] == 0
    project.build()
    return project


def test_the_readme(site):
    assert re.match(r"The tree scores \d\d\.\d%, which beats guessing", site.text("trees/readme"))


def test_a_block_of_ones_own(site):
    shown = "Keep it shallow A tree of depth 3 fits on one page. From the lab notes"
    assert site.text("trees/callout") == shown


def test_scripts(site):
    assert site.text("trees/scripts").startswith("0.88")
    assert 'alt="Test accuracy / Depth"' in site.prose("trees/scripts")


def test_trees_and_sliders(site):
    text = site.text("trees/trees")
    assert "all 150 flowers" in text
    assert "sets 50 setosas apart" in text
    assert "At depth 2, the tree is right about 96% of" in text
    assert "Raining?" in text


def test_cells(site):
    assert "Adding 10 numbers" in site.text("trees/cells")
    assert "<samp>45" in site.prose("trees/cells")


def test_downloads(site):
    files = carried(downloaded(site, "trees/download"))
    assert {"lessons_compute/helpers.py", "lessons_compute/data/a.csv"} <= files.keys()
    assert "/github/OWNER/REPO/blob/gh-pages/trees/download/" in site.page("trees/download")


def test_selling(site, reader):
    assert "Pruning the tree" in site.text("trees/selling")
    assert "Paid text, figures" not in site.page("trees/selling")
    keys = (site.root / "keys.txt").read_text().split()
    assert len(keys) == 100
    page = reader.open(site.site, "trees/selling/")
    page.get_by_text("I have a key").click()
    page.get_by_label("Licence key").fill(keys[0])
    page.get_by_role("button", name="Unlock").click()
    expect(page.locator(".prose")).to_contain_text("Paid text, figures", timeout=20_000)


def test_teaching(site, reader):
    page = reader.open(site.site, "trees/teaching/")
    quiz = page.locator(".quiz").last
    quiz.get_by_role("textbox").fill("21/50")
    quiz.get_by_role("button", name="Check").click()
    expect(quiz.get_by_text("Divide the leavers")).to_be_visible()

    page.evaluate(
        "text => localStorage[`lessonpress:progress:${new URL(Lessonpress.root).pathname}`] = text",
        json.dumps(json.loads(joined("teaching.md", "json"))).replace("entropy", "cells"),
    )
    page.goto(reader.address(site.site) + "trees/")
    resume = page.get_by_role("link", name="Continue where you left off")
    expect(resume).to_be_visible()


def test_theming(site, reader):
    page = reader.open(site.site, "trees/themed/")
    expect(page.locator("h2.part")).to_have_text("Partie 1 First")
    expect(page.get_by_role("link", name="More courses")).to_have_css("color", "rgb(138, 45, 59)")
    page.locator(".spoiler").click()
    expect(page.locator(".spoiler")).to_have_class("spoiler shown")
