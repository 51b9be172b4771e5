"""Checks that a project's template used all that the lesson gave it.

Search and downloads carry a block's title and body, so a template that hid them would leak them.
"""

import re
from collections.abc import Iterator, Sequence
from html import unescape

from lessonpress.model.document import Node
from lessonpress.model.problems import listed, nearest

TAG = r"<[^<>]*>"
_HIDE = 'to keep text from readers, use "::: answer", "::: pro" or "::: instructor"'


def unused_parts(html: str, **parts: str) -> Iterator[tuple[str, str]]:
    """By their words, since a template may pass them through a filter such as `striptags`."""
    html = re.sub(r"(?s)<!--.*?-->", "", html)
    for name, part in parts.items():
        if part not in html:
            wanted = _words(re.sub(TAG, "", part)) or _words(part)
            if wanted - _words(html) - _words(re.sub(TAG, "", html)):
                yield f"leaves out the {name} of this block", f"print {{{{ {name} }}}}; {_HIDE}"


def unused_options(node: Node, asked: Sequence[str]) -> Iterator[tuple[str, str]]:
    for name in sorted(node.options.keys() - asked - {"id"}):
        hint = f"it reads {listed(dict.fromkeys(asked)) or 'none'}; quote a title that has an ="
        yield f'does not use the option "{name}"', nearest(name, asked, hint)
    title = " ".join(piece.text for piece in node.title if piece.kind == "text")
    for name in sorted({*re.findall(r"([\w-]+) ?=", title)} & {*asked} - node.options.keys()):
        hint = 'write options last, as name="two words"; a name has two or more letters, and no _'
        yield f'has an option "{name}", but here that is a part of the title', hint


def _words(html: str) -> set[str]:
    return set(re.findall(r"\w+", unescape(html).casefold()))
