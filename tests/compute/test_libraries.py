"""Preloading changes no result, and ordinary use of the libraries is cached precisely."""

import shutil

import pytest

from lessonpress.stages.compute.preloads import preloads_for


@pytest.mark.parametrize(
    ("code", "modules"),
    [
        ("import json", ()),
        ("import os, pandas as pd", ("numpy", "pandas")),
        ("import a", ("numpy", "scipy", "scipy.stats")),
        ("from lessonpress import save_fig", ("numpy", "matplotlib")),
        ("from sklearn import (\n tree,\n)", ("numpy", "scipy", "sklearn", "sklearn.tree")),
        ("from sklearn.experimental import enable_x", ("numpy", "scipy", "sklearn")),
        ("import os\nos.environ['SCIPY_ARRAY_API'] = '1'\nimport scipy", ()),
    ],
)
def test_what_is_preloaded(lab, code, modules):
    lab.write("lessons_compute/a/__init__.py", "from . import b")
    lab.write("lessons_compute/a/b.py", "def f():\n    from scipy.stats import norm")
    lab.script(code)
    assert preloads_for(lab.scripts["one"], lab.root).modules == modules


def test_a_script_sees_only_its_own_libraries(lab):
    lab.script('import numpy.random\nrecord("x", 1)', "heavy")
    lab.run()
    lab.script('from sys import modules\nrecord("x", "numpy" in modules)')
    assert lab.x() is False


def test_an_ordinary_lesson_with_n_jobs(lab, tmp_path, monkeypatch):
    rows = "".join(f"{n},{n > 9:d}\n" for n in range(20))
    lab.write("lessons_compute/people.csv", "age,bought\n" + rows)
    lab.script(
        """
        import pandas as pd, seaborn as sns
        from sklearn.model_selection import cross_val_score
        from sklearn.tree import DecisionTreeClassifier
        from lessonpress import save_fig

        people = pd.read_csv("lessons_compute/people.csv")
        tree = DecisionTreeClassifier(random_state=0)
        record("x", len(cross_val_score(tree, people[["age"]], people.bought, n_jobs=2)))
        save_fig("ages", lambda ax: sns.histplot(people.age, ax=ax))
        people.plot().figure.savefig("for-the-slides.png")
        """
    )
    assert (lab.x(), lab.remarks) == (5, {})
    assert lab.runs["one"].reads == ("lessons_compute/people.csv",)
    lab.reopen(shutil.copytree(lab.root, tmp_path / "copy"))
    lab.write("content/c/one.md", "Prose.")
    lab.write("lessons_compute/c/notes.txt", "")
    monkeypatch.setenv("BUILD_NUMBER", "2")
    monkeypatch.setenv("PWD", str(lab.root))
    assert lab.run() == {}
