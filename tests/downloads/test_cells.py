"""Which cells a notebook holds, and where they stand."""

import ast

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.downloads import downloaded, everything, sources

from lessonpress.formats.notebook.weaving import Spot, mark, weave
from lessonpress.model.downloads import Code

FRONT = "title: One\ndownload: true"


def cells(**code):
    return "".join(f"# %%\n#| label: {label}\n{text}\n" for label, text in code.items())


def show(label, inside=""):
    block = f"::: cell {label}\n:::\n"
    return f"::: {inside}\n{block}:::\n" if inside else block


def test_code_keeps_the_scripts_order_and_stands_by_its_prose(project):
    script = cells(a="a = 1", b="#| caption: Add << 1 + 1 >>\nb = a + 2", c="c = b + 3")
    script += "# %%\n# hide\nrecord('c', c)"
    project.lesson(
        f"Teaser.\n\n{show('c')}\nA.\n\n{show('a')}\nB.\n\n{show('b')}\nEnd.", script, front=FRONT
    )
    project.build()
    notebook = downloaded(project)
    assert [cell.source.split("\n")[-1] for cell in notebook.cells[2:]] == [
        "A.",
        "from lessonpress import record, record_tree, save_fig",
        "a = 1",
        "**Add 2**",
        "b = a + 2",
        "End.",
        "c = b + 3",
        "record('c', c);",
    ]
    assert "further down" in notebook.cells[2].source
    folded = [cell for cell in notebook.cells if cell.metadata.get("cellView") == "form"]
    assert folded == [notebook.cells[1], notebook.cells[-1]]
    assert all(cell.metadata.jupyter.source_hidden for cell in folded)


@given(
    st.lists(st.tuples(st.integers(0, 7), st.sampled_from(["cell", "figure", "record", "part"])))
)
def test_every_cell_and_every_paragraph_appears_once_and_in_order(wanted):
    code = [Code(f"x{n}", (n,), "folded" if n % 3 == 0 else "open") for n in range(1, 7)]
    spots = [*(Spot(0 if kind == "part" else n, kind) for n, kind in wanted), Spot(0, "end")]
    spots.append(Spot(6, "cell"))  # in a footnote
    prose = "\n\n".join(f"p{index}\n\n{mark(index)}" for index in range(len(spots)))
    pieces = list(weave(prose, spots, code, lambda _: "elsewhere"))
    assert [piece for piece in pieces if isinstance(piece, Code)] == code
    words = " ".join(piece for piece in pieces if isinstance(piece, str)).split()
    assert [word for word in words if word != "*elsewhere*"] == [f"p{n}" for n in range(len(spots))]


def test_an_instructors_cell_leaves_with_its_files(project):
    project.write("lessons_compute/marks.csv", "CANARY")
    project.write("lessons_compute/marking.py", "marks = open('lessons_compute/marks.csv').read()")
    script = cells(a="a = 1", key="import marking  # CANARY", both="b = 2", c="c = a + b")
    body = show("a") + show("key", "instructor") + show("both", "instructor") + show("both")
    project.lesson(f"{body}\n::: instructor\nCANARY\n:::", script, front=f"{FRONT}\nshare: ['*']")
    for site, options in (("site", ()), ("site-instructor", ("--instructor",))):
        project.build(*options)
        notebook = downloaded(project, site=site)
        assert sources(notebook, "code")[2:] == ["a = 1", "b = 2", "c = a + b"]
        assert "CANARY" not in everything(notebook) and "marking" not in everything(notebook)


def test_a_file_that_readers_code_finds_by_pattern_is_needed_too(project):
    project.write("lessons_compute/a.csv", "1")
    script = cells(
        a="import glob\nrows = [open(p).read() for p in glob.glob('lessons_compute/*.csv')]",
        key="open('lessons_compute/a.csv').read()",
    )
    project.lesson(show("key", "instructor"), script, front=FRONT)
    assert 'needs "lessons_compute/a.csv"' in " ".join(project.fails().split())


def test_a_notebooks_hidden_cell_belongs_to_the_section_that_it_is_in(project):
    markdown, code = nbformat.v4.new_markdown_cell, nbformat.v4.new_code_cell
    written = [
        markdown(f"---\n{FRONT}\n---\n::: instructor"),
        code("# hide\nkey = 'CANARY'"),
        code("other = 'CANARY'", metadata={"tags": ["remove-cell"]}),
        code("print(key)"),
        markdown(":::"),
        code("# hide\nkept = 1"),
    ]
    project.write(
        "content/trees/01-one.ipynb", nbformat.writes(nbformat.v4.new_notebook(cells=written))
    )
    project.build()
    found = everything(downloaded(project))
    assert "CANARY" not in found and "kept = 1" in found


def test_needing_an_instructors_cell_is_an_error_where_it_is_needed(project):
    script = cells(key="best = 3", later="depth = 1\nprint(best + depth)")
    project.lesson(show("key", "instructor"), script, front=FRONT)
    printed = " ".join(project.fails().split())
    assert "01-one.py:8: the notebook download leaves out the instructor's code" in printed
    assert '(the cell "key")' in printed and "name 'best' is not defined" in printed


def test_cells_inside_one_statement_stay_together(project):
    script = """
    import contextlib
    with contextlib.nullcontext():
        # %%
        #| label: a
        a = 1
        # %%
        #| label: key
        b = "CANARY"
    """
    project.lesson(show("a") + show("key", "instructor"), script, front=FRONT)
    project.build()
    _, code = sources(downloaded(project), "code")
    assert "a = 1" in code and "CANARY" not in code and ast.parse(code)


def test_an_answer_is_left_out_unless_later_cells_build_on_it(project):
    script = cells(spoiler="x = 'CANARY'", base="y = 2", on="z = y * 2", later="print(z)")
    answers = "".join(show(label, "answer") for label in ("spoiler", "base", "on"))
    project.lesson(
        f"::: exercise Try\nDo it.\n\n{answers}:::\n{show('later')}", script, front=FRONT
    )
    project.build()
    notebook = downloaded(project)
    assert "CANARY" not in everything(notebook)
    assert "" in sources(notebook, "code")
    kept = [cell for cell in notebook.cells if "answer" in cell.source.split("\n")[0]]
    assert [cell.source.split("\n")[1] for cell in kept] == ["y = 2", "z = y * 2"]
    assert all(cell.metadata.cellView == "form" for cell in kept)


@pytest.mark.parametrize(
    ("seeding", "draw"),
    [
        ("np.random.seed(0)", "rows.sample({})"),
        ("from random import seed, randint\nseed(0)", "randint(0, {}000)"),
        ("rng = (lambda: np.random.default_rng(0))()", "rng.random({})"),
    ],
)
def test_an_answer_that_draws_on_shared_random_numbers_stays(project, seeding, draw):
    script = cells(
        seed=f"import numpy as np, pandas as pd\nrows = pd.Series(range(99))\n{seeding}",
        drawn=draw.format(3),
        quiet="rows.sample(4, random_state=1)",
        later=draw.format(10),
    )
    answer = f"::: exercise Try\nDo.\n::: answer\n{show('drawn')}{show('quiet')}:::\n:::\n"
    project.lesson(answer + show("later"), script, front=FRONT)
    project.build()
    code = "\n".join(sources(downloaded(project), "code"))
    assert draw.format(3) in code and "rows.sample(4" not in code
