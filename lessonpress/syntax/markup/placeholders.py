"""Finds `<< placeholders >>`: one scanner for prose, maths, fences, links and options."""

import re

from markdown_it.rules_inline import StateInline

from lessonpress.model.document import Node

# A quoted string may hold `>>`. Another `<<` means that the first was never closed.
_INSIDE = r"""(?:"[^"\n]*"|'[^'\n]*'|(?!<<|>>)[^`]){1,5000}+"""
_OPERAND = r"""(?:[-\w.\[\]"']|\([^()<>`]{0,200}\)){1,200}+\)*+\s*+"""
_OPERATOR = r"(?:[-+*/%]{1,2}|[<>=!]=|<(?!<)|>(?!>)|(?:and|or|not|in)\b)\s*+"
# `<< assert a >> b >>` is read whole, to be refused, and not as a claim and then "b >>".
_OVERRUN = rf">>[=>]?\s*+{_OPERAND}(?:(?:{_OPERATOR}){{1,2}}{_OPERAND}){{0,50}}+(?=>>(?!>))"
PLACEHOLDER = re.compile(rf"<<(?!<)((?=\s*+assert\b){_INSIDE}{_OVERRUN}|{_INSIDE})>>")
_NAME = re.compile(r"<<\s*(\w*)")
# In `p<<< p >>` the first `<` is text, and in `\\<< k >>` the backslashes escape each other.
_OPENING = re.compile(r"(?<!\\)(?:\\\\)*+(\\<<|<<(?!<))")


def scan(text: str, start: int, end: int, line: int = 0) -> tuple[Node, int]:
    """The placeholder, or the unclosed `<<`, that starts here, and where it ends."""
    match = PLACEHOLDER.match(text, start, end)
    if match and match[1].strip():
        return Node("placeholder", line, match[1].replace("\n", " ").strip()), match.end()
    name = _NAME.match(text, start, end)
    return Node("unclosed", line, name[1] if name else ""), start + 2


def split(text: str, line: int) -> tuple[Node, ...]:
    """Text that is not Markdown, as text and placeholder nodes."""
    nodes, position = [], 0
    while opening := _OPENING.search(text, position):
        start = opening.start(1)
        nodes.append(Node("text", line, text[position:start]))
        line += text.count("\n", position, start)
        if opening[1] == "<<":
            node, position = scan(text, start, len(text), line)
        else:
            node, position = Node("text", line, "<<"), opening.end()
        nodes.append(node)
        line += text.count("\n", start, position)
    nodes.append(Node("text", line, text[position:]))
    return tuple(node for node in nodes if node.text or node.kind != "text")


def masked(text: str) -> str:
    """With each placeholder as a word of its length, which no quote or space in it can end."""
    return PLACEHOLDER.sub(lambda match: "x" * len(match[0]), text)


def placeholder_rule(state: StateInline, silent: bool) -> bool:
    if state.src.startswith("\\<<", state.pos, state.posMax):
        node, end = Node("text", text="<<"), state.pos + 3
    elif state.src.startswith("<<", state.pos, state.posMax) and not state.src.startswith(
        "<<<", state.pos
    ):
        node, end = scan(state.src, state.pos, state.posMax)
    else:
        return False
    if not silent:
        state.push(node.kind, "", 0).content = node.text
    state.pos = end
    return True
