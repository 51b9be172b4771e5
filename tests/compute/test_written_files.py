"""What scripts write never makes a warm build differ from a clean checkout's."""

import os
import time

import pytest

from lessonpress.stages.compute import Runner
from lessonpress.stages.compute.live import LiveRunner

IMPORTS = "import glob, os, shutil, sqlite3, time\nfrom pathlib import Path\n"


def scripts(lab, **codes):
    for name, code in codes.items():
        lab.script(f"{IMPORTS}{code.strip()}\nrecord('x', x)", name)


def values(lab):
    lab.run()
    return {name: lab.value(name) for name in lab.scripts}


def test_a_folder_that_the_script_made_can_gain_files(lab):
    scripts(
        lab,
        count='os.makedirs("a", exist_ok=True)\nx = len(glob.glob("a/*.csv"))',
        named='Path("b/c").mkdir(parents=True, exist_ok=True)\nx = int(Path("b/c/1.csv").exists())',
        mixed="""
if not os.path.isdir("d"):
    os.mkdir("d")
Path("d/own.csv").write_text("")
x = len(os.listdir("d")) - 1""",
    )
    assert (set(values(lab).values()), lab.run()) == ({0}, {})
    for folder in ("a", "b/c", "d"):
        lab.write(f"{folder}/1.csv", "")
    assert (set(values(lab).values()), lab.run()) == ({1}, {})


@pytest.mark.parametrize(("path", "jobs"), [("model.txt", 2), ("../model.txt", 2), ("m", 1)])
def test_scripts_that_share_a_scratch_file_each_get_their_own_value(lab, path, jobs):
    lab.runner = Runner(lab.root, jobs, lab)
    code = f'Path("{path}").write_text("{{}}")\ntime.sleep(0.2)\nx = Path("{path}").read_text()'
    scripts(lab, one=code.format("a"), two=code.format("b"))
    assert (values(lab), lab.run()) == ({"one": "a", "two": "b"}, {})
    scripts(lab, one=code.format("c"))
    assert (values(lab), list(lab.reasons)) == ({"one": "c", "two": "b"}, ["one"])


def test_two_writers_of_a_file_that_is_read_are_an_error(lab):
    lab.write("kept/notes", "")
    (lab.root / "alias").symlink_to("kept")
    write = 'x = Path("{}/m.txt").write_text("{}")'.format
    scripts(lab, a=write("kept", 1), b='x = open("kept/m.txt").read()', c=write("alias", 3))
    for _ in range(2):
        lab.run()
        assert list(map(str, lab.runs["b"].problems)) == [
            "lessons_compute/c/b.py:4: kept/m.txt is written by both lessons_compute/c/a.py and "
            "lessons_compute/c/c.py, so what this script reads depends on which ran last"
        ]
    scripts(lab, c=write("alias", 1))
    assert values(lab)["b"] == "1"
    scripts(lab, c=write("alias", 3))
    lab.run()
    scripts(lab, c="x = 0")
    assert (values(lab)["b"], lab.run()) == ("1", {})


def test_two_writers_of_a_picture_that_a_page_shows_are_an_error(lab):
    scripts(lab, **{n: f'x = Path("content/c/p.svg").write_text("{n}")' for n in "ab"})
    lab.write("content/c/a.md", "No picture.")
    assert values(lab) == {"a": 1, "b": 1}
    lab.write("content/c/a.md", "![A plot](p.svg)")
    lab.run()
    assert "what content/c/a.md shows" in lab.runs["b"].problems[0].message


def test_a_long_chain_converges_and_a_cycle_is_an_error(lab):
    lab.runner = Runner(lab.root, 1, lab)
    step = 'x = int(open("{}").read()) + 1\nPath("{}").write_text(str(x))'.format
    scripts(lab, **{f"s{n}": step(n - 1, n) for n in range(7, 0, -1)})
    lab.write("0", "0")
    assert values(lab)["s7"] == 7
    lab.scripts.clear()
    scripts(lab, a=step(1, 2), b=step(2, 1))
    lab.run()
    assert any("never settles" in str(run.problems) for run in lab.runs.values())


