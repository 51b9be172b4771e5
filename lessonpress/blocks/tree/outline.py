"""A tree's static form: a nested list."""

from lessonpress.blocks.static import words, wrap
from lessonpress.blocks.tree.nodes import Path, Tree
from lessonpress.model.document import Node
from lessonpress.model.payloads import List

_MOST_NODES = 127
_MOST_LEVELS = 8  # deeper lists are unreadable, and some renderers give up on them


def outline(tree: Tree) -> Node:
    # The nodes come level by level; the first that does not fit marks the level to stop above.
    levels = min([_MOST_LEVELS, *map(len, list(tree.nodes)[_MOST_NODES:][:1])])

    def listed(*paths: Path) -> Node:
        return Node("list", children=tuple(map(item, paths)), payload=List(outline=True))

    def item(path: Path) -> Node:
        branch, title = tree.nodes[path], tree.nodes[path].title.strip()
        line: list[Node | str] = [wrap("em", words(f"tree_{path[-1]}")), " → "] if path else []
        line.append(title if branch.q is not None else wrap("strong", title))
        if branch.note not in (None, ""):
            line.append(f" · {branch.note}")
        is_cut = branch.q is not None and len(path) + 1 == levels
        if is_cut:
            line += [" · ", words("tree_leaves", count=tree.leaves[path])]
        return wrap(
            "item", wrap("paragraph", *line), listed(*(() if is_cut else tree.children(path)))
        )

    return listed(())
