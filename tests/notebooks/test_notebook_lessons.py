"""A notebook as a whole lesson."""

import io
import re
from base64 import b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from support.notebook import code, notebook, prose, raw
from support.project import Project

from lessonpress.model.document import plain, walk_by_audience
from lessonpress.model.sources import Source
from lessonpress.stages.parse.lesson import read_lesson
from lessonpress.syntax.cells.source import code_cells

PATH = "content/trees/01-one.ipynb"


def picture(colour):
    file = io.BytesIO()
    Image.new("RGB", (40, 20), colour).save(file, "png")
    return file.getvalue()


def attached(colour):
    return {"my image.png": {"image/png": b64encode(picture(colour)).decode()}}


ORDINARY = notebook(
    prose(
        '<a href="https://colab.research.google.com/github/a/b/blob/main/c.ipynb">'
        '<img src="https://colab.research.google.com/assets/colab-badge.svg" alt="Open"/></a>'
    ),
    prose("# Counting *birds*\n\nSee [below](#More-Birds) or [the top](#Counting-birds)."),
    prose("#### Set-up\n\n- a list (from https://a.test/b_(c))."),
    prose("    indented code"),
    code(
        "%matplotlib inline\nrows = open('birds.csv').read().split()\nlen(rows)",
        outputs=[{"output_type": "stream", "name": "stdout", "text": "STORED"}],
    ),
    code("print('NO' + 'CELL')", tags=["remove-cell"]),
    code("print('only' + ' output')", tags=["remove_input"]),
    code("print('NO' + 'OUTPUT')", tags=["remove-output"]),
    code("#@title A solution { display-mode: 'form' }\nn = 3 #@param", cellView="form"),
    code("1 / 0", tags=["raises-exception"]),
    code("import google.colab", tags=["skip-execution"]),
    code(""),
    raw("A licence, as *plain* text."),
    prose(r"$\newcommand{\R}{\mathbb{R}}$"),
    prose(
        r"""
        # More Birds

        ## Maths

        $ x + y $, $x \in \R$, \(a\), \\(b\\), $9 or $15 and

        \begin{align}
        a &= b \\
        c &= d
        \end{align}

        ```python
        never_closed = True
        """
    ),
    prose(
        """
        <div class="alert alert-info" style="color: red" onclick="go()">
        <b>Note:</b> $k^2$ <font color="red">grows
        """
    ),
    prose(
        "<style>p { color: red }</style>\n\n</div><script>go()</script>\n\n<center>Middle</center>"
    ),
    prose("![A red box](attachment:my%20image.png)", attachments=attached("red")),
    prose(
        '<img src="local.png" width="20px" style="float: left">\n\n![A map](https://a.test/m.png)'
    ),
)


@pytest.fixture(scope="module")
def ordinary(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("ordinary"))
    project.write(PATH, ORDINARY)
    project.write("content/trees/birds.csv", "owl\nwren\n")
    project.write("content/trees/local.png", picture("blue"))
    project.build()
    return project


def test_the_leading_heading_is_the_title_and_the_rest_form_an_outline(ordinary):
    assert "<title>Counting birds" in ordinary.page()
    assert re.findall(r'<h(\d) id="([\w-]+)"', ordinary.prose()) == [
        ("2", "set-up"),
        ("2", "more-birds"),
        ("3", "maths"),
    ]
    assert '#more-birds">below</a> or the top' in ordinary.prose()


def test_cells_show_in_place_as_their_tags_say(ordinary):
    assert re.findall(r"<samp>(.*?)</samp>", ordinary.prose()) == [
        "2",
        "only output",
        "ZeroDivisionError: division by zero",
    ]
    assert "'only'" not in ordinary.text()
    assert "'CELL'" not in ordinary.text()
    assert "'OUTPUT'" in ordinary.text()
    assert "<summary>A solution</summary>" in ordinary.prose()


def test_each_cell_ends_its_own_markdown(ordinary):
    assert "</ul>" in ordinary.prose().partition("indented code")[0]
    assert "<code>A licence, as *plain* text." in ordinary.prose()
    for tag in ("div", "span", "b"):
        assert len(re.findall(rf"<{tag}\b", ordinary.prose())) == ordinary.prose().count(
            f"</{tag}>"
        )


def test_maths_is_read_as_jupyter_reads_it(ordinary):
    assert ordinary.prose().count("<math") == 6
    assert "ℝ" in ordinary.text()
    assert "$9 or $15" in ordinary.text()


