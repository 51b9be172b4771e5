"""What is published with a notebook, for whom, and that it is the same every time."""

import json
import random
import shutil

import pytest
from support.downloads import carried, downloaded, everything, read, run

from lessonpress.model import limits
from lessonpress.stages.downloads.sharing import matches

FRONT = "title: One\ndownload: true"


def reading(project, path, front, content="CANARY", body="<< size >>"):
    project.write(path, content)
    project.lesson(body, f"record('size', len(open({path!r}, 'rb').read()))", front=front)


def refused(project):
    return " ".join(project.fails().split())


def test_by_default_no_code_or_data_is_published(project):
    reading(project, "lessons_compute/a.csv", "title: One\nshare: ['*']")
    project.build()
    files = project.files()
    assert not [path for path in files if path.endswith((".ipynb", ".bin", ".csv", ".py"))]
    assert b"CANARY" not in b"".join(files.values())


def test_a_course_sets_both_and_a_lesson_can_decline(project):
    project.write("content/trees/course.yml", "title: Trees\ndownload: true\nshare: [a.csv]")
    reading(project, "lessons_compute/a.csv", "title: One")
    project.lesson("No script.", name="02-two")
    project.lesson("Declines.", "x = 1", name="03-three", front="title: Three\ndownload: false")
    project.build()
    notebooks = [path for path in project.files() if path.endswith(".ipynb")]
    assert notebooks == ["trees/one/one.ipynb", "trees/two/two.ipynb"]
    assert [cell.cell_type for cell in downloaded(project, "trees/two").cells] == ["markdown"] * 2
    project.write("lessons_compute/a.csv", "CHANGE")  # the page's number stays as it was
    project.build()
    assert carried(downloaded(project))["lessons_compute/a.csv"] == b"CHANGE"


@pytest.mark.parametrize(
    ("path", "share", "said"),
    [
        ("lessons_compute/data/a.csv", "'*.csv'", 'add "data/a.csv" to "share"'),
        (
            "private/a.csv",
            "../private/a.csv, private, '**'",
            "cannot reach outside lessons_compute/",
        ),
        ("lessons_compute/.env", "'*', .env", "hidden files are never published"),
    ],
)
def test_a_needed_file_that_may_not_go_is_named(project, path, share, said):
    reading(project, path, f"{FRONT}\nshare: [{share}]")
    printed = refused(project)
    assert f'01-one.md:4: the notebook download needs "{path}"' in printed and said in printed
    assert not project.site.exists()


def test_files_that_were_only_listed_or_probed_go_too(project, tmp_path):
    for name in ("data/a.csv", "data/b.csv", "data/CANARY.txt", "data/.CANARY.csv", "size.dat"):
        project.write(f"lessons_compute/{name}", "123")
    (project.root / "lessons_compute/empty").mkdir()
    script = """
    import glob, os, pathlib
    home = pathlib.Path(__file__).resolve().parent.parent
    files = glob.glob(str(home / "data" / "*.csv"))
    record("found", [len(files), os.path.getsize(home / "size.dat"), (home / "empty").is_dir()])
    """
    front = f"{FRONT}\nshare: [data/*.csv, size.dat]"
    project.lesson("<< found[0] >>", script, front=front)
    project.build()
    assert "CANARY" not in everything(downloaded(project))
    assert "found = [2, 3, True]" in run(downloaded(project), tmp_path / "reader")

    project.lesson("Text.", "import os\nos.listdir('lessons_compute/data')", front=front)
    assert 'needs "lessons_compute/data/CANARY.txt" (the script lists' in refused(project)


def test_a_link_does_not_lead_share_outside(project):
    reading(project, "lessons_compute/a.csv", f"{FRONT}\nshare: [a.csv]")
    link = project.root / "lessons_compute/a.csv"
    link.unlink()
    try:
        link.symlink_to(project.write("private.csv", "CANARY"))
    except OSError:
        pytest.skip("this account may not make links")
    assert "cannot reach outside" in refused(project)


