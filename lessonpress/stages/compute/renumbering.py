"""Updates the cell numbers in cached results after Markdown cells were added or removed."""

from msgspec.structs import replace

from lessonpress.cache.blobs import BlobStore
from lessonpress.model.problems import Problem
from lessonpress.model.results import Results
from lessonpress.stages.compute.store import Entry


def renumbered(entry: Entry, layout: str, blobs: BlobStore) -> Entry:
    """The entry as a run of the notebook in this layout would have left it."""
    assert entry.results
    results = blobs.fetch(entry.results, Results)
    before, after = results.layout.split(), layout.split()
    if before == after or len(before) != len(after):  # the latter: it was just saved again
        return replace(entry, layout=layout)
    numbers = dict(zip(map(int, before), map(int, after), strict=True))

    def moved(place: str) -> str:
        at = Problem.at(place, "")
        return replace(at, cell=numbers.get(at.cell, 0)).place

    records = {key: replace(one, place=moved(one.place)) for key, one in results.records.items()}
    figures = {key: replace(one, place=moved(one.place)) for key, one in results.figures.items()}
    warnings, advice = (
        tuple(replace(one, cell=numbers.get(one.cell, 0)) for one in remarks)
        for remarks in (results.warnings, results.advice)
    )
    results = replace(results, records=records, figures=figures, warnings=warnings, advice=advice)
    blob = blobs.store(replace(results, layout=layout))
    others = [name for name in entry.blobs if name != entry.results.digest]
    return replace(entry, results=blob, blobs=[*others, blob.digest], layout=layout)
