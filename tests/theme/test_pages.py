"""Every kind of page: accessible, still, small, and usable without a server or JavaScript."""

import gzip
import json
import re

import pytest
from playwright.sync_api import expect
from support.audits import late_script_shift, layout_shift, violations
from theme.actions import choose, search, unlock

PAGES = ("", "trees/", "trees/one/", "trees/two/", "trees/glossary/", "404.html")
LOOKS = [(width, scheme) for width in (360, 1280) for scheme in ("light", "dark")]
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
LIGHT, DARK = "rgb(253, 252, 249)", "rgb(23, 24, 28)"


def assert_sound(page, within=None):
    assert violations(page, within, runOnly=WCAG) == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


@pytest.mark.parametrize(("width", "scheme"), LOOKS)
def test_every_kind_of_page_is_accessible_and_still(reader, sample, width, scheme):
    page = reader.open(sample.site, "", width, color_scheme=scheme)
    addresses = [reader.address(sample.site) + path for path in PAGES]
    addresses += [reader.address(sample.instructor_site) + path for path in PAGES[1:3]]
    for address in addresses:
        page.goto(address)
        assert layout_shift(page) < 0.02, address
        assert_sound(page)


@pytest.mark.parametrize(("width", "scheme"), LOOKS)
def test_open_widgets_are_accessible(reader, sample, width, scheme):
    page = reader.open(sample.site, width=width, color_scheme=scheme)
    choose(page.locator("#one"), "Churns")
    choose(page.locator("#several"), "Its depth", "The rows in a leaf")
    assert_sound(page, ".quiz")
    page.locator("a.term").first.click()
    assert_sound(page, ".term-card")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Enlarge the figure").click()
    assert_sound(page, "dialog")
    page.keyboard.press("Escape")
    expect(search(page, "leaf").locator("mark").first).to_be_visible()
    assert_sound(page, "dialog")
    page.keyboard.press("Escape")
    if width == 360:
        page.get_by_role("button", name="Contents").click()
        assert_sound(page, "nav")


def test_nothing_moves_when_the_script_is_late(reader, sample):
    page = reader.open(sample.site, width=360)
    choose(page.locator("#one"), "Stays")
    page.keyboard.press("End")
    expect(page.get_by_label("I have finished")).to_be_checked()
    for path in ("trees/", "trees/one/"):
        assert late_script_shift(page, reader.address(sample.site) + path) < 0.02, path
        assert layout_shift(page) < 0.02, path


def test_a_lesson_loads_at_most_30_kb_of_css_and_javascript(reader, sample):
    page = reader.open(sample.site)
    loaded = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    paths = re.findall(r"(assets/\S+?\.(?:css|js))\b", " ".join(loaded))
    assert sorted(paths) == ["assets/site.css", "assets/site.js", "assets/start.js"]
    files = ((sample.site / path).read_bytes() for path in paths)
    assert sum(len(gzip.compress(data, compresslevel=9)) for data in files) <= 30_000


def test_the_switch_overrules_the_system_and_print_is_light(reader, sample):
    page = reader.open(sample.site, color_scheme="light")
    expect(page.locator("body")).to_have_css("background-color", LIGHT)
    page.get_by_role("button", name="Dark theme").press("Enter")
    page.route("**/site.js*", lambda route: route.fulfill(body="", content_type="text/javascript"))
    page.reload()  # with no late script, so the choice was applied before the first paint
    expect(page.locator("body")).to_have_css("background-color", DARK)
    expect(page.locator(".figure img:visible")).to_have_attribute("src", "one.gap.dark.svg")
    page.emulate_media(media="print", color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator(".figure img:visible")).to_have_attribute("src", "one.gap.light.svg")


def test_a_handout_has_the_questions_without_controls_or_answers(reader, sample):
    page = reader.open(sample.site, width=680)
    page.emulate_media(media="print")
    expect(page.locator("button:visible, nav:visible, .answer:visible")).to_have_count(0)
    expect(page.get_by_text("Raise the depth to five.")).to_be_visible()
    cut_off = "boxes => boxes.filter((box) => box.scrollWidth > box.clientWidth).length"
    assert page.locator("pre, .scroll").evaluate_all(cut_off) == 0
    page.goto(reader.address(sample.instructor_site) + "trees/one/")
    expect(page.get_by_text("The score drops.")).to_be_visible()


