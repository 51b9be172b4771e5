"""Downloaded notebooks run in a real kernel, in an empty folder, without Lessonpress."""

import random
import re
import shutil
import sqlite3
from copy import deepcopy
from pathlib import Path

import nbformat
import pytest
from nbclient.exceptions import CellExecutionError
from support.downloads import carried, downloaded, run, sources

from lessonpress.runtime import portable

SCRIPT = """
# %%
# hide
import sys
from pathlib import Path

import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from beside import RATE
from tools.scores import accuracy

# %%
#| label: fit
people = pd.read_csv("lessons_compute/data/people.csv")
depth = int(Path(__file__).with_name("depth.txt").read_text())
X, y = people[["age", "bill"]], people["left"]
model = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(X, y)
record("score", accuracy(model, X, y))

if __name__ == "__main__":
    # %%
    #| label: tree
    tree = record_tree("churn", model, X, y, classes={0: "stays", 1: "churns"})
    record("young", tree["yes"]["n"] * RATE)
    record("poem", len('''a
    b'''))

    # %%
    save_fig("ages", lambda ax: ax.hist(people["age"]))
    record("arguments", len(sys.argv))
"""
BODY = """
Values: score=<< score >> young=<< young >> poem=<< poem >> arguments=<< arguments >>
rows=<< rows >> and << churn.q >> first.

::: cell fit
:::

::: tree churn
:::

::: figure ages
Ages.
:::
"""


def test_it_gives_the_numbers_on_the_page(project, tmp_path):
    draw = random.Random(1)
    rows = [(draw.randrange(18, 80), draw.randrange(20, 120)) for _ in range(90)]
    table = "".join(f"{age},{bill},{int(age + draw.gauss(0, 15) < 40)}\n" for age, bill in rows)
    project.write("lessons_compute/data/people.csv", f"age,bill,left\n{table}")
    project.write("lessons_compute/data/unread.csv", "never read")
    project.write("lessons_compute/trees/depth.txt", "2")
    project.write("lessons_compute/trees/beside.py", "RATE = 3")
    project.write("lessons_compute/tools/__init__.py", "")
    project.write(
        "lessons_compute/tools/scores.py",
        "import lessonpress\n"
        "def accuracy(model, X, y):\n"
        "    lessonpress.record('rows', len(X))\n"
        "    return round(model.score(X, y), 6)",
    )
    share = "[data/*.csv, tools, trees/beside.py, '**/*.txt']"
    project.lesson(BODY, SCRIPT, front=f"title: One\ndownload: true\nshare: {share}")
    project.build()
    notebook, page = downloaded(project), project.text()
    assert [name for name in carried(notebook) if name.startswith("lessons_compute")] == [
        "lessons_compute/data/people.csv",
        "lessons_compute/tools/__init__.py",
        "lessons_compute/tools/scores.py",
        "lessons_compute/trees/beside.py",
        "lessons_compute/trees/depth.txt",
    ]
    shutil.rmtree(project.root)
    notebook.cells.append(deepcopy(notebook.cells[1]) | {"id": "again"})  # set-up, run twice
    notebook = nbformat.from_dict(notebook)
    printed = run(notebook, tmp_path / "empty")
    values = re.findall(r"(\w+)=([\d.]+)", page.partition(" first")[0])
    assert len(values) == 5
    for name, value in values:
        assert f"{name} = {value}\n" in printed
    assert re.search(r"and (.*) first", page)[1] in printed
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert sum("image/png" in output.get("data", ()) for output in outputs) == 1
    assert {output.output_type for output in outputs} == {"stream", "display_data"}
    assert len(list((tmp_path / "empty").rglob("*-files-*"))) == 1


@pytest.mark.parametrize("installed", [False, True], ids=["alone", "beside Lessonpress"])
def test_the_engines_own_files_run_in_it_and_in_its_workers(project, tmp_path, installed):
    helper = "import random\nfrom lessonpress import record\ndef draw(n): return random.random()"
    project.write("lessons_compute/helper.py", helper)
    script = """
        import multiprocessing
        from helper import draw
        if __name__ == "__main__":
            with multiprocessing.get_context("spawn").Pool(2) as pool:
                record("drawn", str(pool.map(draw, range(2))))
    """
    project.lesson("<< drawn >>", script, front="title: One\ndownload: true\nshare: [helper.py]")
    project.build()
    notebook = downloaded(project)
    for file in Path(portable.__file__).parent.glob("*.py"):
        assert carried(notebook)[f"stand_ins/{file.name}"] == file.read_bytes()
    mistake = "try: record('f', len)\nexcept Exception as error: print(error)"
    notebook.cells.append(nbformat.v4.new_code_cell(mistake))
    printed = run(notebook, tmp_path / "empty", installed)
    assert f"drawn = '{project.text()}'" in printed
    assert "cannot be recorded\ncall it, with ()" in printed


