"""A download gives the page's numbers without the cells that it leaves out, or is refused."""

import pytest
from support.downloads import carried, downloaded, everything, run, sources
from support.notebook import code, notebook, prose

FRONT = "title: One\ndownload: true"
TRIED = "to try its notebook download"


def lesson(project, block, first, held, last, front=FRONT, text=""):
    labelled = {"first": first, "held": held, "last": last}
    script = "".join(f"# %%\n#| label: {name}\n{source}\n" for name, source in labelled.items())
    body = f"::: {block}\n::: cell held\n:::\n:::\n\n::: cell last\n:::\n\n{text}"
    project.lesson(body, script, front=front)


def refused(project):
    return " ".join(project.fails().split())


TIES = {
    "argument": ("xs = [1, 2, 3]\ndef add(items):\n    items.append(100)", "add(xs)", "sum(xs)"),
    "star": ("from math import *", "from cmath import *", "sqrt(4)"),
    "file": ("", "open('made.txt', 'w').write('7');", "open('made.txt').read()"),
    "unseeded": ("import random", "random.random()", "record('r', random.random())"),
}


@pytest.mark.parametrize("tie", TIES)
def test_an_answer_stays_however_later_cells_depend_on_it(project, tie):
    lesson(project, "answer", *TIES[tie])
    project.build()
    assert any(TIES[tie][1] in cell for cell in sources(downloaded(project), "code"))


def test_a_number_that_depends_on_the_instructors_cell_is_refused(project):
    lesson(project, "instructor", *TIES["argument"])
    printed = refused(project)
    assert "01-one.py:11: the notebook download leaves out the instructor's code" in printed
    assert 'the output of cell "last" differs from the page' in printed


def test_a_trial_is_remembered_and_blames_no_cell_for_what_always_differs(project):
    lesson(project, "instructor", "import uuid", "key = 'CANARY'", "uuid.uuid4().hex")
    assert TRIED in project.build()
    assert "CANARY" not in everything(downloaded(project))
    lesson(project, "instructor", "import uuid", "key = 'CANARY'", "uuid.uuid4().hex", text="New.")
    assert "Running" not in project.build()


def test_nothing_is_tried_when_the_left_out_cells_come_last(project):
    lesson(project, "instructor", "x = 1", "x + 1", "")
    assert TRIED not in project.build()


@pytest.mark.parametrize(
    ("made", "shown"),
    [
        ("record('key', [{'answer': 'CANARY'}])", "::: table key\n:::"),
        ("save_fig('key', lambda ax: ax.set_title('CANARY'))", "::: figure key\nKey.\n:::"),
        ("record('key', 'CANARY')", "The answer is << key >>."),
        ("import marking\nmarking.make()", "::: table key\n:::"),
    ],
)
def test_a_hidden_cell_whose_results_are_all_the_instructors_stays_out(project, made, shown):
    helper = "import lessonpress\ndef make():\n    lessonpress.record('key', {'a': 'CANARY'})"
    project.write("lessons_compute/marking.py", helper)
    script = f"# %%\nrecord('n', 3)\n# %%\n# hide\n{made}"
    body = f"<< n >>\n\n::: instructor\n<< n >>\n\n{shown}\n:::"
    project.lesson(body, script, front=f"{FRONT}\nshare: ['*.py']")
    project.build()
    found = everything(downloaded(project))
    assert "CANARY" not in found and "record('n', 3)" in found


def test_a_cell_that_makes_the_key_beside_public_results_is_refused(project):
    script = "record('n', 3)\nrecord('key', [{'answer': 'B'}])"
    for public in ("<< n >>", "<< len(key) >>"):
        project.lesson(f"{public}\n\n::: instructor\n::: table key\n:::\n:::", script, front=FRONT)
        assert '01-one.md:8: the record "key" is shown only in private' in refused(project)


