"""The cache travels, stays small, and survives whatever happens to its folder."""

import shutil
import time

import pytest

from lessonpress.stages.compute import Runner, digests


def blobs(lab):
    return list((lab.root / ".lessonpress/runs/blobs").iterdir())


def test_a_copy_runs_nothing_unless_it_reaches_outside(lab, tmp_path, monkeypatch):
    lab.write("lessons_compute/a.py", "N = 1")
    lab.write("lessons_compute/c/n.txt", "1")
    lab.write("../beside.txt", "here")
    lab.script(
        """
        import a, pathlib
        record("x", (pathlib.Path(__file__).resolve().parent / "n.txt").read_text())
        """
    )
    lab.script('record("x", open("../beside.txt").read())', "outside")
    lab.run()
    lab.reopen(shutil.copytree(lab.root, tmp_path / "ci/copy", copy_function=shutil.copy))
    lab.write("../beside.txt", "there")
    monkeypatch.setenv("HOME", str(tmp_path))
    assert list(lab.run()) == ["outside"]
    assert (lab.value(), lab.value("outside")) == ("1", "there")


def test_an_unchanged_file_is_not_read_again(lab, monkeypatch):
    lab.write("big.bin", "data")
    lab.script('record("x", open("big.bin").read())')
    time.sleep(0.1)  # a file written within the clock's last tick is not trusted
    lab.run()
    lab.reopen()
    read, content_digest = [], digests.content_digest
    monkeypatch.setattr(digests, "content_digest", lambda p: read.append(p) or content_digest(p))
    assert lab.run() == {}
    assert not [path for path in read if path.endswith("big.bin")]


def test_force_and_skip(lab):
    lab.script('record("x", 1)')
    assert lab.run(skip=["one"]) == {}
    assert lab.runs["one"].results is None
    lab.run()
    assert lab.run(skip=["one"]) == {}
    assert lab.value() == 1
    assert lab.run(force=["one"]) == {"one": "asked to run again"}


def test_a_failure_is_not_kept_and_undoing_it_costs_nothing(lab):
    lab.script('record("x", 1)')
    lab.run()
    lab.script("1 / 0")
    assert lab.problem() == lab.problem()
    assert lab.reasons
    lab.script('record("x", 1)')
    assert (lab.run(), lab.value()) == ({}, 1)


@pytest.mark.parametrize("damage", ["folder", "index", "digests"])
def test_damage(lab, damage):
    lab.script('record("x", 1)')
    lab.run()
    runs = lab.root / ".lessonpress/runs"
    if damage == "folder":
        shutil.rmtree(runs.parent)
    else:
        (runs / damage).write_bytes((runs / damage).read_bytes()[:-3] + b"bad")
        lab.reopen()
    assert lab.x() == 1
    assert lab.run() == {}


def test_dead_results_go_once_nobody_else_could_be_using_them(lab):
    lab.script('record("x", 1)')
    lab.run()
    with Runner(lab.root, 1, lab) as other:
        other.run(list(lab.scripts.values()))
        lab.script('record("x", 2)')
        lab.run()
        assert len(blobs(lab)) == 2
    lab.write(".lessonpress/runs/work-99999999-a/0/journal", "left by a killed build")
    lab.run()
    assert len(blobs(lab)) == 1
    assert not (lab.root / ".lessonpress/runs/work-99999999-a").exists()
    (lab.root / lab.scripts.pop("one").path).unlink()
    lab.run()
    assert blobs(lab) == []
