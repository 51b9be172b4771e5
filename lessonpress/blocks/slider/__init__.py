"""`::: slider KEY by=COLUMN`: the body once for each recorded row, chosen with a slider."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from lessonpress.blocks.block import Block
from lessonpress.blocks.options import find_column, named_record, option, recorded_rows
from lessonpress.blocks.static import words, wrap
from lessonpress.cache.blobs import digest
from lessonpress.model import limits
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Node
from lessonpress.model.payloads import Payload
from lessonpress.model.problems import Mistake, listed
from lessonpress.syntax.expressions.formats import check_format, is_number, show
from lessonpress.syntax.expressions.indexing import Row
from lessonpress.syntax.scope import Scope
from lessonpress.theme.fragment import Fragment

_MOST_PRINTED = 12  # a static form shows this many states, or else only the one to start at


class Slider(Payload, frozen=True):
    label: str
    start: int


def _shape(node: Node, _: Diagnostics) -> Node:
    if not node.options.get("by"):
        raise Mistake("this slider has no column to slide along", "add one, as in by=depth")
    return node


def _resolve(node: Node, scope: Scope) -> Node:
    rows, by = recorded_rows(node, scope), option(node, scope, "by")
    if len(rows) > limits.SLIDER_STATES:
        message = f"this slider has {len(rows):,} rows, and the limit is {limits.SLIDER_STATES:,}"
        raise Mistake(message, "record fewer")
    spec = check_format(option(node, scope, "format"))
    stops = _stops([row[find_column(node, by, row)] for row in rows])
    labels = [_label(stop, spec, by) for stop in stops]
    start = _start(option(node, scope, "start"), labels, stops)
    states, before = [], len(scope.report.problems)
    for row, label in zip(rows, labels, strict=True):
        body = scope.having(row=Row(row)).fill(node.children)
        states.append(Node("state", node.line, label, body))
        if len(scope.report.problems) > before:
            start = 0
            break  # the other rows would only repeat it
    label = option(node, scope, "label") or by.replace("_", " ")
    return replace(node, children=tuple(states), payload=Slider(label, start))


def _render(node: Node, page: Fragment) -> str:
    name = page.id()
    states = [page.another(f"{name[3:]}-state").whole(state.children) for state in node.children]
    labels = [state.text for state in node.children]
    # Named by content, so that no cache can pair this page with another build's states.
    version = "" if page.product else "-" + digest(json.dumps([labels, states]).encode())[:8]
    folder = f"{page.path}{name.replace('lp', 'slider', 1)}{version}/"
    for index, html in enumerate(states):
        text = json.dumps(html, ensure_ascii=False)
        if page.product:
            page.publish(f"{folder}{index}.json", text.encode())
        else:  # as a script, which is all that a page opened from disk may load
            page.publish(f"{folder}{index}.js", f"document.currentScript.state = {text};".encode())
    return page.template(
        "blocks/slider.html",
        node=node,
        id=name,
        folder=folder,
        paid=bool(page.product),
        labels=labels,
        widest=max(labels, key=len),
        body=states[node.payload_as(Slider).start],
    )


def _static(node: Node) -> Iterator[Node]:
    slider, is_long = node.payload_as(Slider), len(node.children) > _MOST_PRINTED
    yield Node("source", payload=named_record(node))
    for index, state in enumerate(node.children):
        label = wrap("paragraph", wrap("strong", f"{slider.label}: {state.text}"))
        if index == slider.start:
            yield from (wrap("unsearched", label), *state.children)
        elif not is_long:
            yield wrap("unsearched", label, *state.children)
    if is_long:
        count = words("notebook_slider", count=len(node.children))
        yield wrap("unsearched", wrap("paragraph", wrap("em", count)))


def _stops(values: list[Any]) -> list[Any]:
    """A DataFrame keeps the depths 1, 2 and None as 1.0, 2.0 and NaN."""
    stops = [None if value != value else value for value in values]
    if None in stops and all(stop is None or (is_number(stop) and stop % 1 == 0) for stop in stops):
        return [stop and int(stop) for stop in stops]
    return stops


def _label(stop: Any, spec: str, by: str) -> str:
    # Unlike in a sentence, None has a meaning here: `max_depth=None`.
    return "None" if stop is None else show(stop, spec, f'the column "{by}"')


def _start(wanted: str, labels: list[str], stops: list[Any]) -> int:
    for spellings in (labels, [_label(stop, "", "") for stop in stops]):
        if wanted in spellings:
            return spellings.index(wanted)
    with suppress(ValueError):
        return stops.index(float(wanted))
    if wanted:
        raise Mistake(f'the slider has no row "{wanted}" to start at', f"it has {listed(labels)}")
    return 0


SLIDER = Block(
    "slider",
    _render,
    _static,
    "name",
    needs="the key of a recorded list",
    options=("by", "label", "format", "start"),
    shape=_shape,
    resolve=_resolve,
    made=named_record,
    assets=("slider.css", "slider.js"),
    anchored=True,
    repeats=True,
)
