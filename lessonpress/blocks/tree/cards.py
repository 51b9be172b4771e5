"""The diagram's markup: nested lists of cards, which a screen reader takes as an outline.

It is built as strings, since a template would take seconds over thousands of nodes.
"""

import re
from dataclasses import dataclass
from html import escape

from markupsafe import Markup
from msgspec import json

from lessonpress.blocks.tree.layout import Layout
from lessonpress.blocks.tree.nodes import Branch, Path, Tree
from lessonpress.blocks.tree.palette import Palette
from lessonpress.blocks.tree.steps import Say, Story
from lessonpress.syntax.numbers import DIGITS

_STRETCHED = 'preserveAspectRatio="none" aria-hidden="true"'
_CURVES = {"yes": "M100 0V2C100 52 0 12 0 70V100", "no": "M0 0V2C0 52 100 12 100 70V100"}
_THICKEST = 9


@dataclass
class Cards:
    tree: Tree
    layout: Layout
    story: Story
    palette: Palette
    say: Say
    trace: bool

    def html(self) -> Markup:
        self._answers = {answer: escape(self.say(f"tree_{answer}")) for answer in _CURVES}
        self._amount = _amounts(self.tree)
        self._parts: list[str] = []
        self._node((), shown=True)
        return Markup("".join(self._parts))

    def _node(self, path: Path, shown: bool) -> None:
        node, forks = self.tree.nodes[path], self.layout.forks_from
        children, folded = self.tree.children(path), path in self.layout.folded
        # A folded-away node appears at the same step as its visible ancestor.
        state, attributes = self.story.state(path) if shown else ("", "")
        classes = ["tree-node", *(f"tree-{answer}" for answer in path[-1:])]
        if children and shown and not folded and len(path) < len(forks):
            classes.append(f"tree-fork tree-from-{forks[len(path)]}")
        if folded:
            classes.append("tree-folded")
        if self.trace and node.test:
            attributes += f" data-test='{json.encode(node.test).decode()}'"
        self._parts.append(f'<li class="{" ".join(classes)}{state}"{attributes}>')
        if shown and 0 < len(path) <= len(forks):
            self._parts.append(self._curve(path))
        self._parts.append(self._card(path, node, folded))
        if children:
            self._parts.append("<ul>")
            for child in children:
                self._node(child, shown and not folded)
            self._parts.append("</ul>")
        self._parts.append("</li>")

    def _curve(self, path: Path) -> str:
        """An edge's thickness is its share of the rows, and its colour is their prediction."""
        node, total = self.tree.nodes[path], self.tree.root.n
        thickness = 1.5 + _THICKEST * node.n / total if total else 2
        tone = f" tree-tinted {self.palette.of(node)}" if node.predicts else ""
        return (
            f'<svg class="tree-edge{tone}" viewBox="0 0 100 100" {_STRETCHED}>'
            f'<path d="{_CURVES[path[-1]]}" stroke-width="{thickness:.1f}"/></svg>'
        )

    def _card(self, path: Path, node: Branch, folded: bool) -> str:
        kind = f"tree-leaf {self.palette.of(node)}" if node.q is None else "tree-question"
        parts = [f'<div class="tree-card {kind}">']
        if path:
            parts.append(f'<span class="tree-answer">{self._answers[path[-1]]}</span> ')
        parts.append(f"<b>{self._words(node.title)}</b>")
        if node.note not in (None, ""):
            parts.append(f" <small>{self._words(str(node.note))}</small>")
        parts.append(self._bar(node))
        if folded:
            words = escape(self.say("tree_leaves", count=f"{self.tree.leaves[path]:,}"))
            parts.append(f'<button type="button" aria-expanded="false">{words}</button>')
        return "".join(parts) + "</div>"

    def _words(self, text: str) -> str:
        return self._amount.sub(r'<span class="tree-amount">\g<0></span>', escape(text))

    def _bar(self, node: Branch) -> str:
        palette, total = self.palette, sum(node.counts.values())
        if total > 0:
            shares = [
                (palette.tone(palette.classes[name]), count / total)
                for name, count in node.counts.items()
                if count > 0
            ]
        elif node.value is not None:
            shares = [(palette.of(node), 0.04 + 0.96 * palette.place(node.value))]
        else:
            return ""
        left, pieces = 0.0, []
        for tone, share in shares:
            pieces.append(
                f'<path class="{tone}" d="M{left:.1f} 0h{share * 100:.1f}v1H{left:.1f}"/>'
            )
            left += share * 100
        return f'<svg class="tree-bar" viewBox="0 0 100 1" {_STRETCHED}>{"".join(pieces)}</svg>'


def _amounts(tree: Tree) -> re.Pattern[str]:
    """Finds a date, or a number with the nearest word of its unit, to keep on one line."""
    number, patterns = f"-?{DIGITS}", [r"\d{4}-\d\d-\d\d"]
    units = {feature.unit for feature in tree.model.features} if tree.model else set()
    if tree.model and tree.model.target:
        units.add(tree.model.target.unit)
    for unit in sorted(filter(None, units), reverse=True):
        before, _, after = escape(unit if "{}" in unit else f"{{}} {unit}").partition("{}")
        ends = re.findall(r"\S* ?$", before)[0], re.findall(r"^ ?\S*", after)[0]
        patterns.append(number.join(map(re.escape, ends)))
    return re.compile("|".join(patterns))
