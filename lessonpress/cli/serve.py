"""`lessonpress serve`"""

import signal
from collections.abc import Sequence
from contextlib import suppress

import click

from lessonpress.cli.common import script_options
lazy from lessonpress.cli.terminal import Reporter, show_moved
lazy from lessonpress.model.problems import Problem
lazy from lessonpress.preview.loop import preview
lazy from lessonpress.preview.server import Server
lazy from lessonpress.preview.status import Status
lazy from lessonpress.proofread.silencing import unsilenced
lazy from lessonpress.stages.load.root import find_root

_USUAL_PORTS = range(8000, 8020)


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="Listen here.  [default: the first free port from 8000]",
)
@script_options
def serve(port: int | None, jobs: int, time_limit: float) -> None:
    """Preview the site, and update the open page at every save."""
    root = find_root()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _listening(port) as server, suppress(KeyboardInterrupt):
        click.echo(f"Previewing at http://127.0.0.1:{server.server_address[1]}/ (Ctrl-C stops)")
        preview(root, server, jobs, time_limit, _Announcer())
    click.echo("Preview stopped.")


def _listening(wanted: int | None) -> Server:
    for port in (*_USUAL_PORTS, 0) if wanted is None else (wanted,):
        try:
            return Server(port)
        except OSError as error:
            cause = error.strerror
    raise click.ClickException(
        f"port {port} cannot be used: {cause}. Choose another, or leave --port out."
    )


class _Announcer:
    """Shows a problem when it appears, and says when the last one has gone."""

    def __init__(self) -> None:
        self._open: set[Problem] = set()
        self._warned: set[Problem] = set()

    def __call__(
        self, status: Status, moved: Sequence[Problem], warnings: Sequence[Problem]
    ) -> None:
        Reporter("warning")(unsilenced([*set(warnings) - self._warned], find_root()))
        self._warned, problems = set(warnings), set(status.problems)
        Reporter()(problems - self._open)
        if status.running:  # a problem may only be hidden until its script has finished
            problems |= self._open
        elif self._open and not problems:
            click.echo("No problems now.")
        self._open = problems
        show_moved(moved)
