"""From Markdown text to a checked tree."""

from collections.abc import Callable, Sequence
from typing import Any

from markdown_it.token import Token

from lessonpress.blocks import BLOCKS, BUILT_IN
from lessonpress.blocks.custom import custom_block
from lessonpress.model import limits
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Node, walk
from lessonpress.model.payloads import Link
from lessonpress.model.problems import Failed
from lessonpress.stages.parse.citations import place_citations
from lessonpress.stages.parse.fences import check_merged
from lessonpress.stages.parse.guards import (
    check_comments,
    check_lost_markers,
    check_nested_comments,
    check_private_lines,
    check_stray_settings,
)
from lessonpress.stages.parse.lookalikes import check_lookalikes
from lessonpress.stages.parse.nesting import check_nesting
from lessonpress.stages.parse.tree import TreeBuilder
from lessonpress.syntax.expressions.syntax import read_placeholder
from lessonpress.syntax.markup.dialect import block_tokens
from lessonpress.syntax.markup.placeholders import split

Tokeniser = Callable[[str, dict[str, Any]], list[Token]]


def parse_markdown(
    text: str,
    report: Diagnostics,
    own_blocks: Sequence[str] = (),
    tokenise: Tokeniser = block_tokens,
) -> tuple[Node, ...]:
    """Raises `Failed` only past a limit; every other problem goes to `report`."""
    if text.count("\n") > limits.LESSON_LINES:
        message = f"this lesson has more than the limit of {limits.LESSON_LINES:,} lines"
        raise Failed(report.origin.problem(1, message, "split it, or move data into its own file"))
    env: dict[str, Any] = {"report": report}
    tokens = tokenise(text, env)
    blocks = BUILT_IN | {name: custom_block(name) for name in own_blocks}
    check_merged(text, tokens, report)
    check_private_lines(text, tokens, report)
    check_lookalikes(text, tokens, blocks, report)
    check_stray_settings(text, tokens, report)
    check_comments(text, tokens, report)
    nodes = TreeBuilder(env, blocks).build(tokens)
    if ":::" in text:
        check_lost_markers(tokens, blocks, report)
        check_nesting(nodes, report)
    if "<!--" in text:
        check_nested_comments(nodes, report)
    if "references" in env or "[^" in text:
        nodes = place_citations(nodes, report)
    if "<<" in text:
        for node in walk(nodes):
            _check_placeholders(node, report)
    return nodes


def check_text(text: str, line: int, report: Diagnostics) -> None:
    """Check the placeholders in text that is not Markdown."""
    for piece in split(text, line) if "<<" in text else ():
        _check_placeholders(piece, report)


def _check_placeholders(node: Node, report: Diagnostics) -> None:
    if node.kind == "placeholder":
        with report.at(node.line):
            read_placeholder(node.text)
    elif node.kind in ("link", "image"):
        check_text(node.payload_as(Link).href, node.line, report)
    elif node.kind in BLOCKS:
        for text in (node.text, *node.options.values()):
            check_text(text, node.line, report)
