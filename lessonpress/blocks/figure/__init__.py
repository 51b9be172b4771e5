"""`::: figure NAME`: a figure from `save_fig`, with its caption."""

from lessonpress.blocks.block import Block
from lessonpress.blocks.options import option
from lessonpress.blocks.static import caption
from lessonpress.model.document import Node, plain
from lessonpress.model.payloads import Made, Payload
from lessonpress.model.results import Figure
from lessonpress.syntax.scope import Scope
from lessonpress.theme.fragment import Fragment


class ShownFigure(Payload, frozen=True):
    name: str
    figure: Figure
    alt: str


def _resolve(node: Node, scope: Scope) -> Node:
    name, figures = scope.text(node.text, node.line), scope.results.figures
    if name not in figures:
        raise scope.missing("figure", name, figures, "save_fig")
    alt = option(node, scope, "alt")
    node = scope.filled(node, ShownFigure(name, figures[name], alt))
    if not (alt or plain(node.children)):
        hint = 'give it a caption, or alt="what it shows"'
        scope.advise(node.line, "", "this figure has no description", hint)
    return node


def _render(node: Node, page: Fragment) -> str:
    shown = node.payload_as(ShownFigure)
    alt = shown.alt or plain(node.children) or shown.figure.description or shown.name
    picture = page.figure(shown.figure, shown.name, alt)
    return page.template("blocks/figure.html", node=node, picture=picture)


def _made(node: Node) -> Made:
    return Made("figure", node.payload_as(ShownFigure).name)


def _static(node: Node) -> list[Node]:
    return [Node("source", payload=_made(node)), *caption(node, node.payload_as(ShownFigure).alt)]


FIGURE = Block(
    "figure",
    _render,
    _static,
    "name",
    needs="the name given to save_fig",
    options=("alt",),
    resolve=_resolve,
    made=_made,
    numbered="by lesson",
    anchored=True,
)
