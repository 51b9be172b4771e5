"""From Markdown text to a checked tree."""

from collections.abc import Callable
from typing import Any

from markdown_it.token import Token

from lessonpress import limits
from lessonpress.document import Node, walk
from lessonpress.expressions.syntax import read_placeholder
from lessonpress.markup.dialect import block_tokens
from lessonpress.markup.placeholders import split
from lessonpress.notes import Notes
from lessonpress.parse.citations import place_citations
from lessonpress.parse.fences import check_merged
from lessonpress.parse.guards import (
    check_comments,
    check_lost_markers,
    check_nested_comments,
    check_nesting,
    check_private_lines,
    check_stray_settings,
)
from lessonpress.parse.lookalikes import check_lookalikes
from lessonpress.parse.tree import TreeBuilder
from lessonpress.problems import Failed

Tokeniser = Callable[[str, dict[str, Any]], list[Token]]


def parse_markdown(text: str, notes: Notes, tokenise: Tokeniser = block_tokens) -> tuple[Node, ...]:
    """Raises `Failed` only past a limit; every other problem goes to `notes`."""
    if text.count("\n") > limits.LESSON_LINES:
        message = f"this lesson has more than the limit of {limits.LESSON_LINES:,} lines"
        raise Failed(notes.origin.problem(1, message, "split it, or move data into its own file"))
    env: dict[str, Any] = {"notes": notes}
    tokens = tokenise(text, env)
    check_merged(text, tokens, notes)
    check_private_lines(text, tokens, notes)
    check_lookalikes(text, tokens, notes)
    check_stray_settings(text, tokens, notes)
    check_comments(text, tokens, notes)
    nodes = TreeBuilder(env).build(tokens)
    if ":::" in text:
        check_lost_markers(tokens, notes)
        check_nesting(nodes, notes)
    if "<!--" in text:
        check_nested_comments(nodes, notes)
    if "references" in env or "[^" in text:
        nodes = place_citations(nodes, notes)
    if "<<" in text:
        for node in walk(nodes):
            _check_placeholders(node, notes)
    return nodes


def check_text(text: str, line: int, notes: Notes) -> None:
    """Check the placeholders in text that is not Markdown."""
    for piece in split(text, line) if "<<" in text else ():
        _check_placeholders(piece, notes)


def _check_placeholders(node: Node, notes: Notes) -> None:
    if node.kind == "placeholder":
        with notes.at(node.line):
            read_placeholder(node.text)
    elif node.kind in ("link", "image"):
        check_text(node.data["href"], node.line, notes)
    elif "options" in node.data:
        for text in (node.text, *node.data["options"].values()):
            check_text(text, node.line, notes)
