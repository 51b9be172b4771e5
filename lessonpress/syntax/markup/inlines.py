"""Turns a run of inline Markdown into nodes that know their line."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from markdown_it.token import Token

from lessonpress.model import limits
from lessonpress.model.document import Node
from lessonpress.model.payloads import Link, Maths
from lessonpress.syntax.markup.dialect import TooManyTokens, inline_tokens
from lessonpress.syntax.markup.mathml import typeset, with_macros
from lessonpress.syntax.markup.placeholders import split
from lessonpress.syntax.markup.raw_html import raw_html

_TEXT = frozenset({"text", "text_special", "softbreak"})
_SCRIPT = re.compile(r"<(/?)(?:script|style)[\s>]", re.IGNORECASE)


def inlines(text: str, line: int, env: dict[str, Any]) -> tuple[Node, ...]:
    breaks = [at for at, char in enumerate(text) if char == "\n"] if "\n" in text else []
    try:
        tokens = inline_tokens(text, env)
    except TooManyTokens:
        raise env["report"].too_large(line) from None
    env["report"].weigh(line, len(tokens) * limits.PIECE_BYTES // 2)  # about two make a piece
    return _nodes(tokens, line, breaks, env)


def formula(token: Token, line: int, env: dict[str, Any]) -> Node:
    display = token.meta["display"]
    with env["report"].at(line):
        if pieces := with_macros(split(token.content, line), env.setdefault("macros", {})):
            return Node("maths", line, "", pieces, Maths(display, typeset(pieces, display)))
    return Node("text", line)


def _nodes(
    tokens: Sequence[Token], first: int, breaks: list[int], env: dict[str, Any]
) -> tuple[Node, ...]:
    opened: list[tuple[Token, int, list[Node]]] = []
    nodes: list[Node] = []
    line = first
    for token in tokens:
        if breaks and "at" in token.meta:
            line = first + bisect_left(breaks, token.meta["at"])
        if token.type in _TEXT:
            if token.type == "softbreak":
                nodes.append(Node("text", line, "\n"))
                line += 1
            elif token.content:
                nodes.append(Node("text", line, token.content))
        elif token.nesting == 1:
            opened.append((token, line, nodes))
            nodes = []
            if len(opened) > limits.NESTING:
                raise env["report"].too_deep(line)
        elif token.nesting == -1:
            opener, start, outer = opened.pop()
            is_link = opener.type == "link_open"
            link = _target(opener, "href") if is_link else None
            outer.append(Node("link" if is_link else opener.tag, start, "", _joined(nodes), link))
            nodes = outer
        else:
            nodes.append(_leaf(token, line, env))
            line += token.type == "hardbreak"
    return _joined(nodes)


def _leaf(token: Token, line: int, env: dict[str, Any]) -> Node:
    match token.type:
        case "code_inline":
            return Node("code", line, token.content)
        case "hardbreak":
            return Node("break", line)
        case "image":
            alt = _nodes(token.children or (), line, [], env)
            return Node("image", line, children=alt, payload=_target(token, "src"))
        case "html_inline":
            if script := _SCRIPT.match(token.content):
                env["in_script"] = not script[1]
            return raw_html(token.content, line)
        case "maths":
            return formula(token, line, env)
        case "term":
            return Node("term", line, token.info, inlines(token.content, line, env))
        case "placeholder" if env.get("in_script"):
            message = "a value cannot go inside <script> or <style>, where it would be code"
            env["report"].add(line, message, 'put it in an attribute, as data-n="<< n >>"')
    return Node(token.type, line, token.content)


def _target(token: Token, attribute: str) -> Link:
    href, title = token.attrs[attribute], token.attrs.get("title", "")
    return Link(str(href), str(title), token.meta.get("label", ""))


def _joined(nodes: list[Node]) -> tuple[Node, ...]:
    """Neighbouring text as one node."""
    joined: list[Node] = []
    run: list[Node] = []
    for node in (*nodes, None):
        if node and node.kind == "text":
            run.append(node)
            continue
        if run:
            text = "".join([piece.text for piece in run])
            joined.append(run[0] if len(run) == 1 else Node("text", run[0].line, text))
            run = []
        if node:
            joined.append(node)
    return tuple(joined)
