"""A script behaves as under plain Python, and its faults are explained and contained."""

import subprocess
import sys
import time

import psutil
import pytest

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux to adopt orphans")

LEAVE_A_CHILD = """
import os, subprocess, sys, time
sleep = [sys.executable, "-I", "-c", "import time; time.sleep(600)"]
child = subprocess.Popen(sleep, start_new_session={detached})
with open("pids.part", "w") as file:
    print(os.getppid(), os.getpid(), child.pid, file=file)
os.replace("pids.part", "pids")
"""


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_gone(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_environment(lab, start, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.setenv("PYTHONHASHSEED", "random")
    monkeypatch.setenv("PYTHONUTF8", "0")
    lab.write("signs.txt", "≤ → é")
    lab.script(
        """
        import atexit, gc, os, sys
        record("x", open("signs.txt").read())
        print("≤ → é"), print("≤ → é", file=sys.stderr)
        record("facts", [__name__, len(sys.argv), gc.isenabled(), sys.flags.hash_randomization])
        record("path", [os.path.relpath(folder).replace(os.sep, "/") for folder in sys.path[:2]])
        unclosed = open("out.txt", "w")
        atexit.register(unclosed.write, "bye")
        """
    )
    assert lab.x() == lab.remarks["one"] == "≤ → é"
    assert lab.value(key="facts") == ["__main__", 1, True, 0]
    assert lab.value(key="path") == ["lessons_compute/c", "lessons_compute"]
    assert (lab.root / "out.txt").read_text() == "bye"


@pytest.mark.parametrize(
    "method", ["spawn", "fork", "forkserver"][: 3 if sys.platform == "linux" else 1]
)
def test_a_pool_of_the_scripts_own_function(lab, method):
    lab.write("n.txt", "10")
    lab.script(
        f"""
        import multiprocessing

        def plus(n):
            return n + int(open("n.txt").read())

        if __name__ == "__main__":
            with multiprocessing.get_context("{method}").Pool(2) as pool:
                record("x", pool.map(plus, [1, 2]))
        """
    )
    assert (lab.x(), lab.remarks) == ([11, 12], {})
    assert lab.runs["one"].reads == ("n.txt",)
    assert lab.run() == {}
    lab.write("n.txt", "20")
    assert lab.x() == [21, 22]


@pytest.mark.parametrize(
    ("code", "words", "line"),
    [
        ("n = 1\ninput('Name? ')", "input()", 3),
        ("import os\nos._exit(0)", "ended its process early", 1),
        ("import ctypes\nctypes.string_at(0)", "crashed Python", 3),
        ("raise KeyboardInterrupt", "KeyboardInterrupt", 2),
        ("while True: print('x' * 9999)", "printed more than", 2),
        ("import os\nwhile True: os.write(2, b'x' * 9999)", "printed more than", 3),
    ],
)
def test_faults(lab, code, words, line):
    lab.script(code)
    lab.script('record("x", 1)', "other")
    problem = lab.problem()
    assert words in problem.message + problem.hint
    assert problem.place == f"lessons_compute/c/one.py:{line}"
    assert len(lab.remarks.get("one", "")) < 10_000
    assert lab.value("other") == 1


def test_the_time_limit_says_where_the_script_was(lab, start):
    lab.reopen(time_limit=2)
    lab.script("import time\nwhile True: time.sleep(1)")
    problem = lab.problem()
    assert "after 2 s" in problem.message
    assert (problem.line, "--time-limit" in problem.hint) == (3, True)


def test_a_thread_left_running_does_not_hold_up_the_build(lab):
    lab.script('import threading\nthreading.Timer(600, print).start()\nrecord("x", 1)')
    assert lab.x() == 1
    assert "left running" in lab.remarks["one"]


@linux_only
@pytest.mark.parametrize("ending", ["", "os.abort()"])
def test_children_left_behind_are_stopped(lab, start, ending):
    lab.script(LEAVE_A_CHILD.format(detached=True) + ending)
    lab.run()
    assert is_gone((lab.root / "pids").read_text().split()[2])
    assert ending or "left running" in lab.remarks["one"]


@linux_only
@pytest.mark.parametrize("victim", ["build", "fork server"])
def test_nothing_outlives_a_kill(project, start, victim):
    project.lesson("Text.", LEAVE_A_CHILD.format(detached=victim == "build") + "time.sleep(600)")
    command = [sys.executable, "-m", "lessonpress", "build"]
    with subprocess.Popen(command, cwd=project.root, stderr=subprocess.PIPE, text=True) as build:
        eventually((project.root / "pids").exists)
        pids = (project.root / "pids").read_text().split()
        psutil.Process(build.pid if victim == "build" else int(pids[0])).kill()
        eventually(lambda: all(map(is_gone, pids)))
        assert victim == "build" or "was killed" in build.stderr.read()


@linux_only
def test_a_full_disk_is_explained_and_leaves_nothing_wrong(lab):
    lab.script(
        """
        import os, resource
        record("x", "long" * 9999)
        if os.path.exists(".lessonpress/full"):
            resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))
        """
    )
    full = lab.write(".lessonpress/full", "")
    assert "disk" in lab.problem().hint
    full.unlink()
    assert lab.x() == "long" * 9999
