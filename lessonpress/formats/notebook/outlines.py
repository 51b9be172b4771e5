"""A decision tree as a nested list."""

from collections.abc import Callable, Iterator
from typing import Any

from lessonpress.blocks.tree.nodes import Path, Tree
from lessonpress.formats.notebook import escaping

_MOST_NODES = 127
_MOST_LEVELS = 8  # deeper lists are unreadable, and some renderers give up on them


def outline(root: dict[str, Any], words: Callable[..., str]) -> str:
    tree = Tree(root)
    # The nodes come level by level; the first that does not fit marks the level to stop above.
    levels = min([_MOST_LEVELS, *map(len, list(tree.nodes)[_MOST_NODES:][:1])])

    def lines(path: Path) -> Iterator[str]:
        branch, is_last = tree.nodes[path], len(path) + 1 == levels
        answer = f"*{words(f'tree_{path[-1]}')}* → " if path else ""
        title = escaping.text(branch.title).strip()
        if branch.q is None and title:
            title = f"**{title}**"
        notes = [escaping.text(str(branch.note))] if branch.note not in (None, "") else []
        if is_last and branch.q is not None:
            notes.append(words("tree_leaves", count=tree.leaves[path]))
        yield f"{'    ' * len(path)}- {escaping.line(' · '.join([answer + title, *notes]))}"
        for child in () if is_last else tree.children(path):
            yield from lines(child)

    return "\n".join(lines(()))
