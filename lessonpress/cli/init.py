"""`lessonpress init`"""

import sys
from pathlib import Path
lazy import shlex
lazy import subprocess

import click

lazy from lessonpress.cli.starter import installed_from, write_project


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Make a small working project. Files that exist are kept."""
    for path, written in write_project(folder).items():
        click.echo(f"{'wrote' if written else 'kept '}  {folder / path}")
    if not installed_from():
        click.echo("\nBefore using CI, say in requirements.txt where Lessonpress comes from.")
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    click.echo(f"\nNext:\n  {join(['cd', str(folder)])}")
    click.echo("  lessonpress serve    # preview as you write\n  python -m build      # publish")
