"""Reads from a lesson which of its script's cells are not for every reader."""

from collections.abc import Iterable, Iterator
from typing import Literal

from lessonpress.cache.blobs import Shelf
from lessonpress.document import Node, walk_by_audience
from lessonpress.download.jobs import Held, Placement, PlacingJob
from lessonpress.expressions.syntax import names_in
from lessonpress.results import Results

Where = Literal["lesson", "answer", "instructor"]
_WIDEST_FIRST: tuple[Where, ...] = ("lesson", "answer", "instructor")
_SHOW_A_RECORD = ("table", "tree", "slider")


def place_cells(job: PlacingJob, shelf: Shelf) -> Placement:
    body, results = shelf.fetch(job.body, tuple[Node, ...]), shelf.fetch(job.results, Results)
    asked = shelf.fetch(job.asked, list[tuple[int, str]]) if job.asked else []
    nodes = list(_located(body, "lesson"))
    shown = _shown(nodes, results, job)
    public, quoted, displayed = _uses(body, asked)
    held: dict[int, Held] = {}
    problems = []
    for cell in results.cells:
        made = [thing for thing, maker in results.makers.items() if maker == cell.number]
        private = [thing for thing in made if thing in displayed and thing not in public]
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
            kind, _, name = private[0].partition(" ")
            message = (
                f'the {kind} "{name}" is for the instructor, but the notebook download '
                "would publish the cell that makes it, as that makes public results too"
            )
            hint = 'make it in a cell of its own ("# %%" in a script), or set "download: false"'
            problems.append(job.origin.problem(displayed[private[0]], message, hint))
        elif public.isdisjoint(made) and not quoted.isdisjoint(made):
            held[cell.number] = "quoted"
    folded = {
        node.data["cell"]["number"]
        for node, _ in nodes
        if node.kind == "cell" and {"fold", "nocode"} & node.data["options"].keys()
    }
    return Placement(held, tuple(sorted(folded)), tuple(problems))


def _located(nodes: Iterable[Node], where: Where) -> Iterator[tuple[Node, Where]]:
    """Each node, with the narrowest kind of text that holds it or that it opens."""
    for node in nodes:
        inner = where
        if node.kind == "instructor":
            inner = "instructor"
        elif node.kind in ("answer", "explanation") and where == "lesson":
            inner = "answer"
        yield node, inner
        if node.kind == "option" and inner == "lesson":  # its label, then its feedback
            yield from _located(node.children[1:], "answer")
        else:
            yield from _located(node.children, inner)


def _shown(nodes: list[tuple[Node, Where]], results: Results, job: PlacingJob) -> dict[int, Where]:
    """The widest place in which each cell is shown."""
    places = [(node.data["cell"]["number"], where) for node, where in nodes if node.kind == "cell"]
    places.sort(key=lambda place: _WIDEST_FIRST.index(place[1]), reverse=True)
    shown: dict[int, Where] = {}
    # A notebook's hidden cell has no node, and belongs to the block that it stands in.
    if job.origin.path == job.script.path:
        starts = [job.origin.cell_starts[int(place) - 1] for place in results.layout.split()]
        for node, where in nodes:
            if where != "lesson" and "last_line" in node.data:
                lines = range(node.line + 1, node.data["last_line"])
                shown |= {n: where for n, start in enumerate(starts, 1) if start in lines}
    return shown | dict(places)


def _uses(
    body: tuple[Node, ...], asked: list[tuple[int, str]]
) -> tuple[set[str], set[str], dict[str, int]]:
    """The results that readers see, those that the instructor's text quotes, and those that it
    shows whole, with the line. Each is named as in `Results.makers`."""
    public: set[str] = set()
    quoted: set[str] = set()
    displayed: dict[str, int] = {}
    private_lines: dict[int, bool] = {}  # and whether a block there shows a whole record
    for node, audience in walk_by_audience(body):
        if audience == "instructor":
            private_lines[node.line] = private_lines.get(node.line) or node.kind in _SHOW_A_RECORD
        if node.kind == "figure" and audience == "instructor":
            displayed[f"figure {node.data['name']}"] = node.line
        elif node.kind == "figure":
            public.add(f"figure {node.data['name']}")
    for line, expression in asked:
        records = [f"record {name}" for name in names_in(expression)]
        (quoted if line in private_lines else public).update(records)
        displayed |= dict.fromkeys(records if private_lines.get(line) else (), line)
    return public, quoted, displayed
