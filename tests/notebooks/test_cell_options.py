"""A cell's `#|` options, tags and metadata, in scripts and in notebooks."""

import re

import pytest
from bad_input.press import press
from support.notebook import code, notebook, prose

from lessonpress.model.results import Cell, CellOptions
from lessonpress.syntax.cells.options import read_header
from lessonpress.syntax.cells.tags import marker_tags, metadata_tags

PATH = "content/trees/01-one.ipynb"
CELLS = {
    "echo": "#| echo: false\nprint('only ' + 'output')  # CANARY",
    "output": "#| output: false\nprint('CAN' + 'ARY')",
    "eval": "#| eval: false\nprint('CAN' + 'ARY')\nraise SystemExit(1)",
    "error": "#| error: true\nprint('before')\n1 / 0\nprint('CAN' + 'ARY')",
    "fold": '#| code-fold: true\n#| code-summary: "How it is done"\n#| fig-cap: A *sum*\n1 + 1',
    "line": "key = 'CANARY'  #| hide_line\nlen(key)",
    "both": "#| tags: [hide-cell]\n3 + 4",
}
HIDDEN = [f"{line}\nprint('CANARY')" for line in ("#| include: false", "#|hide", "#| export")]


def check_options(project):
    assert re.findall(r"<samp>(.*?)</samp>", project.prose(), re.DOTALL) == [
        "only output",
        "before\nZeroDivisionError: division by zero",
        "2",
        "6",
        "7",
    ]
    assert "raise SystemExit(1)" in project.text()
    assert "A <em>sum</em>" in project.prose()
    assert re.findall(r"<summary>(.*?)</summary>", project.prose()) == [
        "How it is done",
        "Show the code",
        "Show the output",
    ]
    assert not any(b"canary" in data.lower() for data in project.files().values())


def test_options_in_a_script(project):
    cells = [f"#| label: {label}\n{source}" for label, source in CELLS.items()]
    script = "".join(f"# %%\n{cell}\n" for cell in [*HIDDEN, *cells])
    project.lesson("".join(f"::: cell {label}\n:::\n" for label in CELLS), script)
    project.build()
    check_options(project)


def test_options_and_tags_in_a_notebook(project):
    private = [
        prose("CANARY paid words", tags=["Pro"]),
        code("print('CANARY paid')", tags=["pro"]),
        code("print('CANARY marks')", tags=["instructor"]),
        prose("CANARY notes", tags=["instructor"]) | {"cell_type": "raw"},
        prose("#| hide\nCANARY gone"),
        prose("CANARY gone", tags=["remove_input"]),
    ]
    cells = map(code, [*HIDDEN, *CELLS.values()])
    project.write(PATH, notebook(prose("# One"), *cells, *private))
    project.build()
    check_options(project)
    assert project.prose().count("paid-1.html") == 1 and "paid-2.html" not in project.prose()
    project.build("--instructor")
    text = project.text(site="site-instructor")
    assert set(re.findall(r"CANARY (\w+)", text)) == {"paid", "marks", "notes"}


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("# | echo: False  # as formatted", {"no_code": True}),
        ("#|echo:false", {"no_code": True}),
        ("#| echo=FALSE", {"no_code": True}),
        ("%%time\n#| include: 'no'", {"hidden": True}),
        ("#| caption: Words\n#| hide", {"hidden": True}),
        ("#| caption: Words\n#|   include: false", {"hidden": True}),
        ("# A note\n# HIDE", {"hidden": True}),
        ("#| default_exp core", {"hidden": True}),
        ("#| tags:\n#|   - remove_output\n#|   - pro", {"no_output": True, "audience": "pro"}),
        ("#| tags: [a,\n#|   'pro']", {"audience": "pro"}),
        ("#| instructor", {"audience": "instructor"}),
        ("#| fig-alt: |\n#|   Two bars:\n#|   one tall", {"alt": "Two bars: one tall"}),
        ("def f():\n    ### BEGIN SOLUTION\n    return 1", {"solution": True}),
        ("# Instructor only", {"solution": True}),
        ("#| echo: true\n#| warning: false\n#| exports", {}),
        ("# SOLUTION\n# teacher\nname = 1  # instructor", {}),
        ("#| caption: The\n#|   error: a mean\n#| of squares", {}),
        ("y = 2  # SOLUTION", {"solution": True}),
        ("# | Note: a boxed comment |\ny = 2\n#| A banner", {}),
        ("# Hide the axes\n# Solution\n# | a | b |\n# |---|---|", {}),
        ("s = '''\n#| hide\n# hide\n'''\nt = '#| hide'", {}),
    ],
)
def test_spellings(source, wanted):
    found = read_header(f"{source}\nx = 1")
    assert (found.options, found.problems) == (CellOptions(**wanted), ())


