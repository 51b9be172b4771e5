"""Hostile text stays text in every output, and every kind of page is valid HTML."""

import json
import os
import subprocess
from urllib.parse import quote
from xml.etree import ElementTree

import html5lib
import pytest
from bad_input import hostile
from bad_input.hostile import FOLDER, TEXT
from bad_input.press import press
from markdown_it import MarkdownIt
from playwright.sync_api import expect
from support.project import Project
from theme.actions import search, unlock

LESSON = quote(f"{FOLDER}/{FOLDER}/")
ESCAPED = "zz, [zz], [href^='javascript:']"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("hostile"))
    hostile.write(project)
    assert project.command("keys", "new", "1", "--out", "keys.txt")[0] == 0
    project.build()
    project.build("--instructor")
    return project


def files(project, pattern):
    found = sorted(project.root.glob(f"site*/**/{pattern}"))
    assert found
    return found


def assert_only_text(tree):
    for element in tree.iter():
        assert not str(element.tag).endswith("zz")
        assert "zz" not in element.attrib
        assert not element.get("href", "").startswith("javascript:")


def test_pages_parse_without_error_and_hold_the_text_as_text(site):
    for path in files(site, "*.html"):
        parser = html5lib.HTMLParser(namespaceHTMLElements=False)
        page = parser.parse(path.read_text("utf-8"))
        assert parser.errors == [], path
        assert_only_text(page)
        assert TEXT in page.findtext("head/title")
        ids = [element.get("id") for element in page.iterfind(".//*[@id]")]
        assert len(ids) == len(set(ids)), path
        for data in page.iterfind(".//script[@type='application/ld+json']"):
            assert json.loads(data.text)["name"] == TEXT


def test_figures_and_the_sitemap_are_well_formed(site):
    for path in files(site, "*.svg") + files(site, "*.xml"):
        assert_only_text(ElementTree.parse(path))


def test_a_downloaded_notebook_holds_the_text_as_text(site):
    markdown = MarkdownIt("commonmark").enable("table")
    for path in files(site, "*.ipynb"):
        cells = json.loads(path.read_text("utf-8"))["cells"]
        prose = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
        page = html5lib.parse("".join(map(markdown.render, prose)))
        assert_only_text(page)
        assert f"Value: {TEXT}" in "".join(page.itertext())


def test_widgets_show_the_text_as_text_under_a_strict_policy(site, reader):
    page = reader.open(site.site, LESSON)
    expect(page.locator("h1")).to_have_text(TEXT)
    assert TEXT in search(page, TEXT).first.text_content()
    page.get_by_role("searchbox").fill(f"nowhere {TEXT}")
    expect(page.locator("dialog.search li")).to_have_count(0)
    assert page.locator(ESCAPED).count() == 0
    page.reload()
    page.locator(".slider input").press("End")
    expect(page.locator(".slider-state")).to_contain_text(f"Row {TEXT}2")
    for field in page.locator("#fitted input").all():
        field.fill("1")
    expect(page.locator("#fitted").get_by_role("status")).to_contain_text(TEXT)
    unlock(page, (site.root / "keys.txt").read_text().strip())
    expect(page.locator(".paid")).to_contain_text(f"Paid: {TEXT}")
    page.locator("a.term").first.click()
    expect(page.get_by_text(f"Means {TEXT}").first).to_be_visible()
    assert page.locator(ESCAPED).count() == 0
    page.wait_for_load_state("networkidle")
    for path in files(site, "*.html"):
        edition, *rest = path.relative_to(site.root).parts
        if rest != ["404.html"]:  # its addresses start from the site's `url`
            page.goto(reader.address(site.root / edition) + quote("/".join(rest)))
            assert page.locator(ESCAPED).count() == 0


@pytest.mark.skipif("VNU_JAR" not in os.environ, reason="VNU_JAR names the Nu validator's vnu.jar")
def test_the_nu_validator_finds_no_error(site):
    site.write("invalid.html", "<!doctype html><title>A</title><p><zz></zz>")  # it must object
    command = ["java", "-jar", os.environ["VNU_JAR"], "--errors-only", "--skip-non-html"]
    command += ["--also-check-svg", "invalid.html", "site", "site-instructor"]
    errors = subprocess.run(command, cwd=site.root, capture_output=True, encoding="utf-8").stderr
    assert errors
    assert [line for line in errors.splitlines() if "invalid.html" not in line] == []


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("[a](<< address >>)", "a link cannot lead to"),
        ("<a href=<< address >>>\na</a>\n\n<p><a href=<< address >>>a</a></p>", "cannot lead to"),
        ('<p><a title="a"href="<< address >>">a</a></p>', "a link cannot lead to"),
        ('<form action="<< address >>"></form>', "takes only numbers"),
        ("<b onclick=\"f('<< text >>')\">a</b>", "takes only numbers"),
        ('<iframe srcdoc="<< text >>"></iframe>', "takes only numbers"),
        ("A <script>a = << text >></script>", "where it would be code"),
    ],
)
def test_a_value_is_refused_where_it_would_be_code(written, said):
    assert said in press(written, {"text": TEXT, "address": hostile.ADDRESS}).said


@pytest.mark.parametrize("written", ["<p <<v>>>a</p>", "<p><b<<v>>></p>", '<p><b title="<<v>>'])
def test_a_value_never_completes_a_tag(written):
    pressed = press(written, {"v": " zz=1 "})
    assert pressed.said == ""
    assert_only_text(html5lib.parse(pressed.prose + '">'))