def test_stored_outputs_and_data_are_not_published(ordinary):
    files = ordinary.files()
    assert not any(b"STORED" in data or b"wren" in data for data in files.values())
    assert picture("red") in files.values()


def test_the_page_suits_a_strict_policy_and_asks_nothing_of_other_sites(ordinary, reader):
    page = reader.open(ordinary.site)
    page.get_by_alt_text("A red box").scroll_into_view_if_needed()
    page.wait_for_function("() => document.querySelector('[alt=\"A red box\"]').naturalWidth == 40")
    assert page.get_by_role("link", name="A map").get_attribute("href") == "https://a.test/m.png"
    assert '<a href="https://a.test/b_(c)">' in ordinary.prose()
    assert "<a></a>" not in ordinary.prose()
    assert page.locator(".box.note math").count() == 1
    assert not re.search(r" style=|onclick|<script|<style|<font|colab\.research", ordinary.prose())


def test_blocks_span_cells_and_paid_cells_leak_nothing(project):
    project.write(
        PATH,
        notebook(
            raw("---\nsummary: << n >> birds\n---"),
            prose("# Only << n >>"),
            code("from lessonpress import record\nrecord('n', 2)"),
            code("#| label: later\nprint('CANARY placed')"),
            prose("::: pro\n### CANARY minor heading\n\n::: cell later\n:::"),
            code("print('CANARY paid')"),
            prose(
                "![](attachment:my%20image.png)\n\n## To come\n\n:::", attachments=attached("red")
            ),
            prose("::: instructor"),
            code("print('CANARY instructor')"),
            prose(":::"),
        ),
    )
    project.build()
    assert "<title>Only 2" in project.page()
    assert "2 birds" in project.page()
    assert "To come" in project.text()
    assert not any(b"CANARY" in data or data == picture("red") for data in project.files().values())
    project.build("--instructor")
    assert project.prose(site="site-instructor").count("<samp>CANARY") == 3


@pytest.mark.parametrize(
    ("cells", "told"),
    [
        ([code("x = 1"), prose("Text\n\n<< nope >>")], 'cell 3:3: no value named "nope"'),
        ([prose("Text"), code("x = 1\nx / 0")], "cell 3:2: ZeroDivisionError"),
        ([code("x = 1\nx = = 2")], "cell 2:2: SyntaxError"),
        ([code("x = 1\n%nonsense")], "cell 2:2: %nonsense is not a magic"),
        ([code("\n# Note\n#| caption: << nope >>\nx = 1")], "cell 2:2: no value named"),
        ([prose("Text\n\n::: note")], 'cell 2:3: "::: note" is not closed'),
        ([prose("Text\n\n$$\nx")], "cell 2:3: this formula is not closed"),
        ([prose("![](attachment:gone.png)")], "cell 2:1: this cell has no attached image"),
        ([prose("::: pro", tags=["remove-cell"]), prose("Paid")], 'cell 2:1: "::: pro" would be'),
        ([prose("```\nx\n::: pro"), prose("Paid\n\n:::")], "this code fence is not closed"),
        ([raw("---\naccess: pro\n---")], "cell 2:1: this front matter would be ignored"),
        ([prose("## Part\n\n---\naccess: pro\n---")], 'cell 2:4: "access" is below the front'),
        ([prose("## Part\naccess: pro")], 'cell 2:2: "access" is below the front matter'),
        ([raw("title: T\ndraft: true")], 'cell 2:2: "draft" is below the front matter'),
        ([prose("draft: yes")], 'cell 2:1: "draft" is below the front matter'),
        ([code("x = 1\n# ::: instructor")], 'cell 2:2: "::: instructor" protects nothing'),
        ([code("%%markdown\n::: pro")], 'cell 2:2: "::: pro" protects nothing'),
        ([code("# ---\n# access: pro\n# ---")], 'cell 2:2: "access" protects nothing'),
        ([code("took = %timeit -o 1 + 1")], "a timing differs on every build"),
    ],
)
def test_a_problem_names_its_cell_and_line(project, cells, told):
    project.write(PATH, notebook(prose("# Title"), *cells))
    assert told in project.fails()


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("", ":1: this notebook is an empty file"),
        ('{\n "cells": [\n  {"cell_type": ', ":3: this notebook is damaged"),
        ('{\n<<<<<<< HEAD\n "cells": []', ":2: this is a conflict marker"),
        (notebook(prose("# A"), {"cell_type": "code"}), ":cell 2:1: this notebook is damaged"),
        (notebook(code("x") | {"cell_type": "Code"}), ":cell 1:1: this notebook is damaged"),
        (notebook(kernelspec={"language": "R"}), ":1: this notebook is written in R"),
        (notebook().encode("utf-16"), ":1: this notebook is not UTF-8"),
    ],
)
def test_a_damaged_notebook_says_where(project, content, told):
    project.write(PATH, content)
    assert project.fails().count(PATH + told) == 1


