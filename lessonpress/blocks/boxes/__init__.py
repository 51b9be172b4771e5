"""Examples, definitions and call-outs: a labelled box around its body."""

from msgspec.structs import replace

from lessonpress.blocks.block import Block
from lessonpress.blocks.static import box, words, wrap
from lessonpress.model.document import Node
from lessonpress.theme.fragment import Fragment


def render(node: Node, page: Fragment) -> str:
    label = page.say(node.kind, number=node.number).strip()
    return page.template("blocks/box.html", node=node, label=label)


def _static(node: Node) -> list[Node]:
    return [box(words(node.kind, number=node.number), node.title, node.children)]


def _entry(node: Node) -> list[Node]:
    term = [wrap("unsearched", *node.title)]  # it is found as the entry's title
    return [replace(node, kind="entry", children=(box(words(node.kind), term, node.children),))]


EXAMPLE = Block(
    "example",
    render,
    _static,
    "title",
    assets=("boxes.css",),
    numbered="by part",
    anchored=True,
    holds_paid=True,
)
DEFINITION = Block(
    "definition", render, _entry, "title", needs="a term", anchored=True, defines_term=True
)
CALL_OUTS = [
    Block(kind, render, _static, "title", holds_paid=True)
    for kind in ("note", "tip", "warning", "mistake")
]
