"""After any sequence of edits, a build with the cache gives the bytes of a clean checkout's.

`EDIT_SEQUENCES=2000` draws more sequences, and `EDIT_SEQUENCES=2000:4000` draws others.
"""

import os
import random
import shutil

import pytest
from support.editing import UNTRACKED, Author
from support.project import Project

from lessonpress import pipeline
from lessonpress.cache.memo import Memo
from lessonpress.model.problems import Failed
from lessonpress.stages.compute import Runner, scheduler
from lessonpress.stages.compute.fork_servers import ForkServerPool
from lessonpress.stages.write.destination import destination

SEEDS = range(*map(int, os.environ.get("EDIT_SEQUENCES", "6").split(":")))
BUILDS = 2  # after the first, each following one to four edits


class Started(list):
    """A listener."""

    def started(self, path, reason):
        self.append(f"{path}: {reason}")

    def queued(self, *_):
        pass

    said = finished = queued


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """Two that every sequence uses, so that the fork servers need not restart."""
    roots = [tmp_path_factory.mktemp(name).resolve() / "project" for name in ("warm", "clean")]
    pools = {root: ForkServerPool(root) for root in roots}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scheduler, "ForkServerPool", pools.get)
        patch.setattr(ForkServerPool, "close", lambda _: None)
        yield roots
    for one in pools.values():
        one.close()


def empty(root):
    root.mkdir(exist_ok=True)
    (root.parent / "model.txt").unlink(missing_ok=True)
    for path in root.iterdir():
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
    return Project(root)


def build(project, jobs):
    """The site's files or the problems, and the scripts that ran."""
    root, started = project.root, Started()
    request = pipeline.Request(out=destination(root, None, "public"))
    with Runner(root, jobs, started) as runner:
        try:
            pipeline.build(request, Memo(root, "public"), runner, lambda _: None)
        except Failed as failed:
            return sorted(str(one).replace(str(root), "") for one in failed.problems), started
    return project.files(), started


@pytest.mark.parametrize("seed", SEEDS)
def test_random_edits(folders, monkeypatch, record_property, seed):
    rng, warm = random.Random(seed), empty(folders[0])
    author = Author(warm, rng, monkeypatch)
    history, published = [dict(author.lessons), build(warm, rng.choice([1, 2]))[1]], 0
    for _ in range(BUILDS):
        history += [author.edit() for _ in range(rng.randint(1, 4))]
        found, started = build(warm, rng.choice([1, 2]))
        history += [dict(author.lessons), started]
        clean, ignore = empty(folders[1]), shutil.ignore_patterns(*UNTRACKED)
        shutil.copytree(warm.root, clean.root, symlinks=True, ignore=ignore, dirs_exist_ok=True)
        assert found == build(clean, rng.choice([1, 2]))[0], history
        published += isinstance(found, dict)
    record_property("published", published)
    if isinstance(found, dict):
        again, started = build(warm, 2)
        assert again == found, history
        shells = [f"/{name}.py: " for name, kind in author.lessons.items() if kind == "shell"]
        for reason in started:  # only a command runs in every build
            assert "cannot be seen" in reason and any(one in reason for one in shells), history
