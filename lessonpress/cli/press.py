"""What the commands that run the pipeline share."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from lessonpress.cache.memo import Memo
    from lessonpress.compute import Runner
    from lessonpress.outputs import Edition

F = TypeVar("F", bound=Callable[..., Any])


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def script_options(command: F) -> F:
    jobs = click.option(
        "--jobs",
        "-j",
        type=click.IntRange(min=1),
        default=_cores,
        metavar="N",
        help="How many scripts run at once.  [default: one for each core]",
    )
    time_limit = click.option(
        "--time-limit",
        type=click.FloatRange(min=0, min_open=True),
        default=600,
        show_default=True,
        envvar="LESSONPRESS_TIME_LIMIT",
        metavar="SECONDS",
        help="Stop a script that runs for longer.",
    )
    return jobs(time_limit(command))


@contextmanager
def workshop(
    root: Path, edition: "Edition", jobs: int, time_limit: float
) -> Iterator[tuple["Memo", "Runner"]]:
    """The cache and the script runner, with progress in the terminal."""
    from lessonpress.cache.memo import Memo
    from lessonpress.compute import Runner
    from lessonpress.compute.progress import Progress

    with Runner(root, jobs, Progress(), time_limit) as runner:
        yield Memo(root, edition, jobs), runner
