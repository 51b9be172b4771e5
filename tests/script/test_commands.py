"""`!command` and its kin, and the warnings that a run leaves."""

import sys

import pytest
from support.notebook import code, notebook, prose

from lessonpress.runtime import commands

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the commands are POSIX ones")


def write(project, *cells):
    project.write("content/trees/01-one.ipynb", notebook(prose("# One"), *cells))


def outputs(*sources):
    return [code(source, tags=["remove-input"]) for source in sources]


def test_commands_run_as_in_jupyter_and_are_never_stale(project):
    project.write("content/trees/d.txt", "old")
    project.write("content/trees/new.txt", "new")
    cells = outputs(
        "!pip install -q nothing && cp new.txt d.txt\nprint(open('d.txt').read())",
        "def say(word):\n    !echo {word.upper()} $word\nsay('hi')",
        "lines = !printf 'a\\nb\\n'\nprint(lines.s)",
        "%%bash\npip install nothing\nfor n in 1 2; do echo n$n; done",
        "%%script false --no-raise-error\necho never",
        "%mkdir -p made\n%ls -d made",
        "!python -c 'import lessonpress; print(7)'",
    )
    write(project, *cells)
    project.build()
    assert project.text().replace("Output", "").split() == "new HI hi a b n1 n2 made 7".split()  # noqa: SIM905
    project.write("content/trees/new.txt", "newer")
    project.build()
    assert "newer" in project.text()


def test_a_failed_command_stops_the_build_at_its_line(project):
    write(project, code("x = 1\n!cp missing.txt d.txt"))
    printed = project.fails()
    assert "cell 2:2: this command failed with status 1" in printed and "No such file" in printed


@pytest.mark.parametrize(
    ("written", "left"),
    [
        ("pip install -U 'a>=1; b' c 2>&1 | tail -1", ""),
        ("/a b/python -m pip install a".replace("/a b/python", '"/a b/python"'), ""),
        ("sudo -E apt-get -qq update && DEBIAN_FRONTEND=x apt install -y a", ""),
        ("yes | conda install a  # needed", ""),
        ("uv pip install a \\\n  b", ""),
        ("pip3.12 install a; ls", "cd . ; ls"),
        ("pip list", "pip list"),
        ("echo pip install a", "echo pip install a"),
    ],
)
def test_only_installs_are_passed_over(written, left):
    assert commands._without_installs(written).strip() == left


def test_an_install_alone_leaves_the_script_cached(project):
    write(project, code("%pip install nothing\n!{sys.executable} -m pip install nothing"))
    project.build()
    assert "Running" not in project.build()


def test_a_warning_that_matters_is_repeated_until_it_is_silenced(project):
    warn = "import warnings\nwarnings.warn('old', FutureWarning)\nwarnings.warn('no convergence')"
    write(project, code(warn), code("%%javascript\ngo()"))
    assert "FutureWarning: old" in project.build()
    write(project, prose("New prose moves the cells."), code(warn), code("%%javascript\ngo()"))
    (status, checked), built = project.command("check", "--strict"), project.build()
    assert status == 1
    for printed in (checked, built):
        assert "cell 3:3: UserWarning: no convergence" in printed
        assert "cell 4:1: not run during a build: %%javascript" in printed
        assert "Running" not in printed and "FutureWarning" not in printed
    write(project, code(f"{warn}  # lessonpress: ignore"))
    assert "convergence" not in project.build()
    assert project.command("check", "--strict")[0] == 0


def test_a_notebook_imports_from_its_working_directory(project):
    cells = code("%%writefile made.py\nx = 1"), code("import made"), code("%cd lessons_compute/lib")
    last = code("import util\nfrom lessonpress import record\nrecord('v', made.x + util.x)")
    project.lesson("Sum << v >>.")
    project.write("lessons_compute/trees/01-one.ipynb", notebook(*cells, last))
    for x in (10, 20):
        project.write("lessons_compute/lib/util.py", f"x = {x}")
        project.build()
        assert project.text() == f"Sum {x + 1}."
