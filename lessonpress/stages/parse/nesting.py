"""Refuses a block inside one that cannot hold it."""

from collections.abc import Sequence

from lessonpress.blocks import BLOCKS
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Node, walk


def check_nesting(nodes: Sequence[Node], report: Diagnostics) -> None:
    for outer in walk(nodes):
        block = BLOCKS.get(outer.kind)
        if block.holds_paid if block else outer.kind != "footnote_text":
            continue
        name = outer.kind.removesuffix("_text")
        for inner in walk(outer.children):
            held = BLOCKS.get(inner.kind)
            repeats_term = block and block.repeats and held and held.defines_term
            if inner.kind == "pro":
                hint = f'put the whole {name} inside "::: pro"'
                report.add(inner.line, f"a paid section cannot start inside a {name}", hint)
            elif inner.kind == outer.kind or repeats_term:
                report.add(inner.line, f"a {inner.kind} cannot be inside a {name}", "move it out")
            elif block and block.defines_term and (held or inner.kind == "heading"):
                written = inner.text if inner.kind == "custom" else inner.kind
                hint = f"move it out: a {name} is also shown in other lessons"
                report.add(inner.line, f'a {name} holds text, not a "{written}"', hint)
