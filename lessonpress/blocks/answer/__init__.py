"""`::: answer`: text that opens on request."""

from lessonpress.blocks.block import Block

ANSWER = Block(
    "answer",
    render=lambda node, page: page.template("blocks/answer.html", node=node),
    static=lambda node: node.children,
    hides_answer=True,
    holds_paid=True,
)
