"""A folder of scripts, and a runner to ask what they record."""

from textwrap import dedent

import pytest

from lessonpress.cache.blobs import BlobStore
from lessonpress.model.results import Results, Script
from lessonpress.stages.compute import Runner


class Lab:
    """Also the runner's listener."""

    def __init__(self, root):
        self.root = root
        self.scripts = {}
        self.reasons, self.remarks, self.runs = {}, {}, {}
        self.runner = Runner(root, 2, self)

    def write(self, path, text):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(dedent(text).lstrip("\n").encode())
        return file

    def script(self, code, name="one"):
        """The code starts on line 2."""
        self.scripts[name] = Script(f"lessons_compute/c/{name}.py")
        code = dedent(code).strip()
        return self.write(self.scripts[name].path, f"from lessonpress import record\n{code}\n")

    def run(self, force=(), skip=()):
        """Why each script ran, by its name."""
        self.reasons, self.remarks = {}, {}
        scripts = list(self.scripts.values())
        self.runner.prepare(scripts, {self.scripts[name].path for name in force})
        runs = self.runner.run(scripts, {self.scripts[name].path for name in skip})
        self.runs = {name: runs[script.path] for name, script in self.scripts.items()}
        return self.reasons

    def value(self, name="one", key="x"):
        run = self.runs[name]
        assert run.results, (run.problems, self.remarks)
        return BlobStore(self.root, "").fetch(run.results, Results).records[key].value

    def x(self):
        self.run()
        return self.value()

    def problem(self):
        self.run()
        assert self.runs["one"].results is None
        (problem,) = self.runs["one"].problems
        return problem

    def reopen(self, root=None, **options):
        self.runner.__exit__()
        self.root = root or self.root
        self.runner = Runner(self.root, 2, self, **options)

    def queued(self, path):
        pass

    def started(self, path, reason):
        self.reasons[path.rpartition("/")[2].partition(".")[0]] = reason

    def said(self, path, text):
        self.remarks[path.rpartition("/")[2].partition(".")[0]] = text

    def finished(self, path, seconds, outcome):
        pass


@pytest.fixture
def lab(tmp_path):
    root = tmp_path / "my é project"
    root.mkdir()
    lab = Lab(root)
    yield lab
    lab.runner.__exit__()


@pytest.fixture(params=["fork", "spawn"])
def start(request, monkeypatch):
    monkeypatch.setenv("LESSONPRESS_START", request.param)
