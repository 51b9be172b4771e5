"""What an author leaves unseeded is the same in every build, and in the download."""

import random
import re

import numpy as np
import pytest
from support.downloads import downloaded, run
from support.project import Project

SCRIPT = """
import multiprocessing, random, sqlite3, subprocess, sys
from concurrent.futures import ProcessPoolExecutor
import numpy as np, pandas as pd
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.tree import ExtraTreeRegressor
from noise import noisy, send
record("own", np.random.RandomState(7).rand() + np.random.default_rng(7).random())
record("split", train_test_split(range(10**6))[0][0])
record("fresh", np.random.default_rng().random())
record("other", np.random.default_rng().random())
record("legacy", np.random.RandomState().rand())
record("plain", random.random())
record("instance", random.Random().random())
# %%
record("sampled", pd.Series(range(10**6)).sample(1).iloc[0])
np.random.seed(3), random.seed(3)
record("seeded", np.random.rand() + random.random())
if __name__ == "__main__":
    X = np.random.RandomState(0).rand(60, 3)
    record("joblib", cross_val_score(ExtraTreeRegressor(), X, X.sum(1), n_jobs=2).mean())
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        drawn = pool.map(noisy, range(4)) + pool.starmap(noisy, [(1,)]) + [pool.apply(noisy, (1,))]
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        drawn += pool.map(noisy, range(4))
    queue = (context := multiprocessing.get_context("spawn")).Queue()
    for _ in range(2):
        context.Process(target=send, args=[queue]).start()
        drawn.append(queue.get())
        command = [sys.executable, "-c", "import random; print(random.random())"]
        drawn.append(float(subprocess.check_output(command)))
    record("sql", sqlite3.connect(":memory:").execute("select random() / 1e19").fetchone()[0])
    record("pools", sum(n * value for n, value in enumerate(drawn)))
    record("distinct", len(set(drawn)))
"""
NOISE = """
import random
def noisy(_):
    return random.random() + random.Random().random()
def send(queue):
    queue.put(noisy(0))
"""
KEYS = re.findall(r'record\("(\w+)"', SCRIPT)


def values(project):
    return dict(zip(KEYS, project.text().split(), strict=True))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("seeding") / "project")
    project.write("lessons_compute/noise.py", NOISE)
    body = " ".join(f"<< {key}:.9f >>" for key in KEYS)
    project.lesson(body, SCRIPT, front="title: One\ndownload: true\nshare: [noise.py]")
    project.build()
    return project


def test_the_download_draws_the_pages_numbers(built, tmp_path):
    printed = dict(re.findall(r"(?m)^(\w+) = (\S+)", run(downloaded(built), tmp_path / "reader")))
    assert {key: f"{float(printed[key]):.9f}" for key in KEYS} == values(built)


def test_generators_and_tasks_still_differ_from_each_other(built):
    found = values(built)
    assert len(set(found.values())) == len(KEYS) and float(found["distinct"]) == 14


def test_an_authors_seed_gives_what_it_gives_anywhere(built):
    own = np.random.RandomState(7).rand() + np.random.default_rng(7).random()
    seeded = np.random.RandomState(3).rand() + random.Random(3).random()
    assert (values(built)["own"], values(built)["seeded"]) == (f"{own:.9f}", f"{seeded:.9f}")


def test_check_points_to_each_unseeded_draw_from_the_cache(built):
    status, printed = built.command("check", "--strict")
    lines = re.findall(r"01-one.py:(\d+): this draws random numbers with no seed", printed)
    assert (status, lines) == (1, ["9", "10", "11", "12", "13", "14", "16"])
    assert "Running" not in printed
