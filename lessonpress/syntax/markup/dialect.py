"""Our Markdown dialect, as markdown-it rules. All state is in `env`, which is new for each text."""

import re
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from lessonpress.model import limits
from lessonpress.syntax.markup.footnotes import footnote_rule
from lessonpress.syntax.markup.link_targets import link_targets_plugin
from lessonpress.syntax.markup.markers import marker_rule
from lessonpress.syntax.markup.maths import maths_plugin
from lessonpress.syntax.markup.placeholders import placeholder_rule
from lessonpress.syntax.markup.tables import table_rule
from lessonpress.syntax.markup.terms import term_rule

_MOST_TOKENS = limits.FILLED_BYTES // limits.PIECE_BYTES
_TRAILING = re.compile(r"(?<![ \t\xa0])[ \t]*+\xa0[ \t\xa0]*+$", re.MULTILINE)


@cache
def _parser() -> MarkdownIt:
    # markdown-it drops text past maxNesting in silence, so our own limit must come first.
    options = {"maxNesting": limits.NESTING + 5, "store_labels": True, "inline_definitions": True}
    md = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    md.use(footnote_plugin, inline=False, move_to_end=False)
    md.inline.ruler.at("footnote_ref", footnote_rule)
    md.use(maths_plugin).use(link_targets_plugin)
    md.inline.ruler.before("maths", "placeholder", placeholder_rule)
    md.inline.ruler.before("link", "term", term_rule)
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    md.block.ruler.at("table", table_rule, {"alt": ["paragraph", "reference"]})
    md.block.ruler.before("table", "marker", marker_rule, {"alt": interrupts})
    md.block.ruler.before("marker", "limit", _limit_rule)
    return md


def _limit_rule(state: StateBlock, line: int, _last: int, _silent: bool) -> bool:
    if len(state.tokens) > 2 * _MOST_TOKENS:  # a piece has a token at each end
        raise state.env["report"].too_large(line + 1)
    return False


class TooManyTokens(Exception):
    """One paragraph is past the limit for a whole lesson."""


class _PlacedState(StateInline):
    """markdown-it gives inline tokens no position; this notes where each one starts."""

    def push(self, ttype: str, tag: str, nesting: Any) -> Token:
        token = super().push(ttype, tag, nesting)
        token.meta["at"] = self.pos
        if len(self.tokens) > _MOST_TOKENS:
            raise TooManyTokens
        return token


def block_tokens(text: str, env: dict[str, Any]) -> list[Token]:
    if "\xa0" in text:
        # Unseen at a line's end, it would stop an empty line, a fence or a table from being one.
        text = _TRAILING.sub("", text)
    tokens: list[Token] = []
    _parser().block.parse(text.replace("\0", "\ufffd"), _parser(), env, tokens)
    return tokens


def inline_tokens(text: str, env: dict[str, Any]) -> list[Token]:
    inline = _parser().inline
    if not inline.terminator_re.search(text):
        return [Token("text", "", 0, content=text)]
    state = _PlacedState(text, _parser(), env, [])
    inline.tokenize(state)
    for rule in inline.ruler2.getRules(""):
        rule(state)
    return state.tokens
