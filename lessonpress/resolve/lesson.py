"""Puts one lesson's values into its front matter and body."""

from collections.abc import Mapping
from contextlib import suppress

from lessonpress.blocks import BLOCKS
from lessonpress.document import Node, plain
from lessonpress.notes import Notes
from lessonpress.parse import ParsedText
from lessonpress.resolve.cards import Card, make_card
from lessonpress.resolve.sentences import sentences
from lessonpress.results import Results
from lessonpress.scope import NotRun, Scope

_LONGEST_QUOTE = 2_000
_RESOLVERS = {name: block.resolve for name, block in BLOCKS.items() if block.resolve}


def fill_lesson(
    text: ParsedText,
    nodes: tuple[Node, ...],
    results: Results | None,
    uses: Mapping[str, Results | None],
    script: str,
) -> tuple[Card, tuple[Node, ...], Scope]:
    notes, front = Notes(text.origin), text.front
    scope = Scope(results, uses, script, notes, _RESOLVERS)
    for name in uses.keys() & (results.records if results else ()):
        message = f'"{name}" names both a lesson in "uses" and a record of {script}'
        notes.add(text.lines["uses"], message, "rename one of them")

    def filled(key: str, value: str) -> str:
        line = text.lines.get(key, 1)
        with notes.at(line), suppress(NotRun):
            return scope.text(value, line).strip()
        return value

    title, summary = filled("title", front.title), filled("summary", front.summary)
    if not title:
        notes.add(text.lines.get("title", 1), "this title is empty once filled in", "add words")
    objectives = tuple(filled("objectives", objective) for objective in front.objectives)
    body = scope.fill(nodes)
    if scope.false_claims:
        _report_false_claims(scope.false_claims, body, notes)
    return make_card(title, summary, objectives, body), body, scope


def _report_false_claims(claims: list[Node], body: tuple[Node, ...], notes: Notes) -> None:
    quotes: dict[tuple[int, str], str] = {}
    words = ""
    for sentence in sentences(body):
        words = plain(sentence) or words  # a claim on its own is about the sentence before it
        for piece in sentence:
            if piece.kind == "claim":
                quotes[piece.line, piece.data["expression"]] = f"“{words[-_LONGEST_QUOTE:]}”\n"
    for claim in claims:
        expression = claim.data["expression"]
        notes.add(
            claim.line,
            f"this claim is false: {expression.removeprefix('assert').strip()}",
            "reword the sentence and its claim to fit the results, or mend the script",
            quotes.get((claim.line, expression), "") + claim.data["values"],
        )
