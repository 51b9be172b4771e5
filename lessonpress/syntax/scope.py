"""Fills a tree's placeholders from the names that a lesson can see."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from typing import Any

from msgspec.structs import replace

from lessonpress.model import limits
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Asked, Audience, Node, Purpose, inside
from lessonpress.model.paths import COMPUTE
from lessonpress.model.payloads import Link, Maths, Payload, Tag, Value
from lessonpress.model.problems import Mistake, Problem, listed, nearest
from lessonpress.model.results import Results
from lessonpress.syntax.expressions.evaluated import Evaluated
from lessonpress.syntax.expressions.evaluator import evaluate
from lessonpress.syntax.expressions.formats import is_number, show
from lessonpress.syntax.expressions.rounding import rounding_advice
from lessonpress.syntax.expressions.syntax import names_in, read_placeholder
from lessonpress.syntax.markup.mathml import typeset
from lessonpress.syntax.markup.placeholders import split
from lessonpress.syntax.numbers import NUMBER_TEXT

Resolver = Callable[[Node, "Scope"], Node]

# Escaping does not keep a value as text in these, and the link checker does not read them.
_CODE_ATTRIBUTE = re.compile(
    r"on\w+|style|srcdoc|srcset|(form)?action|\w+:href|data|ping|content|to|from|values"
)


class NotRun(Exception):
    """A script gave no results. That is reported already, so what needs them stays quiet."""


class Scope:
    def __init__(
        self,
        results: Results | None,
        uses: Mapping[str, Results | None],
        script: str,
        report: Diagnostics,
        resolvers: Mapping[str, Resolver],
    ) -> None:
        self.report, self.script = report, script
        self.audience: Audience = "free"  # of the text being filled
        self.in_spoiler = False
        self.is_repeated = False  # the text is filled once for each row of a slider
        self.evaluated: dict[int, Evaluated] = {}  # by the identity of each value and claim
        self.plain_texts: list[Node] = []  # titles and options that hold claims, as paragraphs
        self.advice: dict[tuple[int, str], Problem] = {}  # for `check`, by line and expression
        self.asked: dict[Asked, None] = {}
        self._results, self._resolvers = results, resolvers
        self._complete = results is not None and None not in uses.values()
        used = {name: _values(theirs) for name, theirs in uses.items() if theirs}
        self.values: Mapping[str, Any] = {**(_values(results) if results else {}), **used}

    @property
    def results(self) -> Results:
        if self._results is None:
            raise NotRun
        return self._results

    def having(self, **names: Any) -> Scope:
        self.report.weight += limits.STATE_BYTES
        inner = copy(self)
        inner.is_repeated = True
        inner.values = ChainMap(names, self.values)  # type: ignore[arg-type]
        return inner

    def value(self, expression: str, line: int, purpose: Purpose) -> Any:
        self.asked[line, expression, purpose] = None
        for name in names_in(expression):
            if name not in self.values:
                if not self._complete:
                    raise NotRun
                raise self.missing("value", name, self.values, "record")
        return evaluate(expression, self.values, purpose == "claim")

    def check_rounding(self, value: Any, spec: str, text: str, name: str, line: int) -> None:
        if isinstance(value, float) and (advice := rounding_advice(value, spec, text, name)):
            self.advise(line, name, *advice)

    def advise(self, line: int, about: str, message: str, hint: str) -> None:
        self.advice.setdefault((line, about), self.report.origin.problem(line, message, hint))

    def missing(self, what: str, name: str, known: Iterable[str], function: str) -> Mistake:
        if not self.script:
            otherwise = f"this lesson has no script; give it one of the same name in {COMPUTE}/"
        else:
            has = f"; it has {listed(known)}" if listed(known) else ""
            otherwise = f'call {function}("{name}", …) in {self.script}{has}'
        return Mistake(f'no {what} named "{name}"', nearest(name, known, otherwise))

    def text(self, text: str, line: int) -> str:
        """Text that is not Markdown, with its values in. Raises what a placeholder raises."""
        self.report.weigh(line, len(text))
        if "<<" not in text:
            return text
        pieces = tuple(map(self._fill, split(text, line)))
        if any(piece.kind == "claim" for piece in pieces):
            self.plain_texts.append(Node("paragraph", line, children=pieces))
        return "".join(piece.text for piece in pieces)

    def fill(self, nodes: Iterable[Node]) -> tuple[Node, ...]:
        """A node that cannot be filled is reported and left blank, so that the rest is checked."""
        filled = []
        for node in nodes:
            self.report.weigh(node.line, limits.PIECE_BYTES + len(node.text))
            try:
                filled.append(node if node.kind == "text" else self._fill(node))
            except NotRun:
                filled.append(Node("text", node.line))
            except Mistake as mistake:
                self.report.add(node.line, mistake.message, mistake.hint, mistake.detail)
                filled.append(Node("text", node.line))
        return tuple(filled)

    def filled(self, node: Node, payload: Payload | None = None) -> Node:
        """A node with its title and body filled, and with this payload if one is given."""
        inner, audience = self, inside(node, self.audience)
        if audience != self.audience or node.kind == "spoiler":
            inner = copy(self)
            inner.audience, inner.in_spoiler = audience, self.in_spoiler or node.kind == "spoiler"
        children, title = inner.fill(node.children), inner.fill(node.title)
        return replace(node, children=children, title=title, payload=payload or node.payload)

    def _fill(self, node: Node) -> Node:
        if resolver := self._resolvers.get(node.kind):
            return resolver(node, self)
        match node.kind:
            case "placeholder":
                return self._placeholder(node)
            case "unclosed":
                if node.text in self.values or node.text in ("assert", "plural", "len"):
                    hint = 'close it with ">>", or write \\<< for a literal <<'
                    raise Mistake(f'the placeholder "<< {node.text}" is not closed', hint)
                return Node("text", node.line, "<<")
            case "link" | "image":
                link = node.payload_as(Link)
                href, title = self.text(link.href, node.line), self.text(link.title, node.line)
                return self.filled(node, Link(href, title, link.label))
            case "tag":
                tag = node.payload_as(Tag)
                filled = {
                    name: text and self._attribute(name, text, node.line)
                    for name, text in tag.attributes.items()
                }
                return self.filled(node, Tag(filled, tag.closed))
            case "maths":
                pieces, maths = self.fill(node.children), node.payload_as(Maths)
                if pieces != node.children:  # a value's sign or size can call for brackets
                    maths = Maths(maths.display, typeset(pieces, maths.display))
                    node = replace(node, children=pieces, payload=maths)
                self.report.weigh(node.line, len(maths.mathml))
                return node
        return self.filled(node) if node.children or node.title else node

    def _attribute(self, name: str, text: str, line: int) -> str:
        if not _CODE_ATTRIBUTE.fullmatch(name):
            return self.text(text, line)
        pieces = [self._fill(piece) for piece in split(text, line)]
        if any(piece.kind == "value" and not NUMBER_TEXT.fullmatch(piece.text) for piece in pieces):
            message = f'a browser reads "{name}" as code or an address, so it takes only numbers'
            raise Mistake(message, "put text in a data- attribute, or an address in href")
        return "".join(piece.text for piece in pieces)

    def _placeholder(self, node: Node) -> Node:
        placeholder, line = read_placeholder(node.text), node.line
        expression, spec = placeholder.expression, placeholder.format
        value = self.value(expression, line, "claim" if placeholder.is_claim else "quote")
        payload = Value(node.text, self._place(expression), is_number(value))
        if placeholder.is_claim:
            node = Node("claim", line, "", (), payload)
        else:
            node = Node("value", line, show(value, spec, expression), (), payload)
            self.report.weigh(line, len(node.text))
        evaluated = self.evaluated[id(node)] = Evaluated(node, expression, spec, value, self.values)
        if payload.is_number:
            self.check_rounding(evaluated.unrounded(), spec, node.text, expression, line)
        return node

    def _place(self, expression: str) -> str:
        records = self._results.records if self._results else {}
        places = (records[name].place for name in names_in(expression) if name in records)
        return ", ".join(dict.fromkeys(places))


def _values(results: Results) -> dict[str, Any]:
    return {key: record.value for key, record in results.records.items()}