def test_that_kernel_really_has_no_lessonpress(tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("import lessonpress")])
    with pytest.raises(CellExecutionError, match="ModuleNotFoundError"):
        run(notebook, tmp_path / "empty")


def test_a_notebook_lesson_runs_beside_its_data(project, tmp_path):
    markdown, code = nbformat.v4.new_markdown_cell, nbformat.v4.new_code_cell
    cells = [
        markdown("---\ntitle: One\ndownload: true\nshare: [counts.db]\n---"),
        code(
            "import sqlite3\nbase = sqlite3.connect('counts.db')",
            metadata={"tags": ["remove-cell"]},
        ),
        code("%%time\nprint('total', *base.execute('select sum(n) from counts').fetchone())"),
        code("1 / 0", metadata={"tags": ["raises-exception"]}),
        code("input()", metadata={"tags": ["skip-execution"]}),
        code("open('out/log.txt', 'w').close()\nprint('the end')"),
    ]
    project.write(
        "content/trees/01-one.ipynb", nbformat.writes(nbformat.v4.new_notebook(cells=cells))
    )
    (project.root / "content/trees/out").mkdir()
    base = sqlite3.connect(project.root / "content/trees/counts.db")
    base.executescript("create table counts (n); insert into counts values (19), (23)")
    base.close()
    project.build()
    notebook = downloaded(project)
    printed = run(notebook, tmp_path / "empty")
    assert "total 42" in project.text() and "total 42" in printed and "the end" in printed
    assert "```python\ninput()\n```" in sources(notebook, "markdown")


def test_a_large_file_is_fetched_from_the_site_and_checked(project, reader, tmp_path):
    data = random.Random(0).randbytes(600_000)
    project.write("content/site.yml", f"title: Site\nurl: {reader.address(project.site)}\n")
    project.write("lessons_compute/big.dat", data)
    script = "record('total', sum(open('lessons_compute/big.dat', 'rb').read()))"
    project.lesson("<< total >>", script, front="title: One\ndownload: true\nshare: [big.dat]")
    project.build()
    assert len(project.files()["trees/one/one.ipynb"]) < 30_000
    printed = run(downloaded(project), tmp_path / "first", no_proxy="127.0.0.1")
    assert f"total = {project.text()}\n" in printed
    next(project.site.glob("trees/one/data/*")).write_bytes(data[::-1])
    with pytest.raises(CellExecutionError, match="is not the file that the lesson used"):
        run(downloaded(project), tmp_path / "second", no_proxy="127.0.0.1")


def test_only_a_missing_package_is_installed(project, tmp_path):
    """`pip` is a recorder here, so that nothing is installed and no index is asked."""
    library = tmp_path / "library"
    for name, extra in (("oaklib", {}), ("inhouse", {"direct_url.json": '{"url": "file:///x"}'})):
        about = {"METADATA": f"Name: {name}-dist\nVersion: 1.2", "top_level.txt": name, **extra}
        for file, text in about.items():
            project.write(library / f"{name}_dist-1.2.dist-info" / file, text)
        project.write(library / f"{name}.py", "")
    script = "import click\ntry:\n    import oaklib, inhouse\nexcept ImportError:\n    pass"
    project.lesson("Text.", script, front="title: One\ndownload: true")
    built = project.process("build", env={"PYTHONPATH": str(library)})
    assert built.returncode == 0, built.stderr
    log = tmp_path / "pip.log"
    pip = f"import sys\nprint(sys.argv[-1], file=open({str(log)!r}, 'a'))\n"
    pip += "sys.exit('==' in sys.argv[-1])"
    project.write(tmp_path / "recorder/pip.py", pip)
    run(downloaded(project), tmp_path / "empty", PYTHONPATH=str(tmp_path / "recorder"))
    assert log.read_text().split() == ["oaklib-dist==1.2", "oaklib-dist"]
