"""Slips that would publish a private section are refused at their line, and plain uses are not."""

import pytest
from bad_input.press import compiled, press
from support.notebook import code, notebook, prose, raw

from lessonpress.model.results import Cell, CellOutput
from lessonpress.model.sources import Source
from lessonpress.stages.parse.lesson import read_lesson

CONFLICT = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> other"
LATER = "\n\n```\noutput\n```\n\n```python\nx = 2\n```"


def problems(body, name="01-one.md"):
    """The body starts on line 4."""
    text = body if name.endswith(".ipynb") else f"---\ntitle: One\n---\n{body}\n"
    report = read_lesson(Source(f"content/trees/{name}", text.encode()))[3]
    return "\n".join(f"{problem} ({problem.hint})" for problem in report.problems)


@pytest.mark.parametrize("name", ["pro", "instructor"])
@pytest.mark.parametrize("opening", ["python", " python", "{python}", "", "text", "markdown"])
@pytest.mark.parametrize("later", [LATER, "\n\n``` python\nx\n```", "\n\n```{python}\nx\n```"])
def test_an_open_fence_cannot_swallow_a_section(opening, name, later):
    told = problems(f"```{opening}\nx = 1\n\n::: {name}\nKey\n:::{later}")
    assert f'01-one.md:7: "::: {name}" would be published' in told


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("```python\nx = 1\n\n::: pro\nKey\n:::\n\ny = 2\n```", ':7: "::: pro" would be'),
        ("```\nx = 1\n\n::: pro\nKey\n:::\n\ny = 2\n```", 'mark the fence "markdown"'),
        ("```\n::: pro\nKey\n:::\noutput\n```", ':5: "::: pro" would be'),
        ("::: pro\n```python\n::: cell a\n:::\n```\n:::", ':6: this "::: cell" is inside a'),
        ("Text\n\n    Key\n    :::", ':7: this ":::" is indented'),
        ("::: note\nText :::\n\n::: pro\n:::\nKey\n:::", ':5: this ":::" is read as a part'),
        ("::: note instructor\nKey\n:::", ':4: "::: note instructor" hides nothing'),
        ("::: note pro\nKey\n:::", 'open a section with "::: pro"'),
        ("::: tip For the instructor\nKey\n:::", "hides nothing"),
        ("::: note Instructor's notes\nKey\n:::", "hides nothing"),
        ("::: note Marks (teachers only)\nKey\n:::", "hides nothing"),
        ("::: exercise instructor Marking minutes=5\nKey\n:::", "hides nothing"),
        ("::: exercise Count leaves pro minutes=5\nKey\n:::", "hides nothing"),
        ("::: pro\n::: note {.instructor}\nKey\n:::\n:::", ":5: "),
        ("::: {.instructor}\nKey\n:::", 'unknown block "{.instructor}"'),
        ("::: answer instructor\nKey\n:::", 'has no option "instructor"'),
        ("<!-- instructor -->\nKey\n<!-- /instructor -->", ":4: "),
        ('<div class="box instructor">\nKey\n</div>', "hides nothing"),
        ("<instructor>\nKey\n</instructor>", "hides nothing"),
        ("!!! instructor\n    Key", "hides nothing"),
        ("> [!INSTRUCTOR]\n> Key", "hides nothing"),
        (";;; pro\nKey\n;;;", "hides nothing"),
        ("## Marks {.instructor}", "hides nothing"),
        ("## Pruning {.pro}", "hides nothing"),
        ("!!! instructor Marking notes\n    Key", "hides nothing"),
        ('!!! note "Instructor only"\n    Key', "hides nothing"),
        ("> [!instructor] Marking notes\n> Key", "hides nothing"),
        (";;; instructor Marking notes\nKey\n;;;", "hides nothing"),
        ("\\:\\:\\: pro\nKey", "hides nothing"),
        ("<!-- instructor notes -->\nKey", "hides nothing"),
        ("<!-- paid -->\nKey", 'open a section with "::: pro"'),
        ("::: note For teachers\nKey\n:::", "hides nothing"),
        ("::: note Teacher notes\nKey\n:::", "hides nothing"),
        ("::: note paid\nKey\n:::", "hides nothing"),
        ("### BEGIN SOLUTION\nKey", 'open a section with "::: answer"'),
        (":::: pro\nA\n:::\nKey\n\n::: tip\nA\n::::", ':6: this would close ":::: pro"'),
        ("```markdown\nA\n\n::: pro\nKey\n:::\n```\nx\n```\n\n```\ny", ':7: "::: pro" would be'),
        ("<!-- old\n<!-- note -->\nKey\n-->", ":4: this comment holds another"),
        ("A <!-- old <!-- note --> Key -->", ":4: this comment holds another"),
        ("```{instructor}\nKey\n```", "hides nothing"),
        ("```{python}\n#| include: false\nkey = 1\n```", ":4: a fence is shown whole"),
        ("Text\n\n#| hide\nKey", ":6: "),
        (f"Text\n{CONFLICT}", ":5: this is a conflict marker"),
        (f"```python\n{CONFLICT}\n```", ":5: this is a conflict marker"),
        ("Text\n\n>>>>>>> other", ":6: this is a conflict marker"),
        ("```\n<<<<<<< HEAD\n```\n=======\n```\n>>>>>>> a\n```", ":5: this is a conflict marker"),
    ],
)
def test_refused(body, told):
    assert told in problems(body)