def test_a_notebook_with_no_title_is_named_after_its_file(project):
    cells = prose("Some words."), prose("# Setup"), prose("# Training")
    project.write("content/trees/06_decision_trees.ipynb", notebook(*cells))
    project.build()
    (page,) = project.site.glob("trees/*/index.html")
    assert "<title>Decision trees" in page.read_text("utf-8")


def test_an_old_format_is_read(project):
    cells = (
        '{"cell_type": "heading", "level": 1, "metadata": {}, "source": ["Old"]},'
        '{"cell_type": "code", "language": "python", "metadata": {}, "input": ["6 * 7"],'
        ' "outputs": []}'
    )
    sheets = f'"worksheets": [{{"cells": [{cells}], "metadata": {{}}}}]'
    project.write(PATH, f'{{"nbformat": 3, "nbformat_minor": 0, "metadata": {{}}, {sheets}}}')
    project.build()
    assert "<samp>42</samp>" in project.prose()


def test_a_notebook_can_be_a_lessons_script(project):
    project.lesson("We have << n >>.\n\n::: cell sum\n:::")
    cells = (
        prose("PRIVATE"),
        code("#| label: sum\nimport lessonpress\nlessonpress.record('n', 4) + 1"),
    )
    project.write("lessons_compute/trees/01-one.ipynb", notebook(*cells))
    project.build()
    assert "We have 4." in project.text()
    assert "<samp>5</samp>" in project.prose()
    assert "PRIVATE" not in project.page()


def test_only_code_decides_whether_a_notebook_runs_again():
    def identity(*cells):
        return code_cells(PATH, notebook(*cells).encode())

    before = identity(prose("Teh birds"), code("x = 1"))
    saved = code("x = 1", [{"output_type": "stream"}], execution={"at": "noon"}) | {"id": "b"}
    assert identity(prose("New"), prose("The birds"), saved) == before
    assert identity(prose("Teh birds"), code("x = 2")) != before


SCRAPS = [
    "# T",
    "## A",
    "<div>",
    "</div>",
    "<!--",
    "-->",
    "```",
    "$$",
    "::: note",
    "- a",
    "---",
    "",
]
SCRAPS += ["<h1>H</h1>", "<style>", "<code>x", "[^1]: n", "![](attachment:a)", "title: x", "$x$"]
scraps = st.lists(st.sampled_from(SCRAPS), max_size=4).map("\n".join)


@given(scraps, scraps, scraps, st.sampled_from([prose, raw]), st.sampled_from(["", "# ", "### "]))
def test_whatever_surrounds_a_paid_cell_it_is_paid_or_the_build_fails(a, b, c, kind, level):
    cells = prose(a), code("x"), kind(f"{b}\n::: pro\n{c}"), prose(f"{level}CANARY"), prose(":::")
    front, _, nodes, report = read_lesson(Source(PATH, notebook(*cells).encode()))
    public = [
        node.text if audience == "free" else plain(node.children)
        for node, audience in walk_by_audience(nodes)
        if audience == "free" or (node.kind == "heading" and node.number)
    ]
    assert report.problems or "CANARY" not in f"{front} {public}"


def test_last_results_are_as_in_jupyter_and_an_update_shows_under_its_own_cell(project):
    cells = [
        "20 * 2",
        "_ + 1",
        "print(_ + __)\nshown = display(1 + 1, display_id=True)\nprint(3 * 3)",
        "shown.update(7 * 11)",
    ]
    project.write("content/trees/01-one.ipynb", notebook(prose("# One"), *map(code, cells)))
    project.build()
    assert "40 _ + 1 41" in project.text()
    assert project.text().endswith("81 2 9 shown.update(7 * 11) 77")


def test_a_new_markdown_cell_moves_a_cached_record(project):
    cells = [prose("# One"), code("from lessonpress import record\nrecord('spare', 1)")]
    project.write("content/trees/01-one.ipynb", notebook(*cells))
    assert "01-one.ipynb:cell 2:2" in project.command("check")[1]
    project.write("content/trees/01-one.ipynb", notebook(cells[0], prose("More."), cells[1]))
    printed = project.command("check")[1]
    assert "01-one.ipynb:cell 3:2" in printed and "Running" not in printed
