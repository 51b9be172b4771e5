"""An author who edits a small project at random. Its scripts need only the standard library."""

import os
import re
import shutil
import sqlite3
from contextlib import closing

# Each sets `x`. Those that write fail only for want of another's file.
SCRIPTS = {
    "data": 'x = open("data/a.csv").read()',
    "helper": "import first\nx = first.N",
    "search": 'x = sorted(glob.glob("data/*.csv")), os.path.exists("flag"), os.getenv("SAMPLE")',
    "walk": 'x = sorted((top, sorted(files)) for top, _, files in os.walk("data"))',
    "database": 'x = sqlite3.connect("current.db").execute("pragma user_version").fetchone()',
    "link": 'x = Path("latest").resolve().name, Path("latest/n.txt").read_text()',
    "descriptor": 'x = os.read(os.open("n.txt", 0, dir_fd=os.open("latest", 0)), 9)',
    "inbox": 'os.makedirs("inbox", exist_ok=True)\nx = sorted(glob.glob("inbox/*.csv"))',
    "scratch": 'Path("model.txt").write_text(tag)\nx = Path("model.txt").read_text()',
    "outside": 'Path("../model.txt").write_text(tag)\nx = Path("../model.txt").read_text()',
    "maker": 'x = Path("m.txt").write_text(tag + seed)',
    "reader": 'x = Path("m.txt").read_text()',
    "relay": 'x = Path("m.txt").read_text()\nPath("r.txt").write_text(x + tag)',
    "last": 'x = Path("r.txt").read_text()',
    "memo": """
if not os.path.exists("memo.txt"):
    Path("memo.txt").write_text(tag + Path("seed.txt").read_text())
x = Path("memo.txt").read_text()""",
    "attempt": """
try:
    x = Path("memo.txt").read_text()
except FileNotFoundError:
    x = tag + Path("seed.txt").read_text()
    Path("memo.txt").write_text(x)""",
    "parts": """
os.makedirs("parts", exist_ok=True)
for part in range(int(seed) % 3 + 1):
    Path(f"parts/{part}.txt").write_text(seed)
x = sorted(os.listdir("parts"))""",
    "store": """
store = sqlite3.connect("store.db")
store.execute("create table if not exists t (n)")
store.execute("insert into t values (?)", [tag])
store.commit()
x = store.execute("select * from t").fetchall()""",
    "indexer": """
store = sqlite3.connect("store.db")
store.execute("create table if not exists t (n)")
store.execute("create index if not exists i on t (n)")
store.execute("create table u as select * from t")
x = store.execute("select * from u").fetchall()""",
    "counter": 'x = sorted(glob.glob("parts/*.txt"))',
    "scorer": 'with open("scores.txt", "a") as file: x = file.write(tag + seed)',
    "summer": 'x = Path("scores.txt").read_text()',
    "default": """
if not os.path.exists("m.txt"):
    Path("m.txt").write_text("default")
x = Path("m.txt").read_text()""",
    "mover": """
os.mkdir("work")
Path("work/n").write_text(seed)
shutil.move("work", "done")
x = Path("done/n").read_text()""",
    "linker": """
if not os.path.exists("chosen"):
    os.symlink(f"v{int(seed) % 2 + 1}", "chosen")
x = Path("chosen/n.txt").read_text()""",
    "wiper": """
shutil.rmtree("out", ignore_errors=True)
os.mkdir("out")
x = Path("out/a").write_text(seed)""",
    "filler": """
os.makedirs("out", exist_ok=True)
Path("out/b").write_text(tag)
x = Path("out/b").read_text()""",
    "shell": 'os.system("mkdir sh && cat seed.txt >> sh/n")\nx = Path("sh/n").read_text()',
}
TEAMS = [
    ["store", "indexer"],
    ["parts", "counter", "mover", "linker"],
    ["scorer", "summer", "shell"],
    ["maker", "default", "reader"],
    ["wiper", "filler"],
]
WRITERS = ["scratch", "outside", "maker", "reader", "relay", "last", "memo", "attempt"]
NEEDS = {"reader": {"maker"}, "relay": {"maker"}, "last": {"maker", "relay"}, "summer": {"scorer"}}
ONE_AT_MOST = {"parts", "indexer", "mover", "linker", "wiper", "shell"}
# What a .gitignore would keep out of a checkout.
MADE = ("model.txt", "m.txt", "r.txt", "memo.txt", "parts", "store.db", "scores.txt")
MADE += ("work", "done", "chosen", "out", "sh")
UNTRACKED = ("site", ".lessonpress", "set-aside", *MADE)

