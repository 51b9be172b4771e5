"""Builds a lesson's tree from block tokens, pairing each `::: name` with its `:::`."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

from lessonpress.blocks.block import Block
from lessonpress.blocks.custom import CUSTOM
from lessonpress.model import limits
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Node
from lessonpress.model.payloads import Alignment, Fence, Heading, List, Paragraph, Payload
from lessonpress.stages.parse.arguments import read_arguments
from lessonpress.stages.parse.guards import opens_private
from lessonpress.stages.parse.own_blocks import unknown_block
from lessonpress.stages.parse.slips import check_html_is_closed, check_spaces
from lessonpress.syntax.markup.inlines import formula, inlines
from lessonpress.syntax.markup.placeholders import split
from lessonpress.syntax.markup.raw_html import raw_html
from lessonpress.syntax.markup.tex.macros import Macros

_KINDS = {
    "bullet_list_open": "list",
    "ordered_list_open": "list",
    "list_item_open": "item",
    "blockquote_open": "quote",
    "table_open": "pipe_table",
    "footnote_reference_open": "footnote_text",
}
_OWN_ANCHOR = re.compile(r"\s\{#([\w-]+)\}$")


class TreeBuilder:
    def __init__(self, env: dict[str, Any], blocks: Mapping[str, Block]) -> None:
        self.env, self._blocks = env, blocks
        self.report: Diagnostics = env["report"]
        self._opened: list[tuple[Token, int, list[Node]]] = []
        self._nodes: list[Node] = []
        self._outer_macros: list[Macros] = []

    def build(self, tokens: Sequence[Token]) -> tuple[Node, ...]:
        line = 1
        for token in tokens:
            line = token.map[0] + 1 if token.map else line
            if token.nesting == 1 or (token.type == "marker" and token.content):
                self._open(token, line)
            elif token.nesting == -1:
                self._close_unclosed_blocks()
                self._close()
            elif token.type == "marker":
                self._close_block(token, line)
            elif token.type == "inline":
                self._nodes += inlines(self._without_anchor(token.content), line, self.env)
            else:
                self._nodes.append(self._leaf(token, line))
        self._close_unclosed_blocks()
        return tuple(self._nodes)

    def _open(self, token: Token, line: int) -> None:
        self._opened.append((token, line, self._nodes))
        self._nodes = []
        if opens_private(token):
            self._outer_macros.append(dict(self.env.get("macros", {})))
        if len(self._opened) > limits.NESTING:
            raise self.report.too_deep(line)

    def _close(self, last_line: int = 0) -> None:
        children = tuple(self._nodes)
        token, line, self._nodes = self._opened.pop()
        if token.type != "marker":
            kind = _KINDS.get(token.type) or token.type.removesuffix("_open")
            names = {key: token.meta[key] for key in ("id", "label") if key in token.meta}
            self._nodes.append(Node(kind, line, "", children, _payload(kind, token), options=names))
            return
        made = children  # if the block is wrong, its children's own problems are still found
        with self.report.at(line):
            made = (self._block(token.content, line, last_line, children),)
        self._nodes += made
        if opens_private(token):
            # A macro would carry the section's words into the formulas after it.
            self.env["macros"] = self._outer_macros.pop()

    def _in_block(self) -> bool:
        return bool(self._opened) and self._opened[-1][0].type == "marker"

    def _close_block(self, closer: Token, line: int) -> None:
        if self._in_block():
            opener = self._opened[-1][0]
            if opens_private(opener) and len(closer.markup) < len(opener.markup):
                message = (
                    f'this would close "{opener.markup} {opener.content}", which has more colons'
                )
                hint = "restore the line that opens this block, or give both as many colons"
                self.report.add(line, message, hint)
            self._close(line)
        else:
            hint = "remove it, or indent it as far as the line that opens its block"
            self.report.add(line, 'this ":::" closes no block', hint)

    def _close_unclosed_blocks(self) -> None:
        while self._in_block():
            token, line, _ = self._opened[-1]
            hint = 'end it with a line of just ":::" (after an empty line, if HTML comes before it)'
            self.report.add(line, f'"::: {token.content.split()[0]}" is not closed', hint)
            self._close()

    def _block(self, opening: str, line: int, last_line: int, body: tuple[Node, ...]) -> Node:
        name = opening.split()[0]
        if not (block := self._blocks.get(name)):
            raise unknown_block(name, self._blocks)
        text, options = read_arguments(name, block, opening[len(name) :].strip())
        title: tuple[Node, ...] = ()
        if block.argument == "title":
            title = inlines(text, line, self.env) if text else ()
            text = name if block.kind == CUSTOM.kind else ""
        if block.hides_answer:
            body = (Node("spoiler", line, children=body, last_line=last_line),)
        node = Node(block.kind, line, text, body, None, title, options, last_line=last_line)
        return block.shape(node, self.report) if block.shape else node

    def _without_anchor(self, text: str) -> str:
        opener = self._opened[-1][0]
        if opener.type == "heading_open" and (match := _OWN_ANCHOR.search(text)):
            opener.meta["id"] = match[1]
            return text[: match.start()].rstrip()
        if "\xa0" in text and opener.type == "paragraph_open":
            check_spaces(text, self._opened[-1][1], self.report)
        return text

    def _leaf(self, token: Token, line: int) -> Node:
        match token.type:
            case "fence" | "code_block":
                return self._fence(token, line)
            case "html_block":
                check_html_is_closed(token.content, line, self.report)
                return raw_html(token.content, line)
            case "maths":
                return formula(token, line, self.env)
            case "definition":
                return Node("link_definition", line, token.meta["id"])
        return Node("rule", line)

    def _fence(self, token: Token, line: int) -> Node:
        assert token.map
        lines_inside = len(token.content.removesuffix("\n").split("\n")) if token.content else 0
        if token.type == "fence" and token.map[1] - token.map[0] - lines_inside < 2:
            self.report.add(line, "this code fence is not closed", f"end it with {token.markup}")
        starts_block = self._in_block() and not self._nodes
        is_indented = token.type == "code_block" and not (token.markup or token.meta.get("raw"))
        if is_indented and (starts_block or "<< assert" in token.content):
            message = "this is indented four spaces, so it would be shown as code, and not checked"
            self.report.add(line, message, "remove the indent; for code, use a ``` fence")
        words = unescapeAll(token.info).split()
        text = (Node("text", line, token.content),)
        children = split(token.content, line + 1) if "fill" in words else text
        language = words[0] if words and words[0] != "fill" else ""
        return Node("fence", line, "", children, Fence(language))


def _payload(kind: str, token: Token) -> Payload | None:
    match kind:
        case "paragraph" if token.hidden:
            return Paragraph(tight=True)
        case "heading":
            return Heading(int(token.tag[1]), underlined=token.markup == "-")
        case "list" if token.tag == "ol":
            return List(int(token.attrs.get("start", 1)))
        case "th" | "td" if "style" in token.attrs:
            return Alignment(str(token.attrs["style"]).removeprefix("text-align:"))
    return None
