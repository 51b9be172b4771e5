"""Reads what follows a block's name on its opening line."""

import re
from collections.abc import Collection

from lessonpress.blocks.block import Block
from lessonpress.model.problems import Mistake, listed, nearest
from lessonpress.syntax.markup.placeholders import PLACEHOLDER, masked

_QUOTES = {'"': '"', "'": "'", "“": "”"}
_QUOTED = r'"[^"]*"|“[^“”]*”|(?<==)\'[^\']*\''
_WORD = re.compile(rf"(?:{_QUOTED}|\S)+")
_OPTION = re.compile(r"([A-Za-z][\w-]*)=(.*)")


def read_arguments(name: str, block: Block, text: str) -> tuple[str, dict[str, str]]:
    """What follows a block's name: its argument, and its options and flags."""
    spans = [word.span() for word in _WORD.finditer(masked(text))]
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
        if key not in known and not block.any_option:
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
    return _unquoted(text[: spans[-1][1]]) if spans else "", dict(reversed(options.items()))


def _unknown_option(name: str, word: str, known: Collection[str]) -> Mistake:
    hint = nearest(word, known, f"its options are {listed(known)}")
    return Mistake(f'"{name}" has no option "{word}"', hint)


def _unquoted(text: str) -> str:
    closer = _QUOTES.get(text[:1])
    inner = text[1:-1]
    if closer and len(text) > 1 and text[-1] == closer and closer not in PLACEHOLDER.sub("", inner):
        return inner
    return text