MEMOS = {
    "asks": """
if not os.path.exists("a.pkl"):
    shutil.copy("d.txt", "a.pkl")
x = open("a.pkl").read()""",
    "tries": """
try:
    x = open("../b.pkl").read()
except FileNotFoundError:
    x = open("d.txt").read()
    Path("b.part").write_text(x)
    os.replace("b.part", "../b.pkl")""",
    "folder": """
if not Path("c").is_dir():
    Path("c").mkdir()
    Path("c/n").write_text(open("d.txt").read())
x = open("c/n").read()""",
    "globs": """
os.makedirs("e", exist_ok=True)
if not list(Path("e").glob("*.pkl")):
    Path("e/1.pkl").write_text(open("d.txt").read())
x = open("e/1.pkl").read()""",
    "marker": """
if not Path("done").exists():
    Path("f.pkl").write_text(open("d.txt").read())
    Path("done").touch()
x = open("f.pkl").read()""",
    "database": """
db = sqlite3.connect("g.db", isolation_level=None)
db.execute("create table if not exists t (n)")
db.execute("insert into t values (?)", [open("d.txt").read()])
x = "".join(n for n, in db.execute("select n from t"))""",
    "appends": 'with open("h", "a") as f: f.write(open("d.txt").read())\nx = open("h").read()',
}


def test_a_cache_made_by_hand_never_gives_the_old_number(lab):
    scripts(lab, **MEMOS, twin=MEMOS["asks"])
    scripts(lab, user='assert os.path.exists("a.pkl")\nx = open("a.pkl").read()')
    for number in "12":
        lab.write("d.txt", number)
        assert (set(values(lab).values()), lab.run()) == ({number}, {})
    lab.run(force=["asks"])
    lab.write("d.txt", "3")
    assert values(lab) == dict.fromkeys(lab.scripts, "3")


@pytest.mark.skipif(os.name == "nt", reason="calls the C library")
def test_nor_does_one_that_compiled_code_writes(lab):
    code = """
import ctypes, watchfiles
if not os.path.exists("model"):
    ctypes.CDLL(None).system(b"cat d.txt > model")  # as unobserved as a library's own writing
x = open("model").read()"""
    scripts(lab, one=code)
    for number in "123":
        lab.write("d.txt", number)
        assert lab.x() == number


def test_a_failed_or_cancelled_run_leaves_no_cache_to_be_trusted(lab):
    lab.write("d.txt", "1")
    scripts(lab, one=MEMOS["asks"] + "\n1 / 0")
    lab.problem()
    scripts(lab, one=MEMOS["marker"] + "\ntime.sleep(600)")
    with LiveRunner(lab.root, 1, lab, 600, lambda: None) as preview:
        preview.run(list(lab.scripts.values()))
        while not (lab.root / "done").exists():
            time.sleep(0.01)
    lab.write("d.txt", "2")
    scripts(lab, one=MEMOS["asks"], two=MEMOS["marker"])
    assert values(lab) == {"one": "2", "two": "2"}


def test_a_file_that_is_no_longer_written_is_set_aside(lab):
    lab.write("d.txt", "1")
    scripts(lab, one=MEMOS["asks"], rows=MEMOS["database"], listed=MEMOS["globs"])
    lab.run()
    scripts(lab, rows=MEMOS["database"] + "\n1 / 0")
    lab.run()
    scripts(
        lab,
        one='x = open("a.pkl").read()',
        rows='x, = sqlite3.connect("g.db").execute("select n from t").fetchone()',
        listed='x = str(len(os.listdir("e")))',
    )
    lab.run()
    assert all(run.problems for run in lab.runs.values())
    assert all((lab.root / name).stat().st_size for name in ("a.pkl", "g.db", "e/1.pkl"))
    scripts(lab, one="x = 0", rows="x = 0", listed="x = 0")
    lab.run()
    assert sorted(file.name for file in lab.root.glob("set-aside/1/*")) == ["a.pkl", "e", "g.db"]


def test_a_script_still_deletes_its_old_files_and_keeps_its_log(lab):
    write = (
        '\nos.makedirs("{0}", exist_ok=True)\nx = open("{0}/" + open("d").read(), "w").write("")'
    )
    scripts(
        lab,
        each='for old in glob.glob("a/*"): os.remove(old)' + write.format("a"),
        tree='if os.path.exists("b"): shutil.rmtree("b")' + write.format("b"),
        log='with open("log", "a") as log: x = log.write(open("d").read())',
    )
    for number in "12":
        lab.write("d", number)
        assert values(lab) == {"each": 0, "tree": 0, "log": 1}
    assert [file.name for file in lab.root.glob("[ab]/*")] == ["2", "2"]
    assert (lab.root / "log").read_text() == "12"


def test_joblib_memory_lasts_for_one_run(lab):
    lab.script(
        """
        import joblib
        calls = []

        @joblib.Memory("cache", verbose=0).cache
        def load():
            calls.append(1)
            return open("d.txt").read()

        record("x", [load(), load(), len(calls)])
        """
    )
    for number in "12":
        lab.write("d.txt", number)
        assert (lab.x(), lab.run()) == ([number, number, 1], {})
    assert not (lab.root / "cache").exists()
