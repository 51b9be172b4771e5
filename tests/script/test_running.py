"""A script behaves as it does under plain Python, and its failures are told in its own terms."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.notebook import code, notebook

from lessonpress.model.problems import Failed
from lessonpress.syntax.cells.options import read_header
from lessonpress.syntax.python.parsing import decode, parse, split_script

SCRIPT = "lessons_compute/trees/01-one.py"


def test_a_script_is_a_real_main_module(project):
    project.lesson("<< facts >>")
    script = '''\ufeff"""Its docstring."""
from __future__ import annotations
import dataclasses, os, pickle, sys
from lessonpress import record
# %%
@dataclasses.dataclass
class Point:
    x: Undefined
copy = pickle.loads(pickle.dumps(Point(1)))
record("facts", f"{__name__} {__doc__} {os.path.basename(__file__)} {copy} {len(sys.argv)}")
sys.exit(0)
raise RuntimeError
'''
    project.write(SCRIPT, script.replace("\n", "\r\n"))
    project.build()
    assert project.text() == "__main__ Its docstring. 01-one.py Point(x=1) 1"


def test_worker_processes_work_and_record_once(project):
    script = """
    import multiprocessing
    record("top", 1)
    def square(n):
        return n * n
    # %%
    #| label: pools
    if __name__ == "__main__":
        from joblib import Parallel, delayed
        with multiprocessing.get_context("spawn").Pool(2) as pool:
            record("pool", sum(pool.map(square, range(4))))
        record("jobs", sum(Parallel(n_jobs=2)(delayed(square)(n) for n in range(5))))
    """
    project.lesson("<< top >> << pool >> << jobs >>\n\n::: cell pools\n:::", script)
    project.build()
    assert project.text().startswith("1 14 30")
    assert "<samp>" not in project.prose()


def test_a_failure_shows_only_the_authors_frames(project):
    project.write("lessons_compute/helper.py", "import json\ndef load():\n    json.loads('{')\n")
    project.lesson("Text", "import helper\nprint(6 * 7)\nhelper.load()")
    told = project.fails()
    assert "lessons_compute/helper.py:3: JSONDecodeError" in told
    assert f"{SCRIPT}:4" in told
    assert told.partition("last printed:")[2].split()[0] == "42"
    assert not any(part in told for part in ("decoder.py", "execute.py", str(project.root)))


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("x = 1\nreturn x", ":3: SyntaxError: 'return' outside function"),
        ("if True:\n\xa0   x = 1", "non-breaking space"),
        ("import sys\nsys.exit(3)", ":3: SystemExit: 3"),
        ("def f():\n    f()\nf()", "more calls"),
        ("input()", "input()"),
        ("while True:\n    print('x' * 100_000)", ":3: the script has printed more than 50 MB"),
        ("record('a', 1)\nrecord('a', 1)\nrecord('a', 2)", ':4: "a" is recorded again'),
        ("record('test score', 1)", '"test_score"'),
        ("record('a', len)", "call it"),
        ("%tiem x = 1", 'did you mean "time"?'),
    ],
)
def test_a_failure_is_named(project, script, told):
    project.lesson("Text", script)
    assert told in project.fails()


def test_a_notebook_runs_its_magics(project):
    cells = [
        "%%writefile made.py\nvalue = 6",
        "%run made.py\n%load_ext autoreload\n%autoreload 2\n%config InlineBackend.x = 1\nlen?",
        "# A comment\n%%time\nvalue *= 7\nvalue",
        "%%capture noise\nprint('quiet')",
        "import asyncio\nawait asyncio.sleep(0)\nnoise.stdout",
        "%%bash\ntouch ran",
        "%%html\n<i>leaning</i>",
        "pip install nothing",
    ]
    project.write("content/trees/01-one.ipynb", notebook(*map(code, cells)))
    project.build()
    for shown in ("<samp>42</samp>", "<samp>&#39;quiet\\n&#39;</samp>", "<i>leaning</i>"):
        assert shown in project.prose()
    assert (project.root / "content/trees/ran").exists()


def test_under_plain_python_record_prints(project):
    project.lesson("Text", "assert record('rows', [1.5, 'a']) == [1.5, 'a']")
    done = subprocess.run([sys.executable, project.root / SCRIPT], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("rows = [1.5, 'a']\n", "")


LINES = ["# %%", "#| label: a", "#| caption: b", "# hide", "x = 1", "if x:", "    y", "    # %%"]
LINES += ['"""', "(", ")", "%time x", "!ls \\", "%%time", "", "@f", "def f():", "x?", "\f", "\0"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(LINES), max_size=10))
def test_cells_hold_every_line_but_their_markers_or_the_script_is_refused(lines):
    try:
        text = decode("a.py", "\n".join(lines).encode())
        cells = split_script(text, parse(text, "a.py"))
    except Failed as failed:
        assert failed.problems[0].path == "a.py"
        return
    kept = {}
    for cell in cells:
        kept |= dict(enumerate(cell.source.split("\n"), cell.line))
        assert read_header(cell.source).label in ("", "a")
    for number, line in enumerate(lines, 1):
        assert line.strip() in ("# %%", "") or kept[number] == line


def test_a_script_may_use_the_newest_syntax(project):
    script = """
lazy import helper
lazy from statistics import fmean
# %%
#| label: shown
def unit(of: Later) -> str: return t"{of}".interpolations[0].value
record("seen", frozendict(mean=fmean([*xs for xs in helper.LISTS]), unit=unit("cm")))
"""
    project.lesson("<< seen.mean >> << seen.unit >>", script)
    for last, mean in ((6, 3.0), (9, 4.0)):
        project.write("lessons_compute/helper.py", f"LISTS = [[1, 2], [{last}]]")
        project.build()
        assert project.text() == f"{mean} cm"
