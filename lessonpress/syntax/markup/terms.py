"""Recognises `[[term]]` and `[[term|shown words]]`."""

import re

from markdown_it.rules_inline import StateInline

# A term holds a letter and no comma or quote at its start, so `[[1, 2]]` stays a matrix.
_TERM = re.compile(r"\[\[(?=[^\]|]{0,200}?[^\W\d])(\w[^\[\]|]{0,200})(?:\|([^\[\]]{1,200}))?\]\]")


def term_rule(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "[":
        return False
    match = _TERM.match(state.src, state.pos, state.posMax)
    if not match or state.linkLevel or state.src.startswith("(", match.end()):
        return False
    if not silent:
        token = state.push("term", "", 0)
        token.info, token.content = " ".join(match[1].split()), match[2] or match[1]
    state.pos = match.end()
    return True