def test_a_table_in_a_comment_is_kept():
    assert read_header("# | a | b |\n# |---|---|\nx").shown == "# | a | b |\n# |---|---|\nx"


@pytest.mark.parametrize(
    ("tags", "wanted"),
    [
        (marker_tags(' Marks tags=["a", "instructor"] b=1'), {"audience": "instructor"}),
        (marker_tags(' {"tags": ["removeCell"]}'), {"hidden": True}),
        (marker_tags(" tags=['pro'] hide_input=true"), {"audience": "pro", "no_code": True}),
        (marker_tags(" instructor"), {"audience": "instructor"}),
        (marker_tags(" Pros and cons: hide or show"), {}),
        (metadata_tags({"tags": ["pro, hide_input"]}, True), {"audience": "pro", "folded": True}),
        (metadata_tags({"nbgrader": {"solution": True}}, True), {"solution": True}),
        (metadata_tags({"nbsphinx": "hidden"}, False), {"hidden": True}),
        (metadata_tags({"hideCode": True, "hideOutput": False}, True), {"no_code": True}),
        (metadata_tags({"hidden": True, "tags": ["parameters", "remove-stderr"]}, True), {}),
        (("instructions", "nbval-skip", "prod", "scroll-output", "exercise"), {}),
    ],
)
def test_metadata(tags, wanted):
    found = read_header("x = 1", tags)
    assert (found.options, found.problems) == (CellOptions(**wanted), ())


@pytest.mark.parametrize(
    ("source", "tags", "told"),
    [
        ("#| inclde: false", (), 'unknown cell option "inclde" did you mean "include"?'),
        ('#| "echo": false', (), "cannot be read"),
        ("#| hdie", (), 'did you mean "hide"?'),
        ("#| fig-width: 6", (), "figsize="),
        ("#| output: asis", (), '"output" cannot be "asis"'),
        ("#| echo: flase", (), '"echo" cannot be "flase"'),
        ("#| label: a\n#| label: b", (), "has a label already"),
        ("x = 1\n#| include: false", (), "has no effect below code"),
        ("x = 1\n# hide", (), "has no effect below code"),
        ("x = 1  #| hide", (), "has no effect below code"),
        ("def f():\n    # %% tags=['instructor']", (), "no cell starts here"),
        ("# % tags=['pro']", (), "no cell starts here"),
        ("x = 1\n# + tags=['remove-cell']\n# %% Next\n# + pro", (), "no cell starts here"),
        ("", marker_tags(" Instructor only"), 'tag "instructor-only" would have no effect'),
        ("", ("instuctor",), 'did you mean "instructor"?'),
        ("", ("teachers-only",), 'write "instructor" or "pro"'),
        ("", ("hide",), 'write "remove-cell"'),
    ],
)
def test_what_would_be_ignored_is_refused(source, tags, told):
    ((_, message, hint),) = read_header(f"{source}\ny = 2", tags).problems
    assert told in f"{message} {hint}"


@pytest.mark.parametrize(
    ("options", "section", "is_refused"),
    [
        ({"audience": "instructor"}, "pro", True),
        ({"audience": "instructor"}, "instructor", False),
        ({"audience": "pro"}, "answer", True),
        ({"audience": "pro"}, "pro", False),
        ({"solution": True}, "note", True),
        ({"solution": True}, "answer", False),
        ({"solution": True, "folded": True, "output_folded": True}, "note", False),
    ],
)
def test_a_private_cell_shows_only_in_its_section(options, section, is_refused):
    cell = Cell(1, "x", "a", "", CellOptions(**options))
    pressed = press(f"::: {section}\n::: cell a\n:::\n:::", cells=[cell])
    assert ("would be published" in pressed.said) == is_refused == bool(pressed.problems)


@pytest.mark.parametrize(
    ("cells", "told"),
    [
        ([prose("Text", tags=["instructors"])], 'cell 1:1: the tag "instructors" would have no'),
        ([prose("Text", nbgrader={"solution": True})], "cell 1:1: this cell is marked as a sol"),
        ([prose("Text", tags=["hide-cell"])], "cell 1:1: only a code cell can be folded"),
        ([prose("::: note"), prose(":::\nText", tags=["pro"])], "cell 2:1: a block is only partly"),
        ([prose("---\ntitle: A\n---", tags=["pro"])], "does not cover the front matter"),
    ],
)
def test_tags_on_prose_that_cannot_be_obeyed(cells, told):
    assert told in press(notebook(*cells), notebook=True).said
