"""Times each command on projects of unusual shape. No peer has these features to compare."""

import json
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click

from bench.timing import preview, time_build, time_command
from bench.tools import OURS, Project
from bench.workloads import SENTENCE

_IMPORTS = "from lessonpress import record, record_tree, save_fig\n"
_TREES = """
import numpy as np
from sklearn.tree import DecisionTreeClassifier
luck = np.random.default_rng(0)
X = luck.normal(size=({rows}, 4))
y = X[:, 0] + luck.normal(size=len(X)) > 0
"""


def _lesson(project: Project, body: str, script: str) -> None:
    project.lesson.write_text(f"---\ntitle: Wide\n---\n{SENTENCE}\n\n{body}\n", "utf-8")
    path = project.folder / "lessons_compute" / project.lesson.parent.name / project.lesson.name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".py").write_text(_IMPORTS + script, "utf-8")


def _long_lesson(project: Project) -> None:
    line = "Row number {0} of the long sweep scores about << rows[{0}].score:.1% >>.\n"
    body = "".join(line.format(row) + "\n" * (row % 5 == 4) for row in range(5000))
    _lesson(project, body, "record('rows', [{'score': n / 5000} for n in range(5000)])")


def _figures(project: Project) -> None:
    body = "".join(f"::: figure f{n}\nA line.\n:::\n" for n in range(200))
    _lesson(project, body, "for n in range(200): save_fig(f'f{n}', lambda ax: ax.plot([0, n, 3]))")


def _slider(project: Project) -> None:
    body = "::: slider rows by=leaves\nWith << row.leaves >> leaves:\n::: tree row.tree\n:::\n:::"
    tree = "record_tree(None, DecisionTreeClassifier(max_leaf_nodes=n).fit(X, y), X, y)"
    rows = f"record('rows', [dict(leaves=n, tree={tree}) for n in range(2, 102)])"
    _lesson(project, body, _TREES.format(rows=1000) + rows)


def _large_tree(project: Project) -> None:
    tree = "record_tree('big', DecisionTreeClassifier(max_leaf_nodes=5000).fit(X, y), X, y)"
    _lesson(project, "::: tree big\n:::", _TREES.format(rows=40_000) + tree)


def _table(project: Project) -> None:
    frame = "pd.DataFrame(np.random.default_rng(0).random((100_000, 5)), columns=list('abcde'))"
    script = f"import numpy as np, pandas as pd\nrecord('rows', {frame})"
    _lesson(project, "::: table rows\n:::", script)


def _large_file(project: Project) -> None:
    _lesson(project, "<< first >>", "record('first', open('lessons_compute/big', 'rb').read(1)[0])")
    with (project.folder / "lessons_compute/big").open("wb") as file:
        file.truncate(2**30)
    time.sleep(3)  # a file written a moment ago is read twice, in case it is still changing


def _notebooks(project: Project) -> None:
    """Moves each script and its prose into one notebook."""
    for script in project.folder.glob("lessons_compute/*/*.py"):
        lesson = project.folder / "content" / script.parent.name / f"{script.stem}.md"
        code = script.read_text("utf-8").replace("lessons_compute/", "../../lessons_compute/")
        prose = lesson.read_text("utf-8")
        cells = [
            {"cell_type": "markdown", "source": prose, "metadata": {}},
            {"cell_type": "code", "source": code, "metadata": {}}
            | {"outputs": [], "execution_count": None},
        ]
        notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}
        lesson.with_suffix(".ipynb").write_text(json.dumps(notebook), "utf-8")
        lesson.unlink()
        script.unlink()
    project.lesson = project.lesson.with_suffix(".ipynb")


def _paid(project: Project) -> None:
    """All but the sentence that is edited, which must be seen to arrive."""
    for lesson in project.folder.glob("content/*/*.md"):
        front, _, body = lesson.read_text("utf-8").replace(SENTENCE, "").partition("\n---\n")
        lesson.write_text(f"{front}\n---\n{SENTENCE}\n\n::: pro\n{body}\n:::\n", "utf-8")
    time_command(project.folder, "keys", "new", "100", "--out", "keys.txt")


def _sample_course(project: Project) -> None:
    shutil.rmtree(project.folder / "content")
    for folder in ("content", "lessons_compute", "templates"):
        shutil.copytree(Path(__file__).parent.parent / folder, project.folder / folder)
    project.lesson = sorted(project.folder.glob("content/*/*.md"))[1]
    project.lesson.write_text(f"{project.lesson.read_text('utf-8')}\n{SENTENCE}\n", "utf-8")


# Each starts from a workload of some size, and reshapes it.
_SHAPES: dict[str, tuple[str, int, Callable[[Project], None]]] = {
    "The sample course": ("library", 1, _sample_course),
    "`course` as notebooks": ("course", 12, _notebooks),
    "`library`, all paid": ("library", 1000, _paid),
    "50,000 words, 5,000 placeholders": ("library", 1, _long_lesson),
    "200 figures": ("library", 1, _figures),
    "A slider of 100 trees": ("library", 1, _slider),
    "A tree of 5,000 leaves": ("library", 1, _large_tree),
    "A table of 100,000 rows": ("library", 1, _table),
    "A 1 GB data file": ("library", 1, _large_file),
}


@click.command()
@click.argument("word", default="")
@click.option("--keep", type=Path, help="Leave the projects in this folder, to profile them.")
def main(word: str, keep: Path | None) -> None:
    """Time every shape, or those whose name has WORD. One run each, in seconds."""
    print("| Project | Cold | No change | One sentence | `serve` | `check` | `records` |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, (workload, size, reshape) in _SHAPES.items():
            if word not in name:
                continue
            folder = Path(keep or scratch, reshape.__name__.strip("_"))
            project = Project(OURS, workload, folder, 2, None, size)
            reshape(project)
            times = [time_build(project), time_build(project)]
            times.append(time_build(project, project.edit_sentence()))
            with preview(project) as time_edit:
                times.append(time_edit(project.edit_sentence))
            times.append(time_command(project.folder, "check"))
            if reshape is not _paid:
                times.append(time_command(project.folder, "records", project.address))
            print(f"| {name} | {' | '.join(f'{seconds:.2f}' for seconds in times)} |", flush=True)


if __name__ == "__main__":
    main()
