"""What the commands that run the pipeline share."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

lazy from lessonpress.cache.memo import Memo
lazy from lessonpress.cli.terminal import Reporter
lazy from lessonpress.model.lessons import Resolved
lazy from lessonpress.model.outputs import Edition
lazy from lessonpress.pipeline import Unsound
lazy from lessonpress.proofread.silencing import unsilenced
lazy from lessonpress.stages.compute import Runner
lazy from lessonpress.stages.compute.progress import Progress


def script_options[F: Callable[..., Any]](command: F) -> F:
    jobs = click.option(
        "--jobs",
        "-j",
        type=click.IntRange(min=1),
        default=lambda: os.process_cpu_count() or 1,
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
def build_context(
    root: Path, edition: Edition, jobs: int, time_limit: float
) -> Iterator[tuple[Memo, Runner]]:
    """The cache and the script runner, with progress in the terminal."""
    with Runner(root, jobs, Progress(), time_limit) as runner:
        try:
            yield Memo(root, edition, jobs), runner
        except Unsound as unsound:  # a warning may explain a false claim
            show_warnings(unsound.built.resolved, root)
            raise


def show_warnings(resolved: Resolved, root: Path) -> None:
    """Those that the scripts gave, whether they ran in this build or an earlier one."""
    if warnings := resolved.warnings():
        Reporter("warning")(unsilenced(warnings, root))
