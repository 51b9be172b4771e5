"""Which colour stands for which class or value, in the cards, the plot and the key alike."""

from lessonpress.blocks.tree.nodes import Branch, Tree
from lessonpress.runtime.figures.colours import SERIES
from lessonpress.runtime.portable.trees.schema import SHADES


class Palette:
    def __init__(self, tree: Tree) -> None:
        self.target = tree.model.target if tree.model else None
        nodes = tree.nodes.values()
        names = [*(tree.model.classes if tree.model else ())]
        names += [name for node in nodes for name in node.counts]
        self.has_counts = bool(names)
        if tree.root.value is None:
            names += [node.title for node in nodes if node.q is None]
        self.classes = {name: number for number, name in enumerate(dict.fromkeys(names))}
        values = [node.value for node in nodes if node.value is not None]
        self._low, self._high = min(values, default=0), max(values, default=0)

    def tone(self, mark: int) -> str:
        """The CSS class for a class's number or, in a regression, for a shade."""
        return f"tree-c{mark % len(SERIES) + 1}" if self.classes else f"tree-s{mark}"

    def place(self, value: float) -> float:
        """From 0 for the tree's lowest prediction to 1 for its highest."""
        return (value - self._low) / (self._high - self._low or 1)

    def of(self, node: Branch) -> str:
        if self.classes:
            return self.tone(self.classes.get(node.predicts or node.title, 0))
        return self.tone(round(self.place(node.value or 0) * (SHADES - 1)))
