"""The `:::` lines that open and close blocks. The tree builder pairs them."""

from markdown_it.rules_block import StateBlock


def marker_rule(state: StateBlock, line: int, _last: int, silent: bool) -> bool:
    start = state.bMarks[line] + state.tShift[line]
    if state.src[start : start + 1] not in ":\xa0" or state.is_code_block(line):
        return False
    text = state.src[start : state.eMarks[line]].strip()
    if not text.startswith(":::"):
        return False
    if not silent:
        token = state.push("marker", "", 0)
        token.content, token.map = text.lstrip(":").strip(), [line, line + 1]
        token.markup = text[: len(text) - len(text.lstrip(":"))]
        state.line = line + 1
    return True
