"""Puts one lesson's values into its front matter and body."""

from collections.abc import Mapping
from contextlib import suppress

from lessonpress.blocks import BLOCKS, resolve_block
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Node
from lessonpress.model.lessons import Card
from lessonpress.model.results import Results
from lessonpress.stages.parse import ParsedText
from lessonpress.stages.resolve.cards import make_card
from lessonpress.stages.resolve.claims import check_claims
from lessonpress.syntax.scope import NotRun, Scope

_RESOLVERS = dict.fromkeys(BLOCKS, resolve_block)


def fill_lesson(
    text: ParsedText,
    nodes: tuple[Node, ...],
    results: Results | None,
    uses: Mapping[str, Results | None],
    script: str,
) -> tuple[Card, tuple[Node, ...], Scope]:
    report, front = Diagnostics(text.origin), text.front
    scope = Scope(results, uses, script, report, _RESOLVERS)
    for name in uses.keys() & (results.records if results else ()):
        message = f'"{name}" names both a lesson in "uses" and a record of {script}'
        report.add(text.lines["uses"], message, "rename one of them")

    def filled(key: str, value: str) -> str:
        line = text.lines.get(key, 1)
        with report.at(line), suppress(NotRun):
            return scope.text(value, line).strip()
        return value

    title, summary = filled("title", front.title), filled("summary", front.summary)
    if not title:
        report.add(text.lines.get("title", 1), "this title is empty once filled in", "add words")
    objectives = tuple(filled("objectives", objective) for objective in front.objectives)
    body = scope.fill(nodes)
    if any(one.node.kind == "claim" for one in scope.evaluated.values()):
        check_claims(body, scope)
    return make_card(front, title, summary, objectives, body), body, scope
