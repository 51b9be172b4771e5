"""A project's own block: `templates/blocks/NAME.html` defines `::: NAME`.

`Node.text` is NAME. Once resolved, its first child holds its `href` and `src` options as a link and
an image, so that they are checked and published as any others are.
"""

import dataclasses
import re

from markupsafe import Markup, escape
from msgspec.structs import replace

from lessonpress.blocks.block import Block
from lessonpress.blocks.custom.audit import TAG, unused_options, unused_parts
from lessonpress.blocks.custom.options import Options
from lessonpress.blocks.options import option
from lessonpress.blocks.static import box, wrap
from lessonpress.model.document import Node
from lessonpress.model.payloads import Link
from lessonpress.model.problems import Failed
from lessonpress.syntax.scope import Scope
from lessonpress.theme.fragment import Fragment

ANSWER_LIKE = re.compile(r"(?<![^\W_])(answer|solution|spoiler)s?(?![^\W_])", re.IGNORECASE)
_GIVEN = (
    'it has title, body and options, which are text: options.size | default("1") | int, '
    'options["two-words"]; an include starts with "blocks/"'
)


def custom_block(name: str) -> Block:
    return dataclasses.replace(CUSTOM, hides_answer=bool(ANSWER_LIKE.search(name)))


def _resolve(node: Node, scope: Scope) -> Node:
    options = {name: option(node, scope, name) for name in node.options}
    links = []
    for name in ("href", "src"):
        if address := options.get(name):
            kind = "image" if name == "src" and "//" not in address else "link"
            links.append(replace(wrap(kind, address), line=node.line, payload=Link(address)))
    node = scope.filled(node)
    return replace(node, children=(wrap("paragraph", *links), *node.children), options=options)


def _render(node: Node, page: Fragment) -> str:
    name, asked = f"blocks/{node.text}.html", list[str]()
    options = Options(node.options, page.report.origin.problem(node.line, "").place, asked)
    # Quotes are escaped too, so that a title can stand in an attribute.
    title = re.sub(rf"({TAG})|[\"']", lambda m: m[1] or escape(m[0]), page.string(node.title))
    links, body = node.children[0], page.html(node.children[1:])
    try:
        html = str(page.template(name, title=Markup(title), options=options, body=body))
    except Failed as failed:
        raise Failed(*(replace(problem, hint=_GIVEN) for problem in failed.problems)) from None
    for fault, hint in (*unused_parts(html, title=title, body=body), *unused_options(node, asked)):
        page.report.add(node.line, f"templates/{name} {fault}", hint)
    for link in links.children:
        html = _with_address(html, link, page)
    if node.anchor and f' id="{node.anchor}"' not in html:
        html = f'<div id="{node.anchor}">\n{html}\n</div>'
    return f"{html}\n"


def _with_address(html: str, link: Node, page: Fragment) -> str:
    """A paid file has no address, and its attribute has another name."""
    to = re.search(r' (data-paid-)?(?:href|src)=("[^"]*")', page.string([link]))
    assert to
    written = rf"""(?<=\s)(href|src)=(["']){re.escape(escape(link.payload_as(Link).href))}\2"""
    if not re.search(written, html):  # its file is published, and a download shows it
        hint = 'print it as a whole attribute: href="{{ options.href }}", src="{{ options.src }}"'
        page.report.add(link.line, f"this block's template leaves out its {link.kind}", hint)
    return re.sub(written, lambda found: f"{to[1] or ''}{found[1]}={to[2]}", html)


def _static(node: Node) -> list[Node]:
    label = re.sub(r"[-_]", " ", node.text[0].upper() + node.text[1:])
    links = (wrap("paragraph", link) for link in node.children[0].children)
    return [box(label, node.title, (*node.children[1:], wrap("unsearched", *links)))]


CUSTOM = Block(
    "custom", _render, _static, "title", any_option=True, resolve=_resolve, holds_paid=True
)
