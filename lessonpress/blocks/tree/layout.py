"""Decides what starts folded, and how many levels stand side by side at each width.

A question's two answers either fork, side by side, or stack beneath it like an outline. The top
levels fork as far as there is room. These are estimates: the browser sizes the cards.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from lessonpress.blocks.tree.nodes import Branch, Path, Tree

# In rem, as in the stylesheet.
WIDTHS = (20, 24, 32, 40, 48)
LEAF = 6
QUESTION = 8
INDENT = 1.9
LETTER = 0.5

MOST_UNFOLDED_LEAVES = 12
MOST_UNFOLDED_DEPTH = 6
LEVELS_PER_FOLD = 3


@dataclass(frozen=True)
class Layout:
    folded: frozenset[Path]
    open_questions: list[Path]  # those whose answers show at first, level by level
    forks_from: list[int]  # for each level that can fork, the first of WIDTHS at which it does


def lay_out(tree: Tree, named: Sequence[Sequence[str]]) -> Layout:
    """`named` holds the paths in the author's steps, which no fold may hide."""
    folded = _folds(tree, [tuple(path) for path in named])
    shown: list[Path] = [()]
    for path in shown:
        shown += () if path in folded else tree.children(path)
    questions = [path for path in shown if tree.children(path) and path not in folded]
    opened = set(questions)

    def width(path: Path, forking: int) -> float:
        card = _least_width(tree.nodes[path])
        if path not in opened:
            return card
        below = [width(child, forking) for child in tree.children(path)]
        return sum(below) if len(path) < forking else max(card, INDENT + max(below))

    forks_from = []
    for levels in range(1, len(shown[-1]) + 1):
        needed = width((), levels)
        if needed > WIDTHS[-1]:
            break
        forks_from.append(next(index for index, room in enumerate(WIDTHS) if room >= needed))
    return Layout(folded, questions, forks_from)


def _least_width(node: Branch) -> float:
    """Wide enough for its longest word, and for its text to take about four lines."""
    letters = max([len(node.title) / 4, *map(len, node.title.split())])
    return max(LEAF if node.q is None else QUESTION, 1 + LETTER * min(letters, 24))


def _folds(tree: Tree, named: list[Path]) -> frozenset[Path]:
    if tree.leaves[()] <= MOST_UNFOLDED_LEAVES and tree.depth <= MOST_UNFOLDED_DEPTH:
        return frozenset()
    above_named = {path[:length] for path in named for length in range(len(path))}
    whole = [path[:-1] for path in named if path[-1:] == ("all",)]
    return frozenset(
        path
        for path, leaves in tree.leaves.items()
        if leaves > 1
        and path
        and len(path) % LEVELS_PER_FOLD == 0
        and path not in above_named
        and not any(path[: len(top)] == top for top in whole)
    )
