"""The same sources give the same bytes, and the engine stays light."""

import subprocess
import sys

from support.project import Project

BODY = """
    ## Letters
    << letters[0] >> and [[leaf]].
    ::: figure line
    A line.
    :::
    ::: definition leaf
    An end.
    :::
"""
SCRIPT = """
    import warnings
    warnings.warn("careful")
    record("letters", list({"a", "b", "c", "d"}))
    save_fig("line", lambda ax: ax.plot([1, 3, 2]))
"""


def test_two_clean_builds_match_across_folders_zones_and_hash_seeds(tmp_path):
    sites = []
    for folder, zone, seed in (("CANARY", "Asia/Tokyo", "1"), ("other", "America/Lima", "2")):
        project = Project(tmp_path / folder)
        project.lesson(BODY, SCRIPT)
        built = project.process("build", env={"TZ": zone, "PYTHONHASHSEED": seed})
        assert built.returncode == 0, built.stderr
        assert "careful" in built.stderr
        sites.append(project.files())
    assert sites[0] == sites[1]
    assert {"trees/one/one.line.light.svg", "trees/one/one.line.dark.svg"} <= sites[0].keys()
    assert not any(b"CANARY" in data for data in sites[0].values())


def test_the_engine_imports_only_what_the_build_needs(project):
    def imported():
        command = [sys.executable, "-X", "importtime", "-m", "lessonpress", "build"]
        done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=True)
        return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    project.lesson("<< n >>", "import numpy\nrecord('n', 1)")
    heavy = {"numpy", "pandas", "sklearn", "matplotlib", "IPython", "nbformat", "cryptography"}
    cold = imported()
    assert "jinja2" in cold
    assert not cold & heavy
    assert not imported() & (heavy | {"jinja2", "markdown_it", "yaml", "pygments", "rich"})
