"""Kills, full disks, damaged caches and rival builds: the site is always one whole version."""

import errno
import os
import random
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from support.project import Project

# Raise it for a long run: LESSONPRESS_KILLS=200 python dev.py test -k killed
KILLS = int(os.environ.get("LESSONPRESS_KILLS", "12"))
SCRIPT = "record('n', int(open('lessons_compute/n.txt').read()))"


def write_version(project, version):
    project.write("lessons_compute/n.txt", str(version))
    project.lesson("## Count\nIt is << n >>.", SCRIPT)
    for number in range(2, 46):  # enough for worker processes
        project.lesson(f"## Part\nVersion {version}, $x^{number}$.", name=f"{number}-l{number}")


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    """What a clean build of each version gives."""
    sites = []
    for version in (0, 1):
        project = Project(tmp_path_factory.mktemp("clean"))
        write_version(project, version)
        project.build()
        sites.append(project.files())
    return sites


@pytest.fixture
def project(project):
    write_version(project, 0)
    project.build()
    return project


def start(project):
    command = [sys.executable, "-m", "lessonpress", "build"]
    return psutil.Popen(command, cwd=project.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def working_in(folder):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, FileNotFoundError):  # it is ending
            if process.cwd() == str(folder) and process.status() != "zombie":
                found.append(process)
    return found


def test_a_killed_build_leaves_one_whole_site_and_no_process(project, clean):
    luck = random.Random(0)
    write_version(project, 1)
    started = time.perf_counter()
    start(project).communicate()
    length = time.perf_counter() - started
    for kill in range(KILLS):
        version = kill % 2
        write_version(project, version)
        build = start(project)
        time.sleep(length * luck.random() ** 0.5)  # more often late, when it is writing
        build.kill()
        build.communicate()
        assert project.files() in clean
        assert psutil.wait_procs(working_in(project.root), timeout=20)[1] == []
        project.build("--jobs", "1")
        assert project.files() == clean[version]


def test_a_full_disk_at_any_write_gets_a_message_and_loses_nothing(project, clean, monkeypatch):
    write_bytes, room = Path.write_bytes, 0

    def write_until_full(path, data):
        nonlocal room
        room -= 1
        if room < 0:
            write_bytes(path, data[: len(data) // 2])
            raise OSError(errno.ENOSPC, "No space left on device", str(path))
        return write_bytes(path, data)

    for turn, writes in enumerate((0, 30, 60, 100, 140, 170), 1):
        write_version(project, turn % 2)
        room = writes
        with monkeypatch.context() as patch:
            patch.setattr(Path, "write_bytes", write_until_full)
            status, printed = project.command("build", "--jobs", "1")
        assert status == 0 or "No space left on device" in printed
        assert status == 1 or writes
        assert project.files() in clean
        project.build("--jobs", "1")
        assert project.files() == clean[turn % 2]


@pytest.mark.parametrize("share", [0.1, 1])
def test_a_damaged_cache_is_done_without(project, clean, share):
    luck = random.Random(1)
    harms = [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"Version", b"Damaged")),
        lambda path: path.write_bytes(luck.randbytes(path.stat().st_size)),
    ]
    for turn, harm in enumerate(harms):
        for path in sorted(project.root.glob(".lessonpress/**/*")):
            if path.is_file() and luck.random() < share:
                harm(path)
        shutil.rmtree(project.site)
        write_version(project, turn // 2)
        project.build("--jobs", "1")
        assert project.files() == clean[turn // 2]


def test_builds_at_once_all_succeed(project, clean):
    write_version(project, 1)
    for build in [start(project) for _ in range(3)]:
        printed = build.communicate()[0]
        assert build.returncode == 0, printed
    assert project.files() == clean[1]
