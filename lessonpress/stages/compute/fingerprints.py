"""Everything that a run gives a page, in a form in which two runs can be compared."""

from typing import NamedTuple

from msgspec import msgpack

from lessonpress.model.results import Results


class Fingerprint(NamedTuple):
    cell: int
    place: str  # empty for a cell's output
    content: bytes  # because NaN != NaN


def fingerprints(results: Results) -> dict[str, Fingerprint]:
    """Keyed by the name that error messages use for each result."""
    found = {}
    for key, record in results.records.items():
        found[f'"{key}"'] = results.makers[f"record {key}"], record.place, record.stored
    for name, figure in results.figures.items():
        found[f'figure "{name}"'] = results.makers[f"figure {name}"], figure.place, figure.light
    places = results.layout.split()
    for cell in results.cells:
        name = f'"{cell.label}"' if cell.label or not places else places[cell.number - 1]
        if cell.label or places:
            found[f"the output of cell {name}"] = cell.number, "", cell.outputs
    return {
        name: Fingerprint(cell, place, msgpack.encode(content))
        for name, (cell, place, content) in found.items()
    }
