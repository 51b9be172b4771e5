"""What the running script has recorded and shown so far."""

import os
import sys
from dataclasses import dataclass, field

from lessonpress.cache.blobs import BlobStore
from lessonpress.model.problems import Mistake
from lessonpress.model.results import Figure, Record
from lessonpress.runtime.reporter import Reporter
lazy from lessonpress.runtime.outputs import Outputs


@dataclass
class Session:
    blobs: BlobStore
    reporter: Reporter
    outputs: Outputs
    records: dict[str, Record] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)
    makers: dict[str, int] = field(default_factory=dict)
    process: int = field(default_factory=os.getpid)

    def made(self, thing: str) -> None:
        self.makers.setdefault(thing, max(self.outputs.cell, 0) + 1)


running: Session | None = None  # None under plain Python and in Jupyter


def current(function: str) -> Session | None:
    """The build's session, for a function whose work would be lost in a worker process."""
    if running and running.process == os.getpid():
        return running
    workers = sys.modules.get("multiprocessing")
    if running or (workers and workers.parent_process()):
        raise Mistake(
            f"{function}() was called in a worker process, where its result would be lost",
            f"return the value from the worker, and call {function}() in the script itself",
        )
    return None
