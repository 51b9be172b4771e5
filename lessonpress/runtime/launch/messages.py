"""What passes between the engine, a fork server and a script's process."""

from typing import Literal

from msgspec import Struct

from lessonpress.cache.blobs import Blob
from lessonpress.model.problems import Problem
from lessonpress.model.results import Script

# The files in a job's folder.
JOURNAL, RESULT, STDERR, STACK = "journal", "result", "stderr", "stack"

# Exit statuses of a script's process, besides 0.
HAS_CHILDREN, CANNOT_WRITE = 93, 94

MOST_OUTPUT_BYTES = 60_000_000


class Preload(Struct, frozen=True, tag=True):
    modules: tuple[str, ...]


class Job(Struct, frozen=True, tag=True):
    folder: str  # from the project root; it also names the job
    script: Script
    modules: tuple[str, ...]  # imported before the script starts
    blobs: str
    time_limit: float


class Cancel(Struct, frozen=True, tag=True):
    folder: str


Cause = Literal["exit", "time", "flood", "lingered", "cancelled", "refused"]


class Ended(Struct, frozen=True):
    """The fork server's one reply to each job."""

    folder: str
    cause: Cause
    status: int  # negative for a signal
    seconds: float


class JobResult(Struct, frozen=True):
    results: Blob | None
    blobs: list[str]
    problems: tuple[Problem, ...] = ()
