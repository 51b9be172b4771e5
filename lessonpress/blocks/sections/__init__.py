"""`::: pro` and `::: instructor` where an edition shows them, and the wall where it does not."""

from lessonpress.model.document import Node, inside, plain
from lessonpress.theme.fragment import Fragment


def paid_path(page: str, section: int) -> str:
    return f"{page}paid-{section}.html"


def render_marked(node: Node, page: Fragment) -> str:
    if page.edition == "public":
        raise AssertionError(f"a {node.kind} section reached the public edition uncut")
    outer, page.audience = page.audience, inside(node, page.audience)
    html = page.template("blocks/section.html", node=node)
    page.audience = outer
    return html


def render_wall(node: Node, page: Fragment) -> str:
    parts = [{**part.data, "title": plain(part.children)} for part in node.children]
    return page.template(
        "blocks/paid.html",
        paid_path=paid_path(page.path, node.data["section"]),
        section=node.data["section"],
        anchor=node.data["anchor"],
        parts=parts,
    )
