"""The course in this repository: built once from a copy, then read and run as a student would."""

import ast
import json
import re
import shutil
from pathlib import Path

import nbformat
import pytest
from support.downloads import downloaded, run
from support.project import Project

from lessonpress.blocks import BUILT_IN

REPOSITORY = Path(__file__).parents[2]
COURSE = "decision-trees"
FILES = {file.stem[3:]: file for file in sorted((REPOSITORY / "content" / COURSE).glob("[0-9]*"))}
PARTLY_PAID = {
    "a-model-made-of-questions",
    "reading-a-tree",
    "is-the-model-worth-using",
    "many-trees",
}
ONLY_IN_ANSWERS = {"noise_train", "at_60"}  # a download must not give these away
WHOLE = "site-instructor"  # the edition that shows paid parts without a key
STUDENTS_WORDS = """prose => {
  prose.querySelectorAll(".marked-instructor, .cell, .tree-diagram, svg, button")
    .forEach(element => element.remove());
  return prose.innerText.split(/\\s+/).filter(word => /\\w/.test(word)).length;
}"""

each_lesson = pytest.mark.parametrize("slug", FILES)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("course"))
    shutil.rmtree(project.root / "content")
    for folder in ("content", "lessons_compute", "templates"):
        shutil.copytree(REPOSITORY / folder, project.root / folder)
    project.build()
    project.build("--instructor")
    return project


def source(slug):
    text = FILES[slug].read_text("utf-8")
    if FILES[slug].suffix == ".md":
        return text
    return "\n".join(cell.source for cell in nbformat.reads(text, 4).cells)


def blocks(slug):
    return set(re.findall(r"^::: (\w+)", source(slug), re.MULTILINE))


def records(course, slug):
    done = course.process("records", f"{COURSE}/{slug}", "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_strict_check_has_no_advice(course):
    status, printed = course.command("check", "--strict")
    assert status == 0, printed
    assert "8 lessons" in printed


def test_every_block_is_used():
    assert set().union(*map(blocks, FILES)) == set(BUILT_IN)


@each_lesson
def test_a_lesson_has_its_parts(slug):
    text = source(slug)
    assert blocks(slug) >= {"definition", "quiz", "mistake", "exercise", "answer", "instructor"}
    assert re.search(r"^::: (slider|tree .*\btrace\b)", text, re.MULTILINE)
    assert text.count("<< assert ") >= 2
    assert re.search(r"^objectives:\n  - ", text, re.MULTILINE)
    assert all(" alt=" in line for line in re.findall(r"^::: figure.*", text, re.MULTILINE))


@each_lesson
def test_a_lesson_fits_a_phone_and_a_sitting(course, reader, slug):
    page = reader.open(course.root / WHOLE, f"{COURSE}/{slug}/", width=360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert 1000 <= page.locator(".lesson > .prose").evaluate(STUDENTS_WORDS) <= 1800


@each_lesson
def test_a_lesson_has_either_a_wall_or_a_public_notebook(course, slug):
    is_paid = slug in PARTLY_PAID
    assert ("data-paid=" in course.page(f"{COURSE}/{slug}")) == is_paid
    assert (course.site / COURSE / slug / f"{slug}.ipynb").exists() != is_paid


def test_the_entropy_lesson_shows_the_textbook_figures(course):
    text = course.text(f"{COURSE}/choosing-a-question")
    assert "they make 0.9710 bits" in text
    assert "the question removes 0.4200 bits" in text
    assert "the gain is only 0.0200 bits" in text


def test_the_tuning_class_fills_ninety_minutes(course):
    assert "Total90" in course.text(f"{COURSE}/tuning-honestly", WHOLE)


def test_the_notebook_lesson_is_saved_without_outputs():
    notebook = nbformat.read(FILES["perfect-on-what-it-has-seen"], 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)


def test_the_home_page_leads_to_the_course_and_the_plans(course, reader):
    page = reader.open(course.site, "")
    page.get_by_role("link", name="sample plans page").click()
    assert page.locator("h1").inner_text() == "Plans"
    page.go_back()
    page.get_by_role("link", name="Start with lesson 1").click()
    assert page.locator("h1").inner_text() == "A model made of questions"


@each_lesson
def test_a_downloaded_notebook_gives_the_pages_numbers(course, tmp_path, slug):
    printed = run(downloaded(course, f"{COURSE}/{slug}", WHOLE), tmp_path / "empty")
    shown = dict(re.findall(r"^(\w+) =(.*(?:\n  .*)*)", printed, re.MULTILINE))
    on_the_page = {k: v for k, v in records(course, slug).items() if k not in ONLY_IN_ANSWERS}
    assert shown.keys() == on_the_page.keys()
    for key, value in on_the_page.items():
        if isinstance(value, dict) and "q" in value:
            assert f"{value['q']}  ({value['note']})" in shown[key]
        elif not shown[key].endswith("..."):  # a long table is cut short
            in_the_notebook = ast.literal_eval(re.sub(r"\bnan\b", "None", shown[key].strip()))
            assert numbers(in_the_notebook) == pytest.approx(numbers(value)), key


def numbers(value):
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value)]
    if isinstance(value, list):
        return [number for item in value for number in numbers(item)]
    return [value] if isinstance(value, int | float) else []
