"""Recognises `[^name]`."""

import re

from markdown_it.rules_inline import StateInline

_MARK = re.compile(r"\[\^([^ \n\[\]]+)\]")


def footnote_rule(state: StateInline, silent: bool) -> bool:
    """In place of the plugin's rule, which reads to the paragraph's end from every `[^`."""
    match = state.src[state.pos] == "[" and _MARK.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        state.push("footnote", "", 0).content = match[1]
    state.pos = match.end()
    return True
