"""`::: exercise TITLE`, and the `::: answer` that opens on request."""

from lessonpress.blocks import boxes
from lessonpress.blocks.options import number_option
from lessonpress.model.document import Node
from lessonpress.syntax.scope import Scope
from lessonpress.theme.fragment import Fragment

render = boxes.render


def resolve(node: Node, scope: Scope) -> Node:
    return scope.filled(node, minutes=number_option(node, scope, "minutes", whole=True))


def render_answer(node: Node, page: Fragment) -> str:
    return page.template("blocks/answer.html", node=node)
