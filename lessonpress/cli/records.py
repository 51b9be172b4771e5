"""`lessonpress records`"""

import click
lazy from msgspec import json
lazy from rich.console import Console
lazy from rich.table import Column, Table

from lessonpress.cli.common import build_context, script_options
lazy from lessonpress.cli.terminal import count
lazy from lessonpress.pipeline import in_session
lazy from lessonpress.proofread.inventory import Inventory, take_inventory
lazy from lessonpress.stages.load.root import find_root

_VALUE_WIDTH = 60


@click.command()
@click.argument("lesson")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, key to value.")
@script_options
def records(lesson: str, as_json: bool, jobs: int, time_limit: float) -> None:
    """Show what a lesson's script records, and where each is used."""
    with build_context(find_root(), "public", jobs, time_limit) as (memo, runner):
        found = in_session(memo, lambda: take_inventory(lesson, memo, runner), whole=False)
    if as_json:
        values = {key: record.value for key, record in found.results.records.items()}
        click.echo(json.format(json.encode(values)))
    else:
        _show(found)


def _show(found: Inventory) -> None:
    names = ("Key", "Value", "Used at")
    table = Table(*(Column(name, overflow="fold") for name in names), box=None, pad_edge=False)
    for key, record in found.results.records.items():
        table.add_row(key, _brief(record.value), _places(found.records[key]))
    for name, figure in found.results.figures.items():
        size = f"figure, {figure.width} × {figure.height}"
        table.add_row(name, size, _places(found.figures[name]))
    console = Console(markup=False, highlight=False, emoji=False)
    console.width = console.width if console.is_terminal else 400
    console.print(table if table.rows else "This script records nothing.")


def _brief(value: object) -> str:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        text = f"{count(len(value), 'row')} of {', '.join(value[0])}"
    else:
        text = repr(value)
    return text if len(text) <= _VALUE_WIDTH else text[: _VALUE_WIDTH - 1] + "…"


def _places(places: list[str]) -> str:
    more = [f"and {len(places) - 3} more"] if len(places) > 3 else []
    return "\n".join(places[:3] + more) or "unused"
