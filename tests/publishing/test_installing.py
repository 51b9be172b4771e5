"""The wheel holds the engine alone, and works away from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]


def test_the_wheel_builds_another_project(project, tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    installed = tmp_path / "installed"
    zipfile.ZipFile(wheel).extractall(installed)
    assert {path.name.partition("-")[0] for path in installed.iterdir()} == {"lessonpress"}
    project.lesson("<< home >>", "import lessonpress\nrecord('home', lessonpress.__file__)")
    environment = {**os.environ, "PYTHONPATH": str(installed)}
    for command in (["build"], ["new", "trees/two"]):
        run = [sys.executable, "-m", "lessonpress", *command]
        subprocess.run(run, cwd=project.root, env=environment, check=True)
    assert project.text() == str(installed / "lessonpress/__init__.py")
    assert "assets/site.css" in project.files()
