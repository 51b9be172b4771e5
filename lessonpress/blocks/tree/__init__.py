"""`::: tree KEY`: a decision tree that unfolds step by step, and can trace the reader's own row.

Resolve checks the tree (nodes) and the author's steps (steps). Render decides what folds and what
stands side by side (layout), then draws the cards (cards) and the scatter plot (scatter).
"""

from typing import Any

from msgspec.structs import replace

from lessonpress.blocks.block import Block
from lessonpress.blocks.options import named_record, option, recorded
from lessonpress.blocks.static import wrap
from lessonpress.blocks.tree import steps
from lessonpress.blocks.tree.cards import Cards
from lessonpress.blocks.tree.layout import lay_out
from lessonpress.blocks.tree.nodes import Tree, check_tree
from lessonpress.blocks.tree.outline import outline
from lessonpress.blocks.tree.palette import Palette
from lessonpress.blocks.tree.scatter import draw_scatter
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Node
from lessonpress.model.payloads import List, Payload
from lessonpress.model.problems import Mistake
from lessonpress.syntax.scope import Scope
from lessonpress.theme.fragment import Fragment


class ShownTree(Payload, frozen=True):
    tree: dict[str, Any]  # as it was recorded
    whole: bool
    start: int


def _shape(node: Node, report: Diagnostics) -> Node:
    node = replace(node, children=steps.read(node.children, report))
    if "whole" in node.options and node.children:
        raise Mistake('a tree that is shown "whole" has no steps', "remove the word, or the list")
    return node


def _resolve(node: Node, scope: Scope) -> Node:
    options = node.options
    value = recorded(node.text, node.line, scope)
    tree = check_tree(value, node.text)
    if "trace" in options and not (tree.model and tree.model.features):
        raise Mistake(
            f'"{node.text}" has no questions that a row can be traced through',
            'remove "trace", or use a whole tree from record_tree',
        )
    for step in node.children:
        with scope.report.at(step.line):
            steps.check(step, tree)
    # On a slider, the reader is comparing finished trees.
    whole = "whole" in options or (scope.is_repeated and not node.children)
    start = steps.read_start(option(node, scope, "start"), len(node.children))
    return scope.filled(node, ShownTree(value, whole, start))


def _render(node: Node, page: Fragment) -> str:
    shown = node.payload_as(ShownTree)
    tree, options = Tree(shown.tree), node.options
    layout = lay_out(tree, [path for step in node.children for path in steps.paths_of(step)])
    written = () if shown.whole else node.children or steps.write(tree, layout, page.say)
    story = steps.Story(tree, written, shown.start)
    palette = Palette(tree)
    plotted = tree.model and tree.model.scatter and "noplot" not in options
    return page.template(
        "blocks/tree.html",
        node=node,
        id=page.id(),
        tree=tree,
        layout=layout,
        story=story,
        palette=palette,
        cards=Cards(tree, layout, story, palette, page.say, "trace" in options).html(),
        scatter=draw_scatter(tree, story, palette) if plotted else None,
        trace="trace" in options,
    )


def _static(node: Node) -> list[Node]:
    items = tuple(wrap("item", *step.children) for step in node.children)
    return [
        Node("source", payload=named_record(node)),
        wrap("unsearched", outline(Tree(node.payload_as(ShownTree).tree))),
        Node("list", children=items, payload=List(start=1)),
    ]


TREE = Block(
    "tree",
    _render,
    _static,
    "name",
    needs="the key given to record_tree",
    options=("start",),
    flags=("trace", "whole", "noplot"),
    shape=_shape,
    resolve=_resolve,
    made=named_record,
    assets=(
        "tree-cards.css",
        "tree-edges.css",
        "tree-outline.css",
        "tree.css",
        "tree-trace.js",
        "tree.js",
    ),
    anchored=True,
)
