"""A build takes away only what a script will make again."""

import os
import shutil
import subprocess
import sys
import time

import pytest

IMPORTS = "import os, shutil, socket, sqlite3, time\nfrom pathlib import Path\n"
MEMO = 'if not os.path.exists("m"): shutil.copy("d", "m")\nrecord("x", open("m").read())\n'


def script(lab, code):
    lab.script(IMPORTS + code)


def again(lab):
    lab.run(force=["one"])
    return lab.value()


def test_an_edited_file_is_the_authors(lab):
    lab.write("d", "1")
    script(lab, MEMO)
    lab.run()
    lab.write("m", "mine")
    assert (lab.x(), again(lab)) == ("mine", "mine")
    script(lab, "")
    lab.run()
    assert (lab.root / "m").read_text() == "mine"


@pytest.mark.parametrize("repository", [".", "..", "broken"])
def test_a_committed_file_stays(lab, repository):
    lab.write("d", "1")
    script(lab, MEMO)
    lab.run()
    if repository == "broken":
        lab.write(".git", "not what Git expects")
    else:
        subprocess.run(["git", "init", "-q", repository], cwd=lab.root, check=True)
        subprocess.run(["git", "add", "m"], cwd=lab.root, check=True)
    lab.write("d", "2")
    assert again(lab) == "1"


@pytest.mark.parametrize(
    "code",
    [
        'os.system("test -f mine || cp d mine")',
        'os.system("sort mine > t && cp t mine")',
        'os.system("test -f moved || mv mine moved; cp moved mine")',
        'try: os.symlink("d", "mine")\nexcept FileExistsError: pass',
        'if os.path.exists("mine"): os.rename("mine", "moved")',
    ],
)
def test_a_file_of_the_authors_is_not_taken_for_a_scripts(lab, code):
    lab.write("d", "1")
    lab.write("mine", "mine\n")
    script(lab, f'{code}\nrecord("x", 0)')
    again(lab), again(lab)
    script(lab, "")
    lab.run()
    assert "mine\n" in [file.read_text() for file in lab.root.glob("m*")]
    assert not list(lab.root.glob("set-aside/*/m*"))


@pytest.mark.parametrize(
    "fetch",
    [
        'socket.gethostbyname("127.0.0.1"); shutil.copy("d", "m")',
        'os.system("sh get.sh > m")',
        'os.system("sh get.sh > z"); shutil.copy("z", "m")',
    ],
)
def test_what_may_be_a_download_is_fetched_once(lab, fetch):
    lab.write("get.sh", "cat d")
    script(lab, MEMO.replace('shutil.copy("d", "m")', fetch))
    for number in "12":
        lab.write("d", number)
        assert again(lab) == "1"


def test_a_download_into_a_database_is_kept(lab):
    script(
        lab,
        """
db = sqlite3.connect("m")
if not db.execute("pragma user_version").fetchone()[0]:
    socket.gethostbyname("127.0.0.1")
    db.execute(f"pragma user_version = {open('d').read()}")
record("x", db.execute("pragma user_version").fetchone()[0])""",
    )
    for number in "12":
        lab.write("d", number)
        assert again(lab) == 1


@pytest.mark.parametrize("failure", ["1 / 0", 'sqlite3.connect("m").execute("select * from t")'])
def test_a_failing_script_gets_its_files_back(lab, failure):
    lab.write("d", "1")
    script(lab, MEMO)
    lab.run()
    script(lab, failure)
    lab.problem()
    assert (lab.root / "m").read_text() == "1"
    lab.write("d", "2")
    script(lab, MEMO)
    assert lab.x() == "2"


def test_a_log_of_many_runs_is_copied_before_it_starts_afresh(lab):
    script(lab, 'with open("log", "a") as log: record("x", log.write("1"))')
    again(lab), again(lab)
    lab.script('record("x", open("log").read())', "reader")
    lab.run()
    assert (lab.value("reader"), (lab.root / "set-aside/1/log").read_text()) == ("1", "11")


@pytest.mark.parametrize("then", ["build", "edit at once", "edit later", "delete the cache"])
def test_a_kill(project, then):
    root = project.root
    wait = 'if os.getenv("WAIT"): Path("waiting").touch(); time.sleep(600)\n'
    project.lesson("<< x >>", f'{IMPORTS}{MEMO}{wait}Path("late").write_text("made")')
    project.write("d", "1")
    project.build()
    project.write("d", "2")
    command = [sys.executable, "-m", "lessonpress", "build"]
    with subprocess.Popen(command, cwd=root, env=os.environ | {"WAIT": "1"}) as build:
        while not (root / "waiting").exists():
            assert build.poll() is None
            time.sleep(0.01)
        build.kill()
    if then.startswith("edit"):
        at = time.time() + 5 * (then == "edit later")
        os.utime(project.write("m", "mine"), (at, at))
    elif then == "delete the cache":
        shutil.rmtree(root / ".lessonpress")
    project.write("d", "3")
    project.build()
    expected = {"edit later": "mine", "delete the cache": "2"}.get(then, "3")
    assert (project.text(), (root / "late").read_text()) == (expected, "made")
    assert then != "edit at once" or (root / "set-aside/1/m").read_text() == "mine"
    assert not list(root.glob(".lessonpress/held/*"))
