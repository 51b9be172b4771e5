"""`lessonpress build`"""

import os
import time
from pathlib import Path

import click

from lessonpress.cli.common import build_context, script_options, show_warnings
lazy from lessonpress import pipeline
lazy from lessonpress.cli.terminal import count, reporter, show_moved
lazy from lessonpress.model.outputs import Edition
lazy from lessonpress.model.problems import listed
lazy from lessonpress.stages.load.root import find_root
lazy from lessonpress.stages.write.destination import destination

_HOW_TO_SELL = "Paid sections are left out. To sell them: lessonpress keys new 100 --out keys.txt"


@click.command()
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="Publish here.")
@click.option(
    "--force",
    is_flag=False,
    flag_value="*",
    default="",
    metavar="[LESSON]",
    help="Run every script again, or one lesson's.",
)
@click.option("--free-only", is_flag=True, help="Leave paid sections out; needs no secret.")
@click.option("--instructor", is_flag=True, help="Write the instructor's edition instead.")
@click.option("--forget-keys", is_flag=True, help="Drop published keys that the ledger lacks.")
@script_options
def build(
    out: Path | None,
    force: str,
    free_only: bool,
    instructor: bool,
    forget_keys: bool,
    jobs: int,
    time_limit: float,
) -> None:
    """Publish the site to site/."""
    if free_only and instructor:
        raise click.UsageError("the instructor's edition always has the paid sections")
    started, root = time.perf_counter(), find_root()
    edition: Edition = "instructor" if instructor else "public"
    folder = destination(root, out, edition)
    with build_context(root, edition, jobs, time_limit) as (memo, runner):
        request = pipeline.Request(edition, folder, free_only, force, forget_keys)
        built = pipeline.build(request, memo, runner, reporter())
    show_warnings(built.resolved, root)
    show_moved(built.moved)
    if built.left_out and not free_only:
        click.echo(_HOW_TO_SELL)
    place = f"{folder.relative_to(Path.cwd()) if Path.cwd() in folder.parents else folder}{os.sep}"
    if moved := listed(built.written.set_aside):
        click.echo(f"Moved from {place} to {built.written.kept_in}/: {moved}.")
        click.echo("To publish a file of your own, put it in templates/static/.")
    lessons = count(len(built.resolved.lessons), "lesson")
    done = f"Published {lessons} to {place}"
    if not built.written.changed:
        done = f"{place} is up to date ({lessons})"
    click.echo(f"{done} in {time.perf_counter() - started:.2f} s.")