def test_a_cell_stays_out_whichever_lesson_shows_its_result_and_whatever_claims_say(project):
    names = ("claimed", "taught", "quoted", "sold", "free")
    script = "".join(f"# %%\nrecord('{name}', [{{'a': 'is {name}'}}])\n" for name in names)
    private = "::: instructor\n::: table claimed\n:::\n::: table free\n:::\n:::"
    project.lesson(f"One. << assert len(claimed) == 1 >>\n\n{private}", script, front=FRONT)
    body = "::: instructor\n<< a.quoted[0].a >>\n::: table a.taught\n:::\n:::\n"
    body += "::: pro\n::: table a.sold\n:::\n:::\n::: table a.free\n:::"
    project.lesson(body, name="02-two", front="title: Two\nuses: {a: one}")
    project.build()
    assert [name for name in names if f"is {name}" in everything(downloaded(project))] == ["free"]


def test_a_cell_that_is_only_quoted_there_stays_if_others_need_it(project):
    script = "# %%\nrows = [1, 2]\nrecord('n', len(rows))\n# %%\nrecord('total', sum(rows))"
    project.lesson("<< total >>\n\n::: instructor\n<< n >>\n:::", script, front=FRONT)
    project.build()
    assert "rows = [1, 2]" in everything(downloaded(project))


@pytest.mark.parametrize("tag", ["pro", "solution", "instructor"])
def test_a_tagged_cell_that_no_block_shows_stays_out(project, tag):
    cells = code("print(1)"), code("key = 'CANARY'", tags=[tag, "remove-cell"])
    project.write("content/trees/01-one.ipynb", notebook(prose(f"---\n{FRONT}\n---"), *cells))
    project.build()
    assert "CANARY" not in everything(downloaded(project))


def test_a_drafts_script_is_no_helper(project):
    project.lesson("Paid.", "x = 1", name="02-two", front="title: Two\naccess: pro\ndraft: true")
    script = "import runpy\nrunpy.run_path('lessons_compute/trees/02-two.py')"
    project.lesson("Free.", script, front=f"{FRONT}\nshare: ['**/*.py']")
    assert "it belongs to a lesson" in refused(project)


def test_a_parked_lessons_script_and_a_helper_with_a_private_cell_are_not_shared(project):
    project.lesson("Paid.", "x = 1", name="_02-two", front="title: Two\naccess: pro")
    project.write("lessons_compute/trees/helper.py", "n = 1\n# %% instructor\nkey = 2")
    script = "import os\nrecord('n', len(os.listdir('lessons_compute/trees')))"
    project.lesson("<< n >>", script, front=f"{FRONT}\nshare: [trees]")
    assert '_02-two.py" (the script lists its folder), but it belongs to a' in refused(project)
    (project.root / "content/trees/_02-two.md").unlink()
    assert 'helper.py:2: this is marked "instructor"' in refused(project)


@pytest.mark.parametrize("path", ["{outside}", "../outside.txt", "{inside}"])
def test_a_file_that_readers_will_not_find_is_refused_where_it_is_read(project, path):
    outside = project.write(project.root.parent / "outside.txt", "1")
    inside = project.write("lessons_compute/inside.txt", "1")
    path = path.format(outside=outside, inside=inside)
    front = f"{FRONT}\nshare: [inside.txt]"
    project.lesson("<< n >>", f"record('n', open({path!r}).read())", front=front)
    printed = refused(project)
    assert "01-one.py:2: " in printed and "notebook download" in printed


def test_a_file_that_only_a_command_reads_goes_if_it_is_shared(project, tmp_path):
    project.write("lessons_compute/new.txt", "42")
    project.write("lessons_compute/renew.txt", "CANARY")
    script = "lines = !cat lessons_compute/new.txt\nrecord('n', lines[0])"
    project.lesson("<< n >>", script, front=FRONT)
    assert "01-one.py:2: this code fails in the notebook download" in refused(project)
    project.lesson("<< n >>", script, front=f"{FRONT}\nshare: ['*.txt']")
    project.build()
    assert "lessons_compute/renew.txt" not in carried(downloaded(project))
    assert "n = '42'" in run(downloaded(project), tmp_path / "reader")
