"""`lessonpress new`"""

import click

lazy from lessonpress.cli.starter import write_lesson
lazy from lessonpress.stages.load.root import find_root


@click.command()
@click.argument("name", metavar="COURSE/SLUG")
def new(name: str) -> None:
    """Add a lesson and its script at the end of a course."""
    for path, written in write_lesson(find_root(), name).items():
        click.echo(f"{'wrote' if written else 'kept '}  {path}")
