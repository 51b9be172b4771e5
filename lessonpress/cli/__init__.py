"""The `lessonpress` command. Each subcommand is a module here, loaded only when it is wanted."""

import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

lazy from lessonpress.cli.terminal import report_crashes, report_errors

_COMMANDS = ("build", "check", "init", "keys", "new", "records", "serve")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"lessonpress.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        with report_errors():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lessonpress")
def lessonpress() -> None:
    """Publish lessons whose numbers, figures and trees come from your Python."""


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a terminal may not know an author's "≤"
    # A build makes many objects and few cycles; the default threshold adds about 10% to it.
    gc.set_threshold(200_000)
    try:
        with report_crashes():
            lessonpress(arguments, prog_name="lessonpress")
    finally:
        gc.freeze()  # skips the final collection at exit
