"""`::: exercise TITLE`, and the instructor's timetable of those that give their minutes."""

from collections.abc import Iterable
from typing import Any

from lessonpress.blocks import boxes
from lessonpress.blocks.block import Block
from lessonpress.blocks.options import number_option
from lessonpress.blocks.static import box, words
from lessonpress.model.document import Node, plain, walk
from lessonpress.model.payloads import Payload
from lessonpress.syntax.scope import Scope


class Exercise(Payload, frozen=True):
    minutes: int


def _resolve(node: Node, scope: Scope) -> Node:
    return scope.filled(node, Exercise(int(number_option(node, scope, "minutes", whole=True) or 0)))


def _static(node: Node) -> list[Node]:
    minutes = node.payload_as(Exercise).minutes
    facts = [words("minutes", minutes=minutes)] if minutes else []
    label = words("exercise", number=node.number)
    return [box(label, node.title, node.children, *facts), Node("workspace")]


def timetable(nodes: Iterable[Node]) -> list[dict[str, Any]]:
    rows, start = [], 0
    # By anchor, because a slider holds its exercise once for each state.
    for node in {node.anchor: node for node in walk(nodes) if node.kind == "exercise"}.values():
        if minutes := node.payload_as(Exercise).minutes:
            facts = {"title": plain(node.title), "number": node.number, "anchor": node.anchor}
            rows.append({**facts, "start": start, "minutes": minutes})
            start += minutes
    return rows


EXERCISE = Block(
    "exercise",
    boxes.render,
    _static,
    "title",
    options=("minutes",),
    resolve=_resolve,
    numbered="by lesson",
    anchored=True,
    holds_paid=True,
)