_IMPORTS = "import glob, os, shutil, sqlite3\nfrom pathlib import Path\n"
_IMAGE = '<svg xmlns="http://www.w3.org/2000/svg" width="1{}" height="10"></svg>'
_FOOTER = '{{% extends "lesson.html" %}}{{% block lesson_footer %}}Take {}{{% endblock %}}'


class Author:
    """Numbers have one digit and files keep their dates, so most edits show only in the content."""

    def __init__(self, project, rng, monkeypatch):
        self.project, self.root = project, project.root
        self.rng, self.monkeypatch = rng, monkeypatch
        self.lessons = {}  # the kind of each one's script
        pools = [list(SCRIPTS), WRITERS, WRITERS[2:6], rng.sample([*SCRIPTS], 2)]
        self.pool = rng.choice(pools + TEAMS)
        for path in ("data/a.csv", "seed.txt", "v1/n.txt"):
            self.put(path, "0")
        self.put("v2/n.txt", "1")
        self.put("lessons_compute/first.py", "from second import N")
        self.put("lessons_compute/second.py", "N = 0")
        self.put("content/trees/picture.svg", _IMAGE.format(0))
        self.put("v1/d.db", "")
        self.put("v2/d.db", "")
        self.link()
        for _ in range(3):
            self.new_lesson()

    def edit(self):
        """Makes one edit, and says which."""
        name = self.rng.choice(EDITS)
        getattr(self, name)()
        return name

    def put(self, path, text):
        file = self.root / path
        times = file.stat() if file.exists() else None
        self.project.write(path, text)
        if times:
            os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))

    def toggle(self, path, text=""):
        file = self.root / path
        file.unlink() if file.exists() else self.put(path, text)

    def digit(self):
        return self.rng.randrange(10)

    def lesson(self):
        return self.rng.choice(sorted(self.lessons))

    def free_name(self):
        taken = {name[:2] for name in self.lessons}
        number = self.rng.choice([n for n in range(1, 20) if f"{n:02}" not in taken])
        return f"{number:02}-lesson-{number}"

    def files_of(self, name):
        return (
            self.root / f"content/trees/{name}.md",
            self.root / f"lessons_compute/trees/{name}.py",
        )

    def prose(self, name=None):
        n, name = self.digit(), name or self.lesson()
        parts = [
            "![A square](picture.svg)",
            f"::: pro\n## Paid {n}\n\nOnly buyers read << x >>.\n:::",
            f"::: instructor\nMark {n}.\n:::",
            f"## Part {n}\n\n$x^{n}$",
        ]
        body = "\n\n".join([f"Take {n}: << x >>.", *self.rng.sample(parts, self.rng.randrange(3))])
        self.project.lesson(body, name=name, front=f"title: Lesson {name[:2]} {n % 2}")

    def script(self, name=None, kind=None):
        name = name or self.lesson()
        kind = self.lessons[name] = kind or self.lessons[name]
        seed = 'seed = Path("seed.txt").read_text()\n'
        seed = seed if re.search(r"seed\b(?!\.)", SCRIPTS[kind]) else ""
        code = f'{_IMPORTS}tag = "{self.digit()}"\n{seed}{SCRIPTS[kind]}\nrecord("x", str(x))\n'
        self.put(f"lessons_compute/trees/{name}.py", f"from lessonpress import record\n{code}")

    def other_script(self, name=None):
        name = name or self.lesson()
        others = {kind for lesson, kind in self.lessons.items() if lesson != name}
        kinds = [kind for kind in self.pool if kind not in ONE_AT_MOST & others]
        if self.digit() > 1:  # most projects should build
            kinds = [kind for kind in kinds if NEEDS.get(kind, set()) <= others]
            kinds = [kind for kind in kinds if kind != "maker" or kind not in others]
        self.script(name, self.rng.choice(kinds or ["data"]))

    def new_lesson(self):
        name = self.free_name()
        self.other_script(name)
        self.prose(name)

    def rename_lesson(self):
        old, new = self.lesson(), self.free_name()
        self.lessons[new] = self.lessons.pop(old)
        for source, target in zip(self.files_of(old), self.files_of(new), strict=True):
            source.rename(target)

    def delete_lesson(self):
        if len(self.lessons) > 1:
            del self.lessons[name := self.lesson()]
            for file in self.files_of(name):
                file.unlink()

    def data(self):
        self.put(self.rng.choice(["data/a.csv", "v1/n.txt", "v2/n.txt"]), str(self.digit()))

    def seed(self):
        self.put("seed.txt", str(self.digit()))

    def other_data(self):
        self.toggle(self.rng.choice(["data/b.csv", "data/deep/c.csv", "flag", "inbox/new.csv"]))

    def rename_data(self):
        one, other = self.root / "data/a.csv", self.root / "data/z.csv"
        one.replace(other) if one.exists() else other.replace(one)

    def helper(self):
        self.put("lessons_compute/second.py", f"N = {self.rng.choice('0123?')}")

    def shadow(self):
        self.toggle("lessons_compute/trees/second.py", f"N = 1{self.digit()}")

    def variable(self):
        self.monkeypatch.setenv("SAMPLE", str(self.digit()))

    def database(self):
        with closing(sqlite3.connect(self.root / "current.db")) as connection:
            connection.execute(f"pragma user_version = {self.digit()}")

    def link(self):
        for name, target in (("latest", "v{}"), ("current.db", "v{}/d.db")):
            (self.root / name).unlink(missing_ok=True)
            (self.root / name).symlink_to(target.format(self.rng.choice("12")))

    def output(self):
        """Deletes something that a script made."""
        self._delete(self.rng.choice([*MADE, "inbox"]))

    def image(self):
        self.put("content/trees/picture.svg", _IMAGE.format(self.digit()))

    def template(self):
        path, text = self.rng.choice(
            [
                ("lesson.html", _FOOTER),
                ("css/brand.css", ":root {{ --radius: {}px; }}"),
                ("words.yml", "part: Step {} {{number}}"),
                ("static/notes.txt", "{}"),
                ("pages/about.html", "<p>About {}</p>"),
            ]
        )
        self.rng.choice([self.put, self.toggle])(f"templates/{path}", text.format(self.digit()))

    def settings(self):
        n = self.digit()
        path, text = self.rng.choice(
            [
                ("site.yml", f"title: Site {n}\nlanguage: {'en' if n % 2 else 'fr'}"),
                ("site.yml", f"title: Site\nurl: https://example.org/{n}/"),
                ("trees/course.yml", f"title: Course {n}"),
            ]
        )
        self.put(f"content/{path}", text)

    def keys(self):
        (self.root.parent / "keys.txt").unlink(missing_ok=True)
        status, printed = self.project.command("keys", "new", "1", "--out", "../keys.txt")
        assert status == 0, printed

    def damage(self):
        files = sorted(p for p in (self.root / ".lessonpress").glob("*/**/*") if p.is_file())
        self.rng.choice(files).write_bytes(b"damaged")

    def _delete(self, path):
        file = self.root / path
        shutil.rmtree(file) if file.is_dir(follow_symlinks=False) else file.unlink(missing_ok=True)


EDITS = [
    *("script", "other_script", "seed") * 3,
    *("prose", "template", "data", "other_data", "link", "output", "keys") * 2,
    *("new_lesson", "rename_lesson", "delete_lesson", "rename_data", "helper", "shadow"),
    *("variable", "database", "image", "settings", "damage"),
]
