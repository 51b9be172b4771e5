"""Finds the blocks that a project defines, each with a file in `templates/blocks/`."""

import re
import unicodedata
from collections.abc import Collection

from lessonpress.blocks import BUILT_IN
from lessonpress.blocks.custom import ANSWER_LIKE
from lessonpress.model.problems import Mistake, Problem, listed, nearest
from lessonpress.theme.files import theme_files

_NAME = r"[^\W_][\w-]*"
_TEMPLATE = re.compile(rf"templates/blocks/({_NAME})\.html")


def find_own_blocks(paths: Collection[str]) -> tuple[list[str], list[Problem]]:
    """Their names. A file with the name of one of the theme's replaces that, and is no block."""
    found = (_TEMPLATE.fullmatch(unicodedata.normalize("NFC", path)) for path in paths)
    names = [file[1] for file in found if file]
    new = [name for name in names if not _is_the_themes(name)]
    hint = "give your block another name; to restyle this one, use CSS or copy blocks/box.html"
    problems = [
        Problem(f"templates/blocks/{name}.html", 1, f'"{name}" is a built-in block', hint)
        for name in new
        if name in BUILT_IN and not {"box", "section"} & {*names}  # either may include it
    ]
    return [name for name in new if name not in BUILT_IN], problems


def unknown_block(name: str, known: Collection[str]) -> Mistake:
    meant = "answer" if ANSWER_LIKE.search(name) else name.lower()
    hint = nearest(meant, known, f"the blocks are {listed(known, 30)}")
    own = f"to make your own, write templates/blocks/{name}.html"
    if _is_the_themes(name):
        own = f"a block of your own needs another name: {name}.html is a part of the theme"
    return Mistake(
        f'unknown block "{name}"', f"{hint} ({own})" if re.fullmatch(_NAME, name) else hint
    )


def _is_the_themes(name: str) -> bool:
    return f"blocks/{name}.html" in theme_files()
