"""`::: quiz`: a question with one answer, several, or a typed number.

Its children become one `question`, its `option`s and a `spoiler` that explains. An option is
a label, then any feedback in a `spoiler`.
"""

import math
import re
from collections.abc import Iterable

from msgspec.structs import replace

from lessonpress.blocks.block import Block
from lessonpress.blocks.options import LARGEST, number_option, recorded
from lessonpress.blocks.static import box, words, wrap
from lessonpress.cache.blobs import digest
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Node, plain, walk, walk_by_audience
from lessonpress.model.payloads import Link, Paragraph, Payload
from lessonpress.model.problems import Mistake
from lessonpress.syntax.expressions.formats import is_number, show
from lessonpress.syntax.markup.placeholders import PLACEHOLDER
from lessonpress.syntax.scope import Scope
from lessonpress.theme.fragment import Fragment

_NOISE = 1e-9
_CHECKBOX = re.compile(r"\[(\s?|[xX])\](?:\s+|$)")
_OPTIONS = 'list the options as "- [x] right" and "- [ ] wrong"'


class Quiz(Payload, frozen=True):
    key: str  # of readers' results: it survives new data, and a new place in the lesson
    answer: int | float | None = None  # for a typed answer, with the next two
    shown: str = ""
    tolerance: int | float = 0


class Option(Payload, frozen=True):
    right: bool


def _shape(node: Node, _: Diagnostics) -> Node:
    body, is_typed = node.children, "answer" in node.options
    lists = [i for i, n in enumerate(body) if n.kind == "list" and any(map(_checkbox, n.children))]
    if is_typed and lists:
        raise Mistake("a quiz takes options or a typed answer, not both", "remove one of them")
    if is_typed:
        rule = next((index for index, child in enumerate(body) if child.kind == "rule"), None)
        question, explanation = (
            (body[:1], body[1:]) if rule is None else (body[:rule], body[rule + 1 :])
        )
        options = []
    elif len(lists) != 1 or "tolerance" in node.options:
        raise Mistake('this quiz needs one list of options, or answer="…"', _OPTIONS)
    else:
        question, explanation = body[: lists[0]], body[lists[0] + 1 :]
        options = [_option(item) for item in body[lists[0]].children]
        if not _right(options):
            raise Mistake("this quiz has no right answer", "mark one with [x]")
        if len(options) < 2:
            raise Mistake("this quiz has only one option", _OPTIONS)
    if not question:
        raise Mistake("this quiz has no question", "write it first, before any options")
    labels = [option.children[0] for option in options]
    key = digest(" ".join(_as_written([*question, *labels]).split()).encode())[:10]
    children = (
        Node("question", node.line, children=question),
        *options,
        Node("spoiler", node.line, children=explanation),
    )
    return replace(node, children=children, payload=Quiz(key))


def _resolve(node: Node, scope: Scope) -> Node:
    if "answer" in node.options:
        return _resolve_typed(node, scope)
    node, seen = scope.filled(node), set[str]()
    for option in node.children[1:-1]:
        pieces = list(walk(option.children[:1]))
        links = (n.payload_as(Link).href for n in pieces if n.kind in ("link", "image"))
        label = " ".join([plain(pieces[:1]), *links])
        unfilled = any(piece.kind == "text" and not piece.text for piece in pieces)
        if label in seen and not unfilled:
            hint = "change one, or show more digits"
            scope.report.add(option.line, f'two options of this quiz both read "{label}"', hint)
        seen.add(label)
    return node


def _render(node: Node, page: Fragment) -> str:
    question, *options, explanation = node.children
    return page.template(
        "blocks/quiz.html",
        node=node,
        id=page.id(),
        question=question.children,
        options=options,
        several=_right(options) > 1,
        explanation=explanation.children,
    )


def _static(node: Node) -> list[Node]:
    question, *options, explanation = node.children
    several = [wrap("paragraph", words("quiz_several"))] if _right(options) > 1 else []
    choices = wrap("list", *(wrap("item", *option.children) for option in options))
    body = *question.children, *several, wrap("unsearched", choices), explanation
    return [box(words("quiz"), (), body)]


def _right(options: Iterable[Node]) -> int:
    return sum(option.payload_as(Option).right for option in options)


def _resolve_typed(node: Node, scope: Scope) -> Node:
    expression = node.options["answer"]
    if whole := PLACEHOLDER.fullmatch(expression):
        expression = whole[1].strip()
    answer = recorded(expression, node.line, scope)
    shown = show(answer, name=expression)
    if not is_number(answer):
        raise Mistake(f'the answer "{expression}" is not a number', "record the number itself")
    if isinstance(answer, int) and abs(answer) > LARGEST:
        raise Mistake(f'the answer "{expression}" is too large to check', "ask for a larger unit")
    tolerance = number_option(node, scope, "tolerance")
    if tolerance is None:
        if 0 < abs(answer) < _NOISE:
            message = f'the answer "{expression}" is {shown}, which may be zero with rounding noise'
            raise Mistake(message, "give a tolerance, such as tolerance=0.001")
        if math.isclose(answer, round(answer), rel_tol=1e-12):
            answer = type(answer)(round(answer))
        tolerance = 0 if answer == round(answer) else abs(answer) / 100
    # The fewest decimals that the quiz itself would accept, and one more to spare.
    for decimals in range(12):
        if abs(round(answer, decimals) - answer) <= tolerance / 10:
            shown = show(answer, f".{decimals}f")
            break
    return scope.filled(node, Quiz(node.payload_as(Quiz).key, answer, shown, tolerance))


def _checkbox(item: Node) -> re.Match[str] | None:
    first = item.children[0] if item.children else item
    start = first.children[0] if first.kind == "paragraph" and first.children else first
    return _CHECKBOX.match(start.text) if start.kind == "text" else None


def _option(item: Node) -> Node:
    tick = _checkbox(item)
    if not tick:
        raise Mistake(f"the option on line {item.line} has no [ ] or [x]", _OPTIONS)
    paragraph, *feedback = item.children
    start, *rest = paragraph.children
    after = start.text[tick.end() :]
    text = (replace(start, text=after), *rest) if after else tuple(rest)
    label = Node("paragraph", item.line, "", text, Paragraph(tight=True))
    feedback = [replace(n, payload=None) if n.kind == "paragraph" else n for n in feedback]
    hidden = [Node("spoiler", item.line, children=tuple(feedback))] if feedback else []
    return Node("option", item.line, "", (label, *hidden), Option(bool(tick[1].strip())))


def _as_written(nodes: list[Node]) -> str:
    """The key is published with the question, so a narrower audience's words stay out of it."""
    return "".join(node.text for node, audience in walk_by_audience(nodes) if audience == "free")


QUIZ = Block(
    "quiz",
    _render,
    _static,
    options=("answer", "tolerance"),
    shape=_shape,
    resolve=_resolve,
    assets=("quiz.css", "quiz-numbers.js", "quiz.js"),
)
