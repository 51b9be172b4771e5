"""`::: pro` and `::: instructor` where an edition shows them, and the wall where it does not."""

from lessonpress.blocks.block import Block
from lessonpress.blocks.static import wrap
from lessonpress.model.document import Node, inside, plain
from lessonpress.model.payloads import Wall
from lessonpress.theme.fragment import Fragment


def paid_path(page: str, section: int) -> str:
    return f"{page}paid-{section}.html"


def _render(node: Node, page: Fragment) -> str:
    if page.edition == "public":
        raise AssertionError(f"a {node.kind} section reached the public edition uncut")
    outer, page.audience = page.audience, inside(node, page.audience)
    html = page.template("blocks/section.html", node=node)
    page.audience = outer
    return html


def render_wall(node: Node, page: Fragment) -> str:
    parts = [{**part.data, "title": plain(part.children)} for part in node.children]
    section = node.payload_as(Wall).section
    return page.template(
        "blocks/paid.html",
        paid_path=paid_path(page.path, section),
        section=section,
        anchor=node.anchor,
        parts=parts,
    )


def _static(node: Node) -> list[Node]:
    return [wrap("paragraph", *node.title), *node.children]


SECTIONS = (
    Block("pro", _render, _static, holds_paid=True),
    Block("instructor", _render, _static, "title", holds_paid=True),
)