@pytest.mark.parametrize(
    "body",
    [
        "```markdown\nFree.\n\n::: pro\nPaid.\n:::\n```" + LATER,
        "```\n::: instructor\nNotes.\n:::\n```",
        "````\nFree.\n\n::: pro\n```python\nx\n```\n:::\n````",
        "```python\nopener = '::: pro'  # or ::: instructor\n#| echo: false\n```",
        "::: tip Pro tip\nA\n:::\n::: note Ask your instructor\nA\n:::",
        "::: tip Prune like a pro\nA\n:::\n::: example Pros and cons\nA\n:::",
        '::: note "For the instructor"\nA\n:::\n::: definition instructor\nA\n:::',
        "::: example Paid leave for teachers\nA\n:::\n::: example Instructor ratings\nA\n:::",
        "::: instructor\n::: note For the instructor\nA\n:::\n:::",
        "::: example Ratings by instructor\nA\n:::\n::: example Teachers\nA\n:::",
        ":::: pro\n::: note\nA\n::::\n::::\n::: answer\n### BEGIN SOLUTION\n:::",
        "!!! pro tip\n\n> [!NOTE] Ask your instructor\n\n<!-- paid for by a grant -->",
        "::: pro\nR has `:::` and stats:::lm.\n:::",
        '<!-- instructor: slow down here -->\n\n<li class="pro">Fast</li>\n\nPro\n: fast',
        f"```diff\n{CONFLICT}\n```\n\n```\n{CONFLICT}\n```",
        "Results\n=======\n\nGit writes `<<<<<<< HEAD`.",
    ],
)
def test_published(body):
    assert problems(body) == ""


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (notebook(prose("# A"), prose(f"Text\n{CONFLICT}")), "cell 2:2: this is a conflict"),
        (notebook(prose("# A"), prose("`<<<<<<< HEAD`")), "cell 2:1: this is a conflict"),
        (notebook(prose('<span style="color:red"><b><<<<<<< local</b></span>')), "a conflict"),
        (notebook(raw(f"---\ntitle: A\n{CONFLICT}\n---")), "cell 1:3: this is a conflict"),
        (notebook(prose("```\nx\n\n#| hide\nKey")), 'cell 1:4: "#| hide" is only text'),
        (notebook(*map(prose, ["<!-- old", "Key", "-->"])), "cell 1:1: this comment ends with"),
        (notebook(prose("# A"), access="pro"), '"access" protects nothing in a notebook'),
        (notebook(prose("# A"), lessonpress={"draft": True}), "protects nothing in a notebook"),
        (notebook(prose("```text\nx\n\n::: pro\nKey\n:::\n\n```\ny\n```")), 'cell 1:4: "::: pro"'),
    ],
    ids=lambda value: value[:30],
)
def test_refused_in_a_notebook(text, told):
    assert told in problems(text, "01-one.ipynb")


@pytest.mark.parametrize(
    ("front", "told"),
    [
        ("title: A\nsummary: 'It works\naccess: pro\nminutes: 5'", '"access" is read as part'),
        ("title: A\nobjectives:\n- Count\n- access: pro", "YAML finds a list or a key"),
        ("title: A\nobjectives:\n- '::: instructor Key :::'", ':4: "::: instructor" hides nothing'),
        ("title: A\n---\n- draft: true", '"draft" is below the front matter'),
    ],
)
def test_a_setting_that_is_read_as_text(front, told):
    assert told in press("Text", front=front).said


@pytest.mark.parametrize("label", ['"the key"', "“the key” fold", "<< 'the key' >>"])
def test_a_cell_placed_in_a_section_does_not_show_where_it_stands(label, tmp_path):
    section = prose(f"::: instructor\n::: cell {label}\n:::\n:::")
    text = notebook(prose("# A"), code("#| label: the key\nCANARY = 1"), section)
    pressed = press(text, cells=compiled(tmp_path, "one.ipynb", text), notebook=True)
    assert "cannot hold a value" in pressed.said if "<<" in label else "CANARY" not in pressed.prose


