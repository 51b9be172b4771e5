"""Every `::: block`. Each folder holds one block's code, template, words, CSS and JavaScript."""

from collections.abc import Iterable
from contextlib import suppress

from msgspec import msgpack
from msgspec.structs import replace

from lessonpress.blocks.answer import ANSWER
from lessonpress.blocks.boxes import CALL_OUTS, DEFINITION, EXAMPLE
from lessonpress.blocks.cell import CELL
from lessonpress.blocks.custom import CUSTOM
from lessonpress.blocks.exercise import EXERCISE
from lessonpress.blocks.figure import FIGURE
from lessonpress.blocks.quiz import QUIZ
from lessonpress.blocks.sections import SECTIONS
from lessonpress.blocks.slider import SLIDER
from lessonpress.blocks.table import TABLE
from lessonpress.blocks.tree import TREE
from lessonpress.model.document import Node
from lessonpress.model.payloads import Made
from lessonpress.syntax.scope import NotRun, Scope

# Their assets load in this order, and the first of two namesakes gets the short anchor.
_TABLE = (
    FIGURE,
    TABLE,
    EXAMPLE,
    EXERCISE,
    TREE,
    SLIDER,
    CELL,
    DEFINITION,
    *CALL_OUTS,
    QUIZ,
    ANSWER,
    *SECTIONS,
)

BUILT_IN = {block.kind: block for block in _TABLE}
BLOCKS = BUILT_IN | {CUSTOM.kind: CUSTOM}


def resolve_block(node: Node, scope: Scope) -> Node:
    block = BLOCKS[node.kind]
    with scope.report.at(node.line), suppress(NotRun):
        resolved = block.resolve(node, scope)
        scope.report.weigh(node.line, len(msgpack.encode((resolved.payload, resolved.options))))
        return resolved
    # Its anchor stays, so that links to it are not reported too.
    body = () if block.repeats else scope.fill(node.children)
    return replace(node, kind="unresolved", text=node.kind, children=body, title=())


def static_form(node: Node) -> Iterable[Node]:
    """A block as core nodes. Blocks inside it stay as they are, until a format reaches them."""
    if node.kind not in BLOCKS:
        raise LookupError(f'there is no kind of node named "{node.kind}"')
    return BLOCKS[node.kind].static(node)


def shown_result(node: Node) -> Made | None:
    block = BLOCKS.get(node.kind)
    return block.made(node) if block and block.made else None
