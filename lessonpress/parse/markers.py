"""The `:::` lines that open and close blocks. The tree builder pairs them."""

import re
from collections.abc import Collection

from markdown_it.rules_block import StateBlock

from lessonpress.blocks.kind import Block
from lessonpress.parse.placeholders import PLACEHOLDER
from lessonpress.problems import Mistake, listed, nearest

_QUOTES = {'"': '"', "'": "'", "“": "”"}
_QUOTED = r'"[^"]*"|“[^“”]*”|(?<==)\'[^\']*\''
_WORD = re.compile(rf"(?:{_QUOTED}|\S)+")
_OPTION = re.compile(r"([A-Za-z][\w-]*)=(.*)")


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
        state.line = line + 1
    return True


def read_arguments(name: str, block: Block, text: str) -> tuple[str, dict[str, str]]:
    """What follows a block's name: its argument, and its options and flags."""
    masked = PLACEHOLDER.sub(lambda match: "x" * len(match[0]), text)
    spans = [word.span() for word in _WORD.finditer(masked)]
    known = (*block.options, *block.flags, "id")
    options: dict[str, str] = {}
    # Options are read from the end, so that a title may hold `depth=3` before its last word.
    while spans:
        word = text[slice(*spans[-1])]
        option = _OPTION.fullmatch(word)
        if not option and (word not in block.flags or len(spans) == 1):
            break
        key, value = (option[1], _unquoted(option[2])) if option else (word, "")
        if block.argument == "title" and ("_" in key or len(key) == 1):
            break  # `max_depth=2` and `k=3` are words of the title: no option is spelt so
        if key not in known:
            raise _unknown_option(name, key, known)
        if key in options:
            raise Mistake(f'the option "{key}" is given twice', "keep one")
        if option and key in block.flags:
            raise Mistake(f'"{key}" takes no value', f"write just {key}")
        options[key] = value
        spans.pop()
    allowed = {"none": 0, "name": 1}.get(block.argument, len(spans))
    if len(spans) > allowed:
        extra = text[slice(*spans[allowed])]
        if extra.partition("=")[0] in known:
            raise Mistake(f'"{name}" cannot read {text!r}', 'write options as name="some value"')
        raise _unknown_option(name, extra, known)
    if block.needs and not spans:
        raise Mistake(f'"{name}" needs {block.needs}', f"write it after ::: {name}")
    return _unquoted(text[: spans[-1][1]]) if spans else "", options


def _unknown_option(name: str, word: str, known: Collection[str]) -> Mistake:
    hint = nearest(word, known, f"its options are {listed(known)}")
    return Mistake(f'"{name}" has no option "{word}"', hint)


def _unquoted(text: str) -> str:
    closer = _QUOTES.get(text[:1])
    inner = text[1:-1]
    if closer and len(text) > 1 and text[-1] == closer and closer not in PLACEHOLDER.sub("", inner):
        return inner
    return text