def test_a_merge_tools_copy_is_no_lesson():
    assert "one side of a conflict" in problems("Text", "01-one_REMOTE_4711.md")


def test_hide_input_for_the_whole_notebook(tmp_path):
    text = notebook(prose("# A"), code("x = 1"), hide_input=True)
    cells = compiled(tmp_path, "content/trees/01-one.ipynb", text)
    assert "highlight" not in press(text, cells=cells, notebook=True).prose


def test_conflicts_are_named_in_every_kind_of_file(project):
    project.lesson("Text", front="<<<<<<< HEAD\naccess: pro\n=======\n>>>>>>> a\ntitle: One")
    project.lesson("Text", f'text = """\n{CONFLICT}\n"""', name="02-two")
    skipped = code(f"x = 1\n{CONFLICT}", tags=["skip-execution"])
    project.write("content/trees/03-three.ipynb", notebook(prose("# A"), skipped))
    project.write("content/trees/course.yml", f"title: Trees\r\n{CONFLICT}\r\n")
    for name in ("css/own.css", "pages/plans.html", "static/terms.txt"):
        project.write(f"templates/{name}", f"\r\n{CONFLICT}\n".replace("HEAD\n", "HEAD\r\n"))
    printed = project.fails()
    places = ["01-one.md:2", "02-two.py:3", "03-three.ipynb:cell 2:2", "course.yml:2"]
    for place in [*places, "own.css:2", "plans.html:2", "terms.txt:2"]:
        assert f"{place}: this is a conflict marker" in printed


def test_a_section_in_a_scripts_markdown_is_refused_though_its_run_is_cached(project):
    path = "lessons_compute/trees/01-one.ipynb"
    project.lesson("Text", front="title: One\ndownload: true")
    project.write(path, notebook(prose("Marks"), code("key = 1"), prose("End")))
    project.build()
    project.write(path, notebook(prose("::: instructor"), code("key = 1"), prose(":::")))
    assert 'cell 1:1: "::: instructor" protects nothing' in project.fails()


def test_a_raw_cell_may_start_a_block():
    cells = prose("::: note"), raw("plain"), prose(":::"), raw("#| instructor\nKey")
    assert problems(notebook(*cells), "01-one.ipynb") == ""


def test_comments_in_a_table_row_or_a_formula_are_not_published():
    pressed = press("| a | b |\n|-|-|\n| x <!-- CANARY | CANARY --> | y |\n\n$$\nx % CANARY\n$$")
    assert not pressed.problems and "<td>y</td>" in pressed.prose
    assert not any(b"canary" in data.lower() for data in pressed.free.values())


def test_a_section_in_a_caption_or_in_displayed_markdown():
    output = CellOutput("markdown", "::: instructor\nKey\n:::")
    for cell in (Cell(1, "x", "a", "A ::: pro Key :::"), Cell(1, "x", "a", outputs=(output,))):
        assert "hides nothing in the caption" in press("::: cell a\n:::", cells=[cell]).said
        assert not press("::: instructor\n::: cell a\n:::\n:::", cells=[cell]).problems


def test_marks_in_files_that_are_public_as_a_whole(project):
    paid = project.lesson("Key", name="02-two", front="title: Two\naccess: pro")
    project.lesson("::: instructor\nKey\n:::", name="03-three")
    project.build("--instructor")
    project.write("templates/static/t/index.html", project.page("trees/three", "site-instructor"))
    (project.root / "templates/static/two.txt").symlink_to(paid)
    project.write("templates/static/fine.md", "```md\n::: pro\n```\n1 ::: Pro Wrestling")
    project.write("content/trees/course.yml", "title: T\ndescription: >\n  A\n  access: pro")
    project.write("content/trees/files/a.py", "x = 1\n# %% tags=['pro']\nkey = 1")
    project.write("content/trees/files/b.ipynb", notebook(code("x"), code("y", tags=["pro"])))
    project.write("content/trees/files/c.qmd", "A\n::: instructor\nKey\n:::")
    project.write("content/trees/files/fine.py", "#| pro\nkey = 1")
    links = "[a](files/a.py) [b](files/b.ipynb) [c](files/c.qmd)"
    project.lesson(f"{links}\n\n::: pro\n[d](files/fine.py)\n:::")
    printed = project.fails()
    places = ["t/index.html:", "two.txt:3", "course.yml:4", "a.py:2", "b.ipynb:cell 2", "c.qmd:2"]
    assert [place for place in places if place not in printed] == []
    assert "fine." not in printed
