"""Scripts meet each other's files as a clean build in lesson order would leave them."""

import re
import sqlite3
import time

import pytest

from lessonpress.stages.compute import Runner
from lessonpress.stages.compute.live import LiveRunner

IMPORTS = """
import glob, os, shutil, sqlite3
from pathlib import Path
from lessonpress.runtime.commands import run_command, run_program
def sh(command): return run_command(command, capture=True)
x = None
"""
N = 'n = int(open("d.txt").read())\n'
DB = 'db = sqlite3.connect("s.db", isolation_level=None)\n'
REPLACE = N + DB + 'db.executescript(f"drop table if exists t; create table t as select {n} as n")'
PARTS = N + 'os.makedirs("p", exist_ok=True)\nfor i in range(n): Path(f"p/{i}.csv").touch()'
APPEND = N + 'with open("res.csv", "a") as f: print(n, file=f)'
SUM = 'x = sum(map(int, open("res.csv")))'

# The scripts of each in lesson order. The last must find the number that is in d.txt.
SHAPES = {
    "second table": [
        REPLACE,
        DB + 'db.execute("create table u as select * from t")\n'
        'x, = db.execute("select n from u").fetchone()',
    ],
    "view": [
        REPLACE,
        DB + 'db.execute("create view if not exists v as select * from t")\n'
        'x, = db.execute("select n from v").fetchone()',
    ],
    "index": [
        N + DB + 'db.execute("create table if not exists t (n)")\n'
        'db.execute("insert into t values (?)", [n])',
        DB + 'db.execute("create index if not exists i on t (n)")\n'
        'x, = db.execute("select sum(n) from t").fetchone()',
    ],
    "glob": [PARTS, 'x = len(glob.glob("p/*.csv"))'],
    "append": [APPEND, SUM],
    "two append": [APPEND, 'with open("res.csv", "a") as f: print(0, file=f)', SUM],
    "ls": [PARTS, 'x = sh("ls p | wc -l")'],
    "cat": [APPEND, 'x = sh("cat res.csv")'],
    "cp": ['if not os.path.exists("x.txt"): sh("cp d.txt x.txt")\nx = open("x.txt").read()'],
    "shell append": ['sh("cat d.txt >> x.txt")\nx = open("x.txt").read()'],
    "mkdir": ['sh("mkdir out")\nx = open("d.txt").read()'],
    "mkdir for another": [
        N + 'sh("mkdir o")',
        'shutil.copy("d.txt", "o/b")',
        'x = open("o/b").read()',
    ],
    "slow folder": [
        N + 'import time\ntime.sleep(0.2)\nos.mkdir("o")',
        'shutil.copy("d.txt", "o/b")\nx = open("o/b").read()',
    ],
    "bash cell": ['run_program("bash", "mkdir o # new\\ncat d.txt >> o/x")\nx = sh("cat o/x")'],
    "move": [
        'os.mkdir("w")\nshutil.copy("d.txt", "w/n")\nshutil.move("w", "done")\n'
        'x = open("done/n").read()'
    ],
    "link": [
        N + 'if not os.path.exists("now"): os.symlink(f"v{n}", "now")\nx = open("now").read()'
    ],
    "default": [
        N + 'Path("m.txt").write_text(str(n))',
        'if not os.path.exists("m.txt"): Path("m.txt").write_text("0")\nx = open("m.txt").read()',
    ],
    "rmtree": [
        N + 'shutil.rmtree("out", ignore_errors=True)\nos.mkdir("out")\nPath("out/a").touch()',
        N + 'os.makedirs("out", exist_ok=True)\nPath("out/b").write_text(str(n))',
        'x = open("out/b").read()',
    ],
}


def lessons(lab, *codes):
    for name, code in zip("abc", codes, strict=False):
        lab.script(f"{IMPORTS}{code}\nrecord('x', x)", name)


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_page_follows_the_data(lab, shape, jobs):
    lab.runner = Runner(lab.root, jobs, lab)
    lessons(lab, *SHAPES[shape])
    first, last = min(lab.scripts), max(lab.scripts)
    for number, force in ((22, []), (1, []), (1, [first]), (1, [last])):
        lab.write("d.txt", f"{number}\n")
        lab.write(f"v{number}", f"{number}\n")
        lab.run(force)
        assert all(run.results for run in lab.runs.values()), lab.runs
        assert int(lab.value(last)) == number, lab.reasons
    assert re.search(r"sh\(|bash", str(SHAPES[shape])) or lab.run() == {}  # commands always run


@pytest.mark.parametrize("shape", ["second table", "index", "glob", "append", "default", "rmtree"])
def test_so_does_the_preview(lab, shape):
    lab.runner = LiveRunner(lab.root, 2, lab, 600, lambda: None)
    lessons(lab, *SHAPES[shape])
    for number in (22, 1):
        lab.write("d.txt", f"{number}\n")
        end = time.monotonic() + 30
        lab.run()
        while lab.runner.pending or lab.runner.is_stale():
            assert time.monotonic() < end, lab.reasons
            time.sleep(0.02)
            lab.run()
        assert int(lab.value(max(lab.scripts))) == number


def test_the_old_name_of_an_output_is_an_error(lab):
    lessons(lab, 'Path("old.txt").write_text("22")', 'x = open("old.txt").read()')
    lab.run()
    lessons(lab, 'Path("new.txt").write_text("1")')
    lab.run()
    assert "an earlier run of lessons_compute/c/a.py" in lab.runs["b"].problems[0].hint
    assert (lab.root / "set-aside/1/old.txt").read_text() == "22"


@pytest.mark.parametrize(
    "code",
    [
        'rows = open(data).readlines()\nopen(data, "w").writelines(sorted(set(rows)))',
        'import sqlite3\nsqlite3.connect(data).executescript("update t set n = n + 1")',
    ],
)
def test_a_download_of_a_file_that_the_script_changes_is_refused(project, code):
    file = project.write("lessons_compute/data", "" if "sqlite3" in code else "1\n1\n")
    if "sqlite3" in code:
        database = sqlite3.connect(file)
        database.executescript("create table t as select 1 as n")
        database.close()
    front = "title: One\ndownload: true\nshare: [data]"
    project.lesson("Text.", f'data = "lessons_compute/data"\n{code}', front=front)
    assert "but the script changes it" in project.fails()


def test_a_fallback_passes_to_the_next_lesson_when_its_maker_goes(lab):
    for name in "ab":
        code = f"""
        from pathlib import Path
        if not Path("m.txt").exists():
            Path("m.txt").write_text("{name}")
        record("x", Path("m.txt").read_text())
        """
        lab.script(code, name)
    lab.script('open("m.txt", "w").write("c")', "c")
    lab.runner.__exit__()
    lab.runner = Runner(lab.root, 1, lab)
    lab.run()
    lab.run(force=["a"])
    (lab.root / lab.scripts.pop("a").path).unlink()
    lab.run()
    assert lab.value("b") == "b"