def test_a_paid_lessons_script_is_no_helper(project):
    project.lesson("Paid.", "x = 1", name="02-two", front="title: Two\naccess: pro")
    script = "import runpy\nrunpy.run_path('lessons_compute/trees/02-two.py')"
    project.lesson("Free.", script, front=f"{FRONT}\nshare: ['**']")
    assert "it belongs to a lesson" in refused(project)


@pytest.mark.parametrize(
    ("pattern", "fits", "misses"),
    [
        ("data/*.csv", "data/a.csv", "data/private/a.csv"),
        ("./data/", "data/private/a.csv", "database/a.csv"),
        ("data\\a[1].csv", "data/a[1].csv", "data/a.csv"),
        ("**/*.py", "a.py", "a.pyc"),
        ("data/**", "data/x/a.csv", "a.csv"),
        ("*", "a.csv", "data/a.csv"),
        ("data[!_]*", "data1.csv", "data/a.csv"),
    ],
)
def test_patterns(pattern, fits, misses):
    assert matches(pattern, fits) and not matches(pattern, misses)


def test_too_much_to_carry_asks_for_a_url(project, monkeypatch):
    monkeypatch.setattr(limits, "CARRIED_BYTES", 100_000)
    noise = random.Random(0).randbytes(200_000)
    reading(project, "lessons_compute/big.dat", f"{FRONT}\nshare: [big.dat]", noise)
    assert 'set "url" in site.yml' in refused(project)


def test_a_free_notebook_downloads_under_a_sub_path_and_opens_in_colab(project, reader):
    project.write("content/site.yml", "title: Site\ncolab: https://github.com/o/r/tree/main/docs/")
    project.lesson("Text.", "x = 1", front=FRONT)
    project.build()
    page = reader.open(project.site)
    with page.expect_download() as download:
        page.get_by_text("Download as a notebook").click()
    assert download.value.suggested_filename == "one.ipynb"
    assert read(download.value.path().read_bytes()) == downloaded(project)
    assert page.get_by_text("Open in Colab").get_attribute("href") == (
        "https://colab.research.google.com/github/o/r/blob/main/docs/trees/one/one.ipynb"
    )
    project.write("content/site.yml", "title: Site\ncolab: https://example.org/notebooks")
    assert "site.yml:2" in (printed := refused(project)) and "GitHub" in printed


def test_a_paid_notebook_and_its_data_are_for_key_holders_only(project, reader):
    site = "title: Site\nurl: https://example.org\ncolab: https://github.com/o/r/tree/main"
    project.write("content/site.yml", site)
    project.write("content/trees/paid.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>")
    body = "Free.\n\n::: pro\nCANARY << size >>[^a]\n\n[^a]: ![Paid](paid.svg)\n\n"
    body += "::: instructor\nMARKS\n:::\n:::"
    reading(
        project, "lessons_compute/big.csv", f"{FRONT}\nshare: [big.csv]", "CANARY" * 200_000, body
    )
    project.build()
    assert "notebook" not in project.page()  # with no keys, there is nothing to offer
    assert project.command("keys", "new", "1", "--out", "keys.txt")[0] == 0
    project.build()
    files = project.files()
    assert [path for path in files if path.startswith("trees/one/")] == ["trees/one/index.html"]
    assert b"CANARY" not in b"".join(files.values()) and "colab" not in project.page().lower()
    page = reader.open(project.site)
    page.get_by_text("I have a key").click()
    page.locator("input.key").fill((project.root / "keys.txt").read_text().split()[-1])
    page.keyboard.press("Enter")
    page.get_by_text("CANARY 1200000").wait_for()
    with page.expect_download() as download:
        page.get_by_text("Download as a notebook").click()
    notebook = read(download.value.path().read_bytes())
    assert len(carried(notebook)["lessons_compute/big.csv"]) == 1_200_000
    found = everything(notebook)
    assert "CANARY 1200000" in found and "![Paid](data:image/svg" in found and "MARKS" not in found


