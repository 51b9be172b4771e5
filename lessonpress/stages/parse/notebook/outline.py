"""Finds a notebook's title, and fits its headings to a lesson's outline."""

from collections.abc import Iterable

from msgspec.structs import force_setattr

from lessonpress.model.document import Node, plain, walk
from lessonpress.model.payloads import Heading


def take_title(nodes: tuple[Node, ...]) -> tuple[str, int, tuple[Node, ...]]:
    """The first heading is the title if it is a `#` that leads, or if all others lie under it."""
    headings = [node for node in walk(nodes) if node.kind == "heading"]
    at = next((n for n, node in enumerate(nodes) if headings and node is headings[0]), None)
    if at is None:
        return "", 0, nodes
    level, *others = (node.payload_as(Heading).level for node in headings)
    leads = not any(node.kind == "paragraph" and _has_words(node) for node in nodes[:at])
    is_over_all = all(other > level for other in others)
    if not ((leads or is_over_all) if level == 1 else (leads and is_over_all)):
        return "", 0, nodes
    # A logo or an anchor in the heading stays on the page.
    kept = tuple(n for n in headings[0].children if n.kind == "image" or _is_kept_tag(n))
    rest = nodes[at + 1 :]
    rest = rest[1:] if rest and rest[0].kind == "rule" else rest
    left = (Node("paragraph", headings[0].line, children=kept),) if kept else ()
    title = " ".join(_as_written(headings[0].children).split())
    return title, headings[0].line, (*nodes[:at], *left, *rest)


def _has_words(node: Node) -> bool:
    return any(
        child.kind not in ("link", "image", "raw") and plain([child]) for child in node.children
    )


def _is_kept_tag(node: Node) -> bool:
    return any(
        piece.kind == "tag" and piece.text in ("a", "img")
        for piece in walk([node])
        if node.kind == "raw"
    )


def _as_written(nodes: Iterable[Node]) -> str:
    """A title is text with placeholders."""
    words = []
    for node in nodes:
        if node.kind == "placeholder":
            words.append(f"<< {node.text} >>")
        elif node.kind in ("text", "code"):
            words.append(node.text.replace("<<", "\\<<"))
        elif node.kind == "unclosed":
            words.append("<<")
        elif node.kind not in ("image", "footnote"):
            words.append(_as_written(node.children))
    return "".join(words)


def relevel(nodes: Iterable[Node], is_paid: bool) -> None:
    """Make the outermost headings the lesson's parts, and leave no level out below them."""
    _relevel(nodes, is_paid, [])


def _relevel(nodes: Iterable[Node], is_paid: bool, above: list[int]) -> None:
    for node in nodes:
        if node.kind == "heading":
            heading = node.payload_as(Heading)
            written = heading.level
            above[:] = [*(level for level in above if level < written), written]
            level = min(len(above) + 1, 6)
            # The wall lists a paid section's parts, and only `##` promises that.
            level = written if is_paid and level == 2 else level
            force_setattr(node, "payload", Heading(level, heading.underlined))
        elif node.kind == "pro":
            _relevel(node.children, True, list(above))
