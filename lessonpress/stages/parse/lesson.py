"""Parses one lesson: its front matter, then its body."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Node, plain
from lessonpress.model.paths import is_notebook
from lessonpress.model.payloads import Heading
from lessonpress.model.problems import Failed, Origin, Problem
from lessonpress.model.settings import FrontMatter
from lessonpress.model.sources import Source
from lessonpress.stages.parse.body import check_text, parse_markdown
from lessonpress.stages.parse.numbering import number
from lessonpress.stages.parse.yaml_settings import read_settings
from lessonpress.syntax.conflicts import COPY, refuse_conflicts
lazy from lessonpress.stages.parse.notebook.lesson import read_notebook
lazy from lessonpress.stages.parse.notebook.outline import relevel
lazy from lessonpress.stages.parse.notebook.placing import check_solutions

_OPENING = re.compile(r"[\s\ufeff]*---[^\S\n]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[^\S\n]*$", re.MULTILINE)


def read_lesson(
    source: Source, own_blocks: Sequence[str] = ()
) -> tuple[FrontMatter, dict[str, int], tuple[Node, ...], Diagnostics]:
    """The front matter, the line of each of its keys, the body, and what is wrong."""
    report = Diagnostics(Origin(source.path))
    front, lines = FrontMatter("Untitled"), dict[str, int]()
    try:
        if COPY.search(source.path.rpartition("/")[2]):
            hint = "merge it into the lesson that it is a copy of, and delete it"
            raise Failed(Problem(source.path, 1, "this file is one side of a conflict", hint))
        read = _notebook if is_notebook(source.path) else _markdown
        front, lines, nodes = read(source, report, own_blocks)
        if front.access == "pro":
            nodes = (Node("pro", lines["access"], children=nodes),)
        number(nodes, report)
    except Failed as failed:
        report.problems = list(dict.fromkeys([*report.problems, *failed.problems]))
        return front, lines, (), report
    return front, lines, nodes, report


def _markdown(
    source: Source, report: Diagnostics, own_blocks: Sequence[str]
) -> tuple[FrontMatter, dict[str, int], tuple[Node, ...]]:
    front, lines, text = _front_matter(source.text(), report)
    return (
        front,
        lines,
        _without_repeated_title(parse_markdown(text, report, own_blocks), front.title),
    )


def _notebook(
    source: Source, report: Diagnostics, own_blocks: Sequence[str]
) -> tuple[FrontMatter, dict[str, int], tuple[Node, ...]]:
    notebook = read_notebook(source)
    report.origin = notebook.origin
    title, title_line, nodes = notebook.body(report, own_blocks)
    front, lines, _ = _front_matter(notebook.front_matter(title), report)
    nodes = _without_repeated_title(nodes, front.title)
    if front.access != "pro":
        check_solutions(notebook.cells, nodes, report)
    relevel(nodes, is_paid=front.access == "pro")
    return front, lines | ({"title": title_line} if title_line else {}), nodes


def _front_matter(text: str, report: Diagnostics) -> tuple[FrontMatter, dict[str, int], str]:
    """Also returns the body, with empty lines for the front matter so that lines keep count."""
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    refuse_conflicts(report.origin.path, text[: closing.end()] if closing else text.split("\n")[0])
    if not (opening and closing):
        message = "the front matter is not closed" if opening else "this lesson has no title"
        report.add(1, message, 'start the file with three lines: "---", "title: …" and "---"')
        return FrontMatter("Untitled"), {}, text
    first_line = opening[0].count("\n") + 1
    settings = text[opening.end() : closing.start()]
    front, lines = read_settings(settings, FrontMatter, report, first_line)
    texts = {"title": [front.title], "summary": [front.summary], "objectives": front.objectives}
    for key, values in texts.items():
        for value in values:
            check_text(value, lines.get(key, 1), report)
    front = replace(front, title=" ".join(front.title.split()))
    return front, lines, "\n" * text.count("\n", 0, closing.end()) + text[closing.end() :]


def _without_repeated_title(nodes: tuple[Node, ...], title: str) -> tuple[Node, ...]:
    first = nodes[0] if nodes else Node("text")
    repeats = first.kind == "heading" and first.payload_as(Heading).level == 1
    return nodes[1:] if repeats and plain(first.children) == title else nodes
