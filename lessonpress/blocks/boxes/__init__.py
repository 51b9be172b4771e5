"""Examples, definitions and call-outs: a labelled box around its body."""

from lessonpress.model.document import Node
from lessonpress.theme.fragment import Fragment


def render(node: Node, page: Fragment) -> str:
    label = page.say(node.kind, number=node.data.get("number", "")).strip()
    return page.template("blocks/box.html", node=node, label=label)
