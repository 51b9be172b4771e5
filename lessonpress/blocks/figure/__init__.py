"""`::: figure NAME`: a figure from `save_fig`, with its caption."""

from msgspec import convert

from lessonpress.blocks.options import option
from lessonpress.model.document import Node, plain
from lessonpress.model.results import Figure
from lessonpress.syntax.scope import Scope
from lessonpress.theme.fragment import Fragment


def resolve(node: Node, scope: Scope) -> Node:
    name, figures = scope.text(node.text, node.line), scope.results.figures
    if name not in figures:
        raise scope.missing("figure", name, figures, "save_fig")
    return scope.filled(node, name=name, figure=figures[name], alt=option(node, scope, "alt"))


def render(node: Node, page: Fragment) -> str:
    figure, name = convert(node.data["figure"], Figure), node.data["name"]
    alt = node.data["alt"] or plain(node.children) or figure.description or name
    return page.template("blocks/figure.html", node=node, picture=page.figure(figure, name, alt))
