"""Reads from the lessons that use a script which of its cells are not for every reader."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from lessonpress.blocks import shown_result
from lessonpress.cache.blobs import BlobStore
from lessonpress.model.document import Asked, Audience, Node, may_see, walk_by_audience
from lessonpress.model.payloads import Made
from lessonpress.model.problems import Origin, Problem
from lessonpress.model.results import Results
from lessonpress.stages.downloads.jobs import Held, Placement, PlacingJob, User
from lessonpress.syntax.expressions.syntax import lookup_steps, lookups, read_expression

Where = Literal["lesson", "answer", "instructor"]
_WIDEST_FIRST: tuple[Where, ...] = ("lesson", "answer", "instructor")


class _Use(NamedTuple):
    thing: str  # as in `Results.makers`
    is_public: bool  # to all who get the download
    is_whole: bool  # shown by a block, and not just quoted
    origin: Origin
    line: int


def place_cells(job: PlacingJob, blobs: BlobStore) -> Placement:
    body, results = blobs.fetch(job.own.body, tuple[Node, ...]), blobs.fetch(job.results, Results)
    nodes = list(_located(body, "lesson"))
    shown = _shown(nodes, results, job)
    uses = [use for user in (job.own, *job.others) for use in _uses(user, job, results, blobs)]
    public = {use.thing for use in uses if use.is_public}
    quoted = {use.thing for use in uses}
    # A reader who is told one number of a table has not been shown the table.
    seen = {use.thing for use in uses if use.is_public and use.is_whole}
    unseen = {use.thing: use for use in uses if use.is_whole and use.thing not in seen}
    held: dict[int, Held] = {}
    problems = []
    for cell in results.cells:
        made = [thing for thing, maker in results.makers.items() if maker == cell.number]
        private = [unseen[thing] for thing in made if thing in unseen]
        where, options = shown.get(cell.number), cell.options
        is_unsold = options.audience == "pro" and not job.paid
        if where == "instructor" or options.audience == "instructor" or is_unsold:
            held[cell.number] = "private"
        elif where == "answer":
            held[cell.number] = "answer"
        elif where:
            continue  # its code is on the page
        elif options.solution or (private and public.isdisjoint(made)):
            held[cell.number] = "private"
        elif private:
            problems.append(_mixed(private[0], job))
        elif public.isdisjoint(made) and not quoted.isdisjoint(made):
            held[cell.number] = "quoted"
    folded = {int(cell.name) for cell, _ in _cells(nodes) if cell.folded}
    return Placement(held, tuple(sorted(folded)), tuple(problems))


def _located(nodes: Iterable[Node], where: Where) -> Iterator[tuple[Node, Where]]:
    """Each node, with the narrowest kind of text that holds it or that it opens."""
    for node in nodes:
        inner = where
        if node.kind == "instructor":
            inner = "instructor"
        elif node.kind == "spoiler" and where == "lesson":
            inner = "answer"
        yield node, inner
        yield from _located(node.children, inner)


def _cells(nodes: list[tuple[Node, Where]]) -> list[tuple[Made, Where]]:
    return [
        (made, at) for node, at in nodes if (made := shown_result(node)) and made.kind == "cell"
    ]


def _shown(nodes: list[tuple[Node, Where]], results: Results, job: PlacingJob) -> dict[int, Where]:
    """The widest place in which each cell is shown."""
    places = [(int(cell.name), where) for cell, where in _cells(nodes)]
    places.sort(key=lambda place: _WIDEST_FIRST.index(place[1]), reverse=True)
    shown: dict[int, Where] = {}
    # A notebook's hidden cell has no node, and belongs to the block that it stands in.
    if job.own.origin.path == job.script.path:
        starts = [job.own.origin.cell_starts[int(place) - 1] for place in results.layout.split()]
        for node, where in nodes:
            if where != "lesson" and node.last_line:
                lines = range(node.line + 1, node.last_line)
                shown |= {n: where for n, start in enumerate(starts, 1) if start in lines}
    return shown | dict(places)


def _uses(user: User, job: PlacingJob, results: Results, blobs: BlobStore) -> Iterator[_Use]:
    reader: Audience = "pro" if job.paid else "free"
    private_lines = set()
    for node, audience in walk_by_audience(blobs.fetch(user.body, tuple[Node, ...])):
        if not (is_public := may_see(reader, audience)):
            private_lines.add(node.line)
        if (made := shown_result(node)) and made.kind == "figure" and not user.alias:
            yield _Use(made.key, is_public, True, user.origin, node.line)
    for line, expression, purpose in blobs.fetch(user.asked, list[Asked]) if user.asked else ():
        is_public = line not in private_lines
        if not (is_public and purpose == "claim"):  # which shows readers nothing
            for name in _records(expression, user.alias, results):
                yield _Use(f"record {name}", is_public, purpose == "block", user.origin, line)


def _records(expression: str, alias: str, results: Results) -> Iterator[str]:
    for first, *rest in map(lookup_steps, lookups(read_expression(expression))):
        if not alias:
            yield first
        elif first == alias:
            yield from rest[:1] or results.records


def _mixed(use: _Use, job: PlacingJob) -> Problem:
    kind, _, name = use.thing.partition(" ")
    return use.origin.problem(
        use.line,
        f'the {kind} "{name}" is shown only in private, but the notebook download would publish '
        f"the cell of {job.script.path} that makes it, as that makes public results too",
        'make it in a cell of its own ("# %%" in a script), and record what readers are told '
        'of it in another; or set "download: false"',
    )
