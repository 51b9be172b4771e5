"""`init`, `new` and the command line itself."""

import os
import re
import shutil
import subprocess
import sys

import yaml
from support.project import Project


def test_a_new_project_builds_with_python_m_build_beside_pypas_build(tmp_path):
    project = Project(tmp_path)
    assert project.command("init", "course")[0] == 0
    project.root = tmp_path / "course"
    # PyPA's package is found after the working directory, as it is in site-packages.
    project.write("../packages/build/__init__.py", "")
    project.write("../packages/build/__main__.py", "raise SystemExit('the wrong build')")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "packages")}
    subprocess.run([sys.executable, "-m", "build"], cwd=project.root, env=environment, check=True)
    assert "has 150 flowers" in project.text("start/first-lesson")
    assert "start/first-lesson/first-lesson.petals.dark.svg" in project.files()
    status, printed = project.command("check", "--strict")
    assert status == 0, printed


def test_the_workflow_passes_without_the_secret_on_pull_requests_and_deploys_the_newest(project):
    project.command("init", ".")
    shutil.rmtree(project.root / "content/start")
    shutil.rmtree(project.root / "lessons_compute")
    project.lesson("::: pro\nPaid words.\n:::")
    project.command("keys", "new", "1", "--out", "keys.txt")
    (project.root / ".lessonpress-secret").unlink()
    text = (project.root / ".github/workflows/publish.yml").read_text()
    workflow = yaml.safe_load(text)
    checkout, *steps = workflow["jobs"]["build"]["steps"]
    [with_secret] = [step for step in steps if "env" in step]
    assert text.count("secrets.") == 1
    assert with_secret["run"] == "python -m build"
    assert with_secret["if"] == "github.event_name != 'pull_request'"
    others = [step.get("run", "") for step in steps if step is not with_secret]
    ours = re.findall(r"(?m)^(?:lessonpress|python -m) (.*)", "\n".join(others))
    assert [project.command(*command.split())[0] for command in ours] == [0, 0]
    assert checkout["with"]["ref"] == "${{ github.ref }}"
    assert "${{ github.ref }}" in workflow["concurrency"]


def test_init_overwrites_nothing(project):
    project.write(".gitignore", "mine")
    assert "kept" in project.command("init", ".")[1]
    assert (project.root / ".gitignore").read_text() == "mine"
    assert (project.root / "content/site.yml").read_text() == "title: Test site\n"


def test_new_adds_a_lesson_that_builds_from_any_folder(project):
    project.lesson("Text.", name="07-one")
    top, project.root = project.root, project.root / "content/trees"
    assert project.command("new", "trees/deep-trees")[0] == 0
    assert project.command("new", "forests/bagging")[0] == 0
    assert project.command("new", "trees/deep-trees")[0] == 2
    assert project.command("new", "../outside")[0] == 2
    project.build()
    project.root = top
    assert (top / "lessons_compute/trees/08-deep-trees.py").exists()
    assert "the number 42" in project.text("forests/bagging")


def test_exit_statuses(project, tmp_path):
    assert project.command("--version")[0] == 0
    assert project.command("bild")[0] == 2
    assert project.command("build", "--force", "nothing")[0] == 2
    project.root = tmp_path
    assert "not in a Lessonpress project" in project.fails()