def test_a_phone_without_javascript_has_navigation_and_answers(reader, sample):
    page = reader.open(sample.site, width=360, java_script_enabled=False)
    expect(page.locator("button:visible")).to_have_count(1)
    page.locator("#one").get_by_text("Show the answer").click()
    expect(page.locator("#one .answer")).to_contain_text("Answer: Stays", use_inner_text=True)
    expect(page.get_by_text("The bill is only asked about")).to_be_visible()
    page.get_by_role("button", name="Contents").click()
    page.get_by_role("navigation").get_by_text("Choosing a question").click()
    page.locator("a.term").first.click()
    expect(page.locator(":target dt")).to_have_text("Leaf")


def test_a_site_opened_from_disk_is_styled_linked_and_searchable(reader, sample):
    page = reader.open(sample.site, "")
    page.goto((sample.site / "index.html").as_uri())
    page.get_by_role("link", name="Decision trees").click()
    page.get_by_role("link", name="Start the course").click()
    expect(page.locator("body")).to_have_css("background-color", LIGHT)
    search(page, "mixed groups").first.click()
    expect(page).to_have_url((sample.site / "trees/two/index.html").as_uri() + "#mixed-groups")


def test_unlocked_text_is_accessible(reader, sample):
    page = reader.open(sample.site, "trees/two/", 360)
    unlock(page, sample.key)
    assert_sound(page)


def test_a_right_to_left_language_mirrors_the_page(reader, project):
    project.write("content/site.yml", "title: أشجار\nlanguage: ar\n")
    project.write("templates/words.yml", "part: الجزء {number}\n")
    project.lesson("## سؤال\n\nشجرة من الأسئلة\n\n```\nx = 1\n```", front="title: " + "شجرة" * 30)
    project.build()
    page = reader.open(project.site)
    expect(page.locator("html")).to_have_attribute("lang", "ar")
    expect(page.locator("h2")).to_contain_text("الجزء 1")
    expect(page.locator("pre")).to_have_css("direction", "ltr")
    assert page.locator("nav").bounding_box()["x"] > page.locator("main").bounding_box()["x"]
    page.set_viewport_size({"width": 360, "height": 800})
    assert_sound(page)


def test_a_project_extends_a_template_and_changes_a_colour(reader, project):
    extended = '{% extends "lesson.html" %}{% block body %}<p>Hello</p>{{ super() }}{% endblock %}'
    project.write("templates/lesson.html", extended)
    project.write("templates/css/brand.css", ":root { --accent: light-dark(#800000, #fcc); }")
    project.lesson("Words.")
    project.build()
    assert project.text() == "HelloWords."
    expect(reader.open(project.site).locator("main a").first).to_have_css("color", "rgb(128, 0, 0)")


def test_pages_describe_themselves_to_other_programs(sample):
    def data(path):
        return json.loads(re.search(r'ld\+json">(.*?)</script>', sample.page(path))[1])

    address = "https://example.com/ml/autumn/trees/one/"
    assert f'<link rel="canonical" href="{address}">' in sample.page()
    assert f"<loc>{address}</loc>" in (sample.site / "sitemap.xml").read_text()
    assert "issues/new?body=https%3A%2F%2Fexample.com%2Fml%2Fautumn%2Ftrees%2Fone" in sample.page()
    assert data("trees")["@type"] == "Course"
    lesson = data("trees/one")
    assert (lesson["@type"], lesson["timeRequired"]) == ("LearningResource", "PT12M")
    assert data("trees/two")["isAccessibleForFree"] is False


def test_the_instructor_has_a_timetable_and_outcomes_that_readers_lack(reader, sample):
    page = reader.open(sample.instructor_site)
    rows = ["0 Grow a deeper tree 10", "10 Prune it 15"]
    expect(page.locator(".timetable tbody tr")).to_have_text(rows, use_inner_text=True)
    expect(page.locator("#one .answer")).to_have_attribute("open", "")
    page.get_by_role("link", name="Course overview").click()
    served = page.locator(".outcomes td:last-child")
    expect(served).to_have_text(["1. A model made of questions", "No lesson yet"])
    public = b"".join(sample.files().values())
    assert b"Hand out the cards" not in public
    assert b"Read a fitted tree aloud" not in public
