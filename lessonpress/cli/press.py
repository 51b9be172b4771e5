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
    from lessonpress.resolve import Resolved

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
    from lessonpress.pipeline import Unsound

    with Runner(root, jobs, Progress(), time_limit) as runner:
        try:
            yield Memo(root, edition, jobs), runner
        except Unsound as unsound:  # a warning may explain a false claim
            show_warnings(unsound.built.resolved, root)
            raise


def show_warnings(resolved: "Resolved", root: Path) -> None:
    """Those that the scripts gave, whether they ran in this build or an earlier one."""
    if warnings := resolved.warnings():
        from lessonpress.cli.terminal import Reporter
        from lessonpress.proofread.silencing import unsilenced

        Reporter("warning")(unsilenced(warnings, root))
