"""Front matter, .yml files and the layout of a project."""

import pytest


@pytest.mark.parametrize("title", ["2024", "1.10", "2027-01-02", "No", "true", "null"])
def test_a_title_is_kept_as_typed(project, title):
    project.lesson("Text.", front=f"title: {title}")
    project.build()
    assert f"<h1>{title}</h1>" in project.page()


@pytest.mark.parametrize(
    ("front", "line", "said"),
    [
        ("title: A\nsumary: B", 3, 'did you mean "summary"?'),
        ("summary: B", 1, 'no "title"'),
        ("title: Trees: a start", 2, "in quotes"),
        ("title: A\nobjectives:\n  - Know this: that", 3, "in quotes"),
        ("title: A\naccess: paid", 3, "free or pro"),
        ("title: A\naccess:", 3, "free or pro"),
        ("title: A\nminutes: ten", 3, "whole number"),
        ("title: A\ntitle: B", 3, "given twice"),
        ("title: A\nprerequisites: [onne]", 3, 'did you mean "trees/one"?'),
        ("title: A\nuses: {last: gone}", 3, "no published lesson with a script"),
        ("title: A\noutcomes: [A1]", 3, 'no outcome "A1"'),
    ],
)
def test_bad_front_matter_names_its_line_and_cause(project, front, line, said):
    project.lesson("Text.", front=front)
    printed = project.fails()
    assert f"content/trees/01-one.md:{line}: " in printed
    assert said in printed


def test_an_unknown_key_in_a_yml_file_names_the_nearest(project):
    project.lesson("Text.")
    project.write("content/site.yml", "title: A\nbuy-url: https://example.com")
    project.write("content/trees/course.yml", "title: A\ndescripton: B")
    printed = project.fails()
    assert 'content/site.yml:2: unknown key "buy-url"' in printed
    assert 'did you mean "description"?' in printed


def test_numbers_order_lessons_and_stay_out_of_addresses(project):
    for name in ("10-last", "1-first", "2-café crème"):
        project.lesson("Text.", name=name, front=f"title: Title {name}")
    project.build()
    overview = project.page("trees")
    places = [overview.rindex(f"Title {n}") for n in ("1-first", "2-café", "10-last")]
    assert places == sorted(places)
    assert 'href="caf%C3%A9-cr%C3%A8me/index.html"' in overview
    assert project.text("trees/café-crème") == "Text."


def test_a_draft_is_not_published_or_run(project):
    project.lesson("Text.")
    project.lesson("<< unfinished", "raise SystemExit(3)", "02-soon", "title: Soon\ndraft: yes")
    project.build()
    assert not any(b"Soon" in data for data in project.files().values())


def test_two_lessons_with_one_address_and_a_stray_script_are_reported(project):
    project.lesson("Text.")
    project.lesson("Text.", name="02-One")
    project.write("lessons_compute/trees/01-onne.py", 'record("n", 1)')
    printed = project.fails()
    assert "02-One.md:1: content/trees/01-one.md has the same address" in printed
    assert "01-onne.py:1: this script records values" in printed


def test_a_lesson_in_a_subfolder_is_reported(project):
    project.lesson("Text.")
    project.lesson("Old.", name="_old/01-old")
    project.build()
    project.lesson("Lost.", name="week-2/01-lost")
    assert "week-2/01-lost.md:1: a lesson in a subfolder" in project.fails()
