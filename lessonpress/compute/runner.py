"""Runs each script in a process of its own."""

import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Self

from msgspec import msgpack

from lessonpress.compute.listener import Listener
from lessonpress.results import Run, Script

PROGRAM = """
import os, sys
from pathlib import Path
from msgspec import msgpack
from lessonpress.cache.blobs import Shelf
from lessonpress.problems import Failed
from lessonpress.results import Run, Script
from lessonpress.script.execute import execute
root, script = Path(sys.argv[1]), Script(*sys.argv[2:4])
os.environ["MPLBACKEND"] = "agg"
os.chdir(root / script.folder)
sys.path[:1] = [str((root / script.path).parent), str(root / "lessons_compute")]
shelf = Shelf(root, ".lessonpress/runs")
try:
    run = Run(shelf.store(execute(script, root, shelf)), ran=True)
except Failed as failed:
    run = Run(None, failed.problems, ran=True)
(root / ".lessonpress/runs/answer").write_bytes(msgpack.encode(run))
"""


class Runner:
    def __init__(self, root: Path, jobs: int, listener: Listener, time_limit: float = 600) -> None:
        self.root, self.listener = root, listener

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        pass

    def prepare(self, scripts: Sequence[Script], force: Collection[str] = ()) -> None:
        pass

    def run(self, scripts: Sequence[Script], skip: Collection[str] = ()) -> dict[str, Run]:
        import subprocess

        runs = {script.path: Run(None) for script in scripts}
        (self.root / ".lessonpress/runs").mkdir(parents=True, exist_ok=True)
        for script in scripts:
            if script.path not in skip:
                self.listener.started(script.path, "first run")
                command = [sys.executable, "-c", PROGRAM, str(self.root), script.path, script.folder]
                subprocess.run(command, check=True)
                answer = (self.root / ".lessonpress/runs/answer").read_bytes()
                runs[script.path] = msgpack.decode(answer, type=Run)
        return runs
