"""`lessonpress check`"""

import click

from lessonpress.cli.common import build_context, script_options
lazy from lessonpress import pipeline
lazy from lessonpress.cli.terminal import Reporter, count, reporter, show_moved
lazy from lessonpress.proofread.advice import advise
lazy from lessonpress.proofread.hosting import hosting_advice
lazy from lessonpress.proofread.repeat import unrepeatable
lazy from lessonpress.proofread.silencing import unsilenced
lazy from lessonpress.stages.load.root import find_root


@click.command()
@click.option("--strict", is_flag=True, help="Fail if there is any advice.")
@click.option("--repeat", is_flag=True, help="Run each script again and compare its results.")
@click.option("--free-only", is_flag=True, help="Check without the secret for paid sections.")
@script_options
def check(strict: bool, repeat: bool, free_only: bool, jobs: int, time_limit: float) -> None:
    """Check all that a build does, and proofread the numbers. Publishes nothing."""
    request = pipeline.Request(free_only=free_only)
    with build_context(find_root(), request.edition, jobs, time_limit) as (memo, runner):
        built, advice = pipeline.build_and(advise, request, memo, runner, reporter())
        advice += unsilenced(hosting_advice(built.resolved, built.outputs, memo.root), memo.root)
        if repeat:
            advice += unsilenced(unrepeatable(built.resolved, runner, memo.blobs), memo.root)
    show_moved(built.moved)
    Reporter("error" if strict else "warning")(advice)
    found = count(len(advice), "piece") + " of advice" if advice else "no advice"
    click.echo(f"Checked {count(len(built.resolved.lessons), 'lesson')}: no problems, {found}.")
    if advice:
        click.echo('To silence one, put a comment that says "lessonpress: ignore" on its line.')
    if strict and advice:
        raise SystemExit(1)
