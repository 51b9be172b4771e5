"""After any sequence of edits, a build with the cache gives the bytes of a build without it."""

import os
import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from support.project import Project

SEEDS = range(int(os.environ.get("EDIT_SEQUENCES", 1)))
EDITS = 10

SCRIPTS = {
    "01-data": 'record("x", open("lessons_compute/data/a.csv").read())',
    "02-helpers": 'import first\nrecord("x", first.N)',
    "03-search": """
import glob, os
names = sorted(map(os.path.basename, glob.glob("lessons_compute/data/*.csv")))
record("x", f"{names} {os.path.exists('lessons_compute/flag')} {os.getenv('SAMPLE')}")""",
    "04-database": """
import sqlite3
database = sqlite3.connect("lessons_compute/d.db")
record("x", database.execute("pragma user_version").fetchone()[0])""",
}


def edit(project, rng, monkeypatch):
    """Makes one edit. Numbers have one digit, so that most edits leave a file's size as it was."""
    n, lesson = rng.randrange(10), rng.choice(list(SCRIPTS))

    def put(path, text):
        file = project.root / "lessons_compute" / path
        times = file.stat() if file.exists() else None
        project.write(f"lessons_compute/{path}", text)
        if times:
            os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))

    def toggle(path, text):
        file = project.root / "lessons_compute" / path
        file.unlink() if file.exists() else put(path, text)

    def database():
        with closing(sqlite3.connect(project.root / "lessons_compute/d.db")) as connection:
            connection.execute(f"pragma user_version = {n}")

    def damage():
        files = sorted(p for p in (project.root / ".lessonpress/runs").rglob("*") if p.is_file())
        rng.choice(files).write_bytes(b"damaged")

    edits = {
        "prose": lambda: project.lesson(f"Take {n}: << x >>.", name=lesson),
        "script": lambda: project.lesson(
            "<< x >> << n >>", f'{SCRIPTS[lesson]}\nrecord("n", {n})', lesson
        ),
        "data": lambda: put("data/a.csv", str(n)),
        "other data": lambda: toggle("data/b.csv", ""),
        "flag": lambda: toggle("flag", ""),
        "helper": lambda: put("second.py", f"N = {n}"),
        "mistake": lambda: put("second.py", "N = ?"),
        "shadow": lambda: toggle("trees/second.py", f"N = 1{n}"),
        "variable": lambda: monkeypatch.setenv("SAMPLE", str(n)),
        "database": database,
        "damage": damage,
    }
    name = rng.choice(list(edits))
    edits[name]()
    return name


@pytest.mark.parametrize("seed", SEEDS)
def test_random_edits(project, tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    for name, script in SCRIPTS.items():
        project.lesson("<< x >>", script, name)
    project.write("lessons_compute/data/a.csv", "0")
    project.write("lessons_compute/first.py", "from second import N")
    project.write("lessons_compute/second.py", "N = 0")
    project.write("lessons_compute/d.db", "")
    project.build()
    history = []
    for step in range(EDITS):
        history.append(edit(project, rng, monkeypatch))
        clean = Project(tmp_path / f"clean-{step}")
        for folder in ("content", "lessons_compute"):
            shutil.copytree(project.root / folder, clean.root / folder, dirs_exist_ok=True)
        status, printed = project.command("build")
        assert status == clean.command("build")[0], history
        if status == 0:
            assert project.files() == clean.files(), history
        if status == 0 and history[-1] == "prose" and "damage" not in history:
            assert "Running" not in printed, history
