"""Whatever a script reads, a change to it is noticed; and nothing else runs the script."""

import json
import os
import shutil
import sqlite3
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lessonpress.model.results import Script
from lessonpress.paywall.secret import VARIABLE
from lessonpress.stages.compute.clock import DATE, NOTHING, TIME_OF_DAY, clock_use


def test_a_data_file_is_followed_by_content(lab, start):
    data = lab.write("lessons_compute/people.csv", "a\nb\n")
    lab.script('record("x", len(open("lessons_compute/people.csv").readlines()))')
    assert lab.run() == {"one": "first run"}
    assert lab.runs["one"].reads == ("lessons_compute/people.csv",)
    data.write_bytes(b"a\nb\n")
    lab.write("content/c/one.md", "Prose.")
    assert lab.run() == {}
    before = data.stat()
    data.write_bytes(b"\n\n\n\n")
    os.utime(data, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert lab.run() == {"one": "people.csv changed"}
    assert lab.value() == 4


def test_helpers_are_followed_through_each_other(lab):
    lab.write("lessons_compute/a.py", "from b import N")
    helper = lab.write("lessons_compute/b.py", "N = 1")
    lab.script('import a\nrecord("x", a.N)')
    lab.script('record("x", 0)', "other")
    assert lab.x() == 1
    helper.write_text("N = 2")
    lab.write("lessons_compute/unused.py", "")
    assert lab.run() == {"one": "b.py changed"}
    assert lab.value() == 2
    assert not list(lab.root.rglob("*.pyc"))


@pytest.mark.parametrize("shadow", ["c/b.py", "b/__init__.py"])
def test_a_new_file_that_shadows_a_helper(lab, shadow):
    lab.write("lessons_compute/b.py", "N = 1")
    lab.script('import b\nrecord("x", b.N)')
    assert lab.x() == 1
    lab.write(f"lessons_compute/{shadow}", "N = 2")
    assert lab.x() == 2


def test_a_new_file_that_shadows_a_module_already_loaded(lab, start):
    lab.script('import queue\nrecord("x", getattr(queue, "N", 0))')
    assert lab.x() == 0
    lab.write("lessons_compute/queue.py", "N = 2")
    assert lab.x() == 2


def test_ways_of_looking_for_a_file(lab):
    looks = {
        "exists": 'os.path.exists("data/new.csv")',
        "is_file": 'Path("data/new.csv").is_file()',
        "access": 'os.access("data/new.csv", os.R_OK)',
        "glob": 'bool(glob.glob("data/*.csv"))',
        "named": 'bool(list(Path("data").glob("new.csv")))',
        "deep": 'bool(list(Path("data").rglob("*.csv")))',
        "listdir": 'len(os.listdir("data")) > 1',
        "walk": 'any("new.csv" in files for _, _, files in os.walk("data"))',
    }
    for name, look in looks.items():
        lab.script(f'import glob, os\nfrom pathlib import Path\nrecord("x", {look})', f"by-{name}")
    lab.script(
        """
        try:
            record("x", bool(open("data/new.csv")))
        except OSError:
            record("x", False)
        """
    )
    lab.write("data/notes.txt", "")
    for there in (False, True, False):
        lab.write("data/new.csv", "1")
        if not there:
            (lab.root / "data/new.csv").unlink()
        lab.run()
        assert {name: lab.value(name) for name in lab.scripts} == dict.fromkeys(lab.scripts, there)
        assert lab.run() == {}


def test_a_module_that_was_missing(lab):
    lab.write("lessons_compute/tools/__init__.py", "")
    lab.script(
        """
        from importlib.util import find_spec
        record("x", [bool(find_spec(name)) for name in ("extra", "tools.extra")])
        """
    )
    assert lab.x() == [False, False]
    lab.write("lessons_compute/extra.py", "")
    assert lab.x() == [True, False]
    lab.write("lessons_compute/tools/extra.py", "")
    assert lab.x() == [True, True]


def test_environment_variables(lab, monkeypatch):
    lab.script('import os\nrecord("x", os.getenv("SAMPLE", "none"))')
    lab.script('import os\nrecord("x", dict(os.environ).get("SAMPLE"))', "all")
    assert lab.x() == "none"
    monkeypatch.setenv("UNRELATED", "1")
    assert "one" not in lab.run()
    monkeypatch.setenv("SAMPLE", "a-private-token")
    assert lab.run()["one"] == "$SAMPLE changed"
    assert lab.value() == lab.value("all") == "a-private-token"
    assert b"a-private-token" not in (lab.root / ".lessonpress/runs/index").read_bytes()


def test_sqlite_behind_a_link(lab):
    (lab.root / "shop.db").symlink_to(lab.write("data/real.db", ""))
    lab.script(
        """
        import sqlite3
        record("x", sqlite3.connect("shop.db").execute("select count(*) from t").fetchone()[0])
        """
    )
    with closing(sqlite3.connect(lab.root / "shop.db", isolation_level=None)) as database:
        database.executescript("pragma journal_mode=wal; create table t (n)")
        assert lab.x() == 0
        assert lab.run() == {}
        database.execute("insert into t values (1)")  # this reaches only the log beside the file
        assert lab.x() == 1


def test_a_database_attached_by_sql_runs_every_time(lab):
    lab.script("""import sqlite3\nsqlite3.connect(":memory:").execute("attach 'b.db' as b")""")
    lab.run()
    assert "attaches" in lab.run()["one"]


def test_the_date_counts_for_a_script_that_asks_for_it(lab, monkeypatch):
    lab.script('import datetime\nrecord("x", str(datetime.date.today()))')
    lab.script('record("x", 1)', "other")
    lab.run()
    monkeypatch.setattr("time.strftime", lambda _: "another day")
    assert lab.run() == {"one": "the date changed"}


def test_the_time_of_day_is_never_served_from_the_cache(lab):
    lab.script('import time\nrecord("x", time.time_ns())')
    lab.script('import time\nt = time.time()\nrecord("x", time.time() - t)', "timed")
    assert lab.x() < lab.x()
    assert lab.reasons == {"one": "it reads the time of day"}


CLOCK = {
    NOTHING: [
        "import datetime\nday.strftime('%Y'), rides.time, ['now', 'today'], table.now",
        "import time\ntime.sleep(1), time.perf_counter(), time.gmtime(0)",
        "from time import time\na = time()\nfit()\nb = time()\nprint(f'{b - a:.1f}')",
        "import time\nself.start = time.time()\ntimes.append(time.time() - self.start)",
        "import time\nend = time.time() + 5\nwhile time.time() < end: pass",
        "%matplotlib inline\nt = datetime.now()\n!ls\n%time fit()\n(datetime.now() - t).seconds",
        "def unused():\n    return datetime.now()",
    ],
    DATE: [
        "import os, time\ntime.strftime('%Y')",
        "field(default_factory=date.today)",
        "now = datetime.now()\nprint(now.year, f'{now:%d %B}', now.strftime('%F'))",
        "(pd.Timestamp('today') - pd.Timedelta(days=7)).date()",
        "db.execute(\"select current_date, date('now')\")",
    ],
    TIME_OF_DAY: [
        "from time import localtime as local\nlocal()",
        "import time as t\nt.time() // 60",
        "import time\nt = time.time()\nprint(time.time() - t, t)",
        "import time\nstart = 1700000000\ntime.time() - start",
        "datetime.today().hour",
        "import time\nclock = time.time\nprint(clock())",
        "datetime.now().strftime('%d %H')",
        "pd.to_datetime('now') - table.born",
        "def stamp():\n    return datetime.now()\nstamp()",
        "field(default_factory=datetime.now)",
        "db.execute(\"select datetime('now')\")",
        "%%time\nif datetime.now() > deadline: pass",
    ],
}


@pytest.mark.parametrize("use", CLOCK)
def test_ways_to_ask_the_clock(use):
    assert {code: clock_use([code]) for code in CLOCK[use]} == dict.fromkeys(CLOCK[use], use)


def test_links_are_followed(lab):
    ways = {
        "resolved": 'Path("latest").resolve().name[1]',
        "read": 'os.readlink("latest")[1]',
        "entered": 'os.chdir("latest") or open("n").read()',
        "left": 'open("deep/../n").read()',
        "opened": 'os.read(os.open("n", 0, dir_fd=os.open("latest", 0)), 9).decode()',
        "listed": 'max(os.listdir(os.open("deep", 0)))',
    }
    for name, way in ways.items():
        lab.script(f'import os\nfrom pathlib import Path\nrecord("x", {way})', name)
    for n in "12":
        lab.write(f"v{n}/n", n)
        lab.write(f"v{n}/deep/{n}", "")
        for link, target in (("latest", f"v{n}"), ("deep", f"v{n}/deep")):
            (lab.root / link).unlink(missing_ok=True)
            (lab.root / link).symlink_to(target)
        lab.run()
        assert ({name: lab.value(name) for name in ways}, lab.run()) == (dict.fromkeys(ways, n), {})
    lab.write("v2/n", "3")
    assert set(lab.run()) == {"entered", "left", "opened"}


def test_no_script_is_given_the_secret(lab, start, monkeypatch):
    monkeypatch.setenv(VARIABLE, "not-a-real-secret")
    lab.script(
        """
        import os, psutil, subprocess, sys
        child = subprocess.check_output([sys.executable, "-c", "import os; print(os.environ)"])
        record("x", str([os.environ, psutil.Process().parent().environ(), child]))
        """
    )
    assert lab.x().count("PYTHONHASHSEED") == 3
    assert "not-a-real-secret" not in lab.value()


def test_sizes_from_a_listing_are_never_stale(lab):
    lab.write("lessons_compute/listing.py", "import os\nfound = os.scandir('data')")
    lab.script('import listing\nrecord("x", sum(e.stat().st_size for e in listing.found))')
    for text in ("1", "12345"):
        lab.write("data/a.csv", text)
        assert lab.x() == len(text)


def test_a_python_child_is_watched_and_any_other_is_not_trusted(lab):
    child = '[sys.executable, {}"-c", "print(open(\'n.txt\').read())"]'
    for name, flag in (("one", ""), ("isolated", '"-I", ')):
        call = f"subprocess.check_output({child.format(flag)})"
        lab.script(f'import subprocess, sys\nrecord("x", int({call}))', name)
    lab.write("n.txt", "1")
    assert lab.x() == 1
    again = lab.run()
    assert list(again) == ["isolated"]
    assert "starts another program" in again["isolated"]
    lab.write("n.txt", "2")
    assert lab.x() == lab.value("isolated") == 2


def test_unknown_compiled_code_runs_every_time(lab):
    lab.script('import watchfiles\nrecord("x", 1)')
    lab.run()
    assert "watchfiles" in lab.run()["one"]


def test_pyarrow(lab):
    pytest.importorskip("pyarrow")
    lab.script('from pyarrow import csv\nrecord("x", csv.read_csv("n.csv").num_rows)')
    lab.script(
        'import pandas\nrecord("x", len(pandas.read_csv("n.csv", engine="pyarrow")))', "engine"
    )
    for rows in (1, 2):
        lab.write("n.csv", "n\n" + "1\n" * rows)
        assert lab.x() == lab.value("engine") == rows


def test_the_network_is_never_served_from_the_cache(lab):
    answers = iter(b"12")

    class Counter(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(bytes([next(answers)]))

    with HTTPServer(("127.0.0.1", 0), Counter) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        lab.script(
            f"""
            from http.client import HTTPConnection
            connection = HTTPConnection("127.0.0.1", {server.server_port})
            connection.request("GET", "/")
            record("x", int(connection.getresponse().read()))
            """
        )
        try:
            assert [lab.x(), lab.x()] == [1, 2]
        finally:
            server.shutdown()
            thread.join()
    assert "keep a local copy" in lab.remarks["one"]


def test_a_download_that_is_saved_is_not_fetched_again(lab):
    lab.script(
        """
        import os, socket
        if not os.path.exists("saved.csv"):
            socket.gethostbyname("127.0.0.1")
            open("saved.csv", "w").write("1")
        record("x", open("saved.csv").read())
        """
    )
    assert (lab.x(), lab.x(), lab.remarks, lab.run()) == ("1", "1", {}, {})


def test_an_upgraded_or_edited_package(lab, tmp_path, monkeypatch):
    site = tmp_path / "site-packages"

    def install(version):
        shutil.rmtree(site, ignore_errors=True)
        (site / f"the_gauge-{version}.dist-info").mkdir(parents=True)
        (site / "gauge.py").write_text(f"VERSION = {version!r}")
        (site / f"the_gauge-{version}.dist-info/RECORD").write_text("gauge.py,,\n")

    install("1.0")
    monkeypatch.setattr("sys.path", [*os.sys.path, str(site)])
    lab.script('import gauge\nrecord("x", gauge.VERSION)')
    lab.script('record("x", 0)', "other")
    assert lab.x() == "1.0"
    install("2.0.1")
    assert lab.run() == {"one": "the package the-gauge changed"}
    assert lab.value() == "2.0.1"
    (site / "gauge.py").write_text("VERSION = 'patched'")
    assert (lab.x(), list(lab.reasons), lab.run()) == ("patched", ["one"], {})


def test_code_imported_from_elsewhere_is_followed_by_content(lab, tmp_path, monkeypatch):
    (tmp_path / "tools").mkdir()
    monkeypatch.setattr("sys.path", [*os.sys.path, str(tmp_path / "tools")])
    lab.script('import gauge\nrecord("x", gauge.N)')
    for number in (1, 2):
        (tmp_path / "tools/gauge.py").write_text(f"N = {number}")
        assert lab.x() == number


def test_only_a_notebooks_code_counts(lab):
    def save(prose, code, stamp):
        cells = [
            {"cell_type": "markdown", "source": prose, "id": stamp},
            {"cell_type": "code", "source": code, "outputs": [stamp], "metadata": {"at": stamp}},
        ]
        lab.write("content/c/one.ipynb", json.dumps({"nbformat": 4, "cells": cells}))

    lab.scripts["one"] = Script("content/c/one.ipynb", "content/c")
    lab.write("content/c/n.txt", "7")
    code = 'from lessonpress import record\nrecord("x", open("n.txt").read())'
    save("Teh text", code, "a")
    assert lab.x() == "7"
    save("The text", code, "b")
    assert lab.run() == {}
    save("The text", code + "\n1", "b")
    assert lab.run() == {"one": "its code changed"}


def test_a_file_edited_during_the_run(lab):
    lab.write("n.txt", "1")
    lab.script(
        """
        import os, time
        record("x", open("n.txt").read())
        os.close(os.open(".lessonpress/has-read", os.O_CREAT))
        while not os.path.exists(".lessonpress/edited"):
            time.sleep(0.01)
        """
    )

    def edit():
        while not (lab.root / ".lessonpress/has-read").exists():
            threading.Event().wait(0.01)
        lab.write("n.txt", "2")
        lab.write(".lessonpress/edited", "")

    editor = threading.Thread(target=edit, daemon=True)
    editor.start()
    assert lab.run() == {"one": "n.txt changed while it ran"}
    editor.join()
    assert lab.value() == "2"
    assert lab.run() == {}


def test_what_a_script_writes_for_itself_is_no_input(lab):
    lab.script(
        """
        import pathlib, tempfile
        with tempfile.TemporaryDirectory() as folder:
            pathlib.Path(folder, "n").write_text("3")
            record("x", pathlib.Path(folder, "n").read_text())
        pathlib.Path("out").mkdir(exist_ok=True)
        pathlib.Path("out/n.txt").write_text("3")
        pathlib.Path("out/n.txt").read_text()
        """
    )
    assert lab.x() == "3"
    assert lab.run() == {}


def test_one_script_reads_what_another_writes(lab):
    lab.script('record("x", open("made.txt").read())')
    for number in "12":
        lab.script(f'open("made.txt", "w").write("{number}")', "maker")
        assert lab.x() == number
    (lab.root / "made.txt").unlink()
    assert lab.x() == "2"
    assert lab.run() == {}


def test_a_copy_depends_on_its_source_and_not_on_its_target(lab):
    lab.write("a.csv", "1")
    lab.script('import shutil\nshutil.copy("a.csv", "b.csv")\nrecord("x", open("b.csv").read())')
    assert (lab.x(), lab.run()) == ("1", {})
    lab.write("a.csv", "2")
    assert (lab.x(), lab.run()) == ("2", {})
    lab.write("b.csv", "edited")
    assert lab.x() == (lab.root / "b.csv").read_text() == "2"