def test_the_bytes_and_ids_are_stable(project, tmp_path):
    project.write("lessons_compute/helper.py", "import click, jinja2, msgspec")
    script = "# %%\nimport helper\n# %%\nx = 1\n# %%\nx = 1"
    project.lesson("Text.\n\n## Two\n\nMore.", script, front=f"{FRONT}\nshare: [helper.py]")
    other = type(project)(shutil.copytree(project.root, tmp_path / "else where"))
    for one, zone, seed in ((project, "Asia/Tokyo", "1"), (other, "America/Lima", "2")):
        assert one.process("build", env={"TZ": zone, "PYTHONHASHSEED": seed}).returncode == 0
    before = project.files()["trees/one/one.ipynb"]
    assert before == other.files()["trees/one/one.ipynb"]
    ids = [cell["id"] for cell in json.loads(before)["cells"]]
    assert len(set(ids)) == len(ids)

    imports = project.process("build", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "formats.notebook" in imports
    for heavy in (
        "nbformat",
        "notebook.ipynb",
        "downloads.selection",
        "downloads.packing",
        "lessonpress.blocks",
    ):
        assert heavy not in imports

    project.lesson("Edited.\n\n## Two\n\nMore.", script, front=f"{FRONT}\nshare: [helper.py]")
    project.build()
    assert len({cell.id for cell in downloaded(project).cells} - set(ids)) == 1


def test_a_broken_lesson_is_reported_as_it_would_be_without_a_download(project):
    body = "<< nope >> [a](gone.md) ![b](gone.png) [[what]]\n\n::: tree x\n:::\n\n::: cell y\n:::"
    project.lesson(body, "x = 1", front=FRONT)
    project.lesson("<< x >>", "1 / 0", name="02-two", front="title: Two\ndownload: true")
    printed = refused(project)
    assert '"nope"' in printed and "ZeroDivisionError" in printed and ".ipynb" not in printed


SPAWNING = """
import multiprocessing
if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.map(abs, [1])
"""
POOLED = """
from joblib import Parallel, delayed
Parallel(2)(delayed(lambda n: open(f"lessons_compute/week{n}.csv").read())(1) for _ in range(9))
"""
LOADER = """
import functools, glob, os
@functools.cache
def load(name):
    return open(f"lessons_compute/{name}" + ("" if "." in name else ".csv")).read()
"""


@pytest.mark.parametrize(
    ("first", "last", "shared"),
    [
        ("load('answers')", "load('week1')", ["week1.csv"]),
        ("load('week1'), load('answers')", "load('WEEK1'.lower() + '.csv')", ["week1.csv"]),
        ("load('solutions/week1.csv')", "load('week1.csv')", ["week1.csv"]),
        ("load('week1.csv')", "load('week1.csv')  # from the cache", ["week1.csv"]),
        (
            "os.listdir('lessons_compute/solutions')",
            "glob.glob('lessons_compute/a/*')",
            ["a/b.csv"],
        ),
        ("import solutions.helpers", "import helpers", ["helpers.py"]),
        ("import helpers", "import helpers", ["helpers.py"]),
        ("load('week1')", "load('week1')  # from the cache", ["week1.csv"]),
        ("import helpers", "import inspect\ninspect.stack()", []),
        ("import eager", "import eager", ["a/b.csv", "eager.py"]),
        ("load('answers')", SPAWNING, []),
        (POOLED, POOLED, ["week1.csv"]),
    ],
)
def test_a_file_that_only_the_instructor_uses_stays_behind(project, first, last, shared):
    for name in ("week1.csv", "answers.csv", "a/b.csv", "helpers.py"):
        project.write(f"lessons_compute/{name}", "")
        project.write(f"lessons_compute/solutions/{name}", "")
    eager = "import glob\ndata = [open(name).read() for name in glob.glob('lessons_compute/a/*')]"
    project.write("lessons_compute/eager.py", eager)
    script = f"{LOADER}# %%\n#| label: marking\n{first}\n# %%\n{last}"
    body = "::: instructor\n::: cell marking\n:::\n:::"
    project.lesson(body, script, front=f"{FRONT}\nshare: ['**/*']")
    project.build()
    files = [path.partition("/") for path in carried(downloaded(project))]
    assert [name for top, _, name in files if top == "lessons_compute" and "." in name] == shared
