"""A project's own block: `templates/blocks/NAME.html` defines `::: NAME`. `Node.text` is NAME."""

import re
from html import escape, unescape

from markupsafe import Markup
from msgspec.structs import replace

from lessonpress.blocks.block import Block
from lessonpress.blocks.custom.options import Options
from lessonpress.blocks.options import option
from lessonpress.blocks.static import box, wrap
from lessonpress.model.document import Node
from lessonpress.model.problems import listed, nearest
from lessonpress.syntax.scope import Scope
from lessonpress.theme.fragment import Fragment

_TAG = r"<[^<>]*>"
_HIDE = 'to keep text from readers, use "::: answer", "::: pro" or "::: instructor"'


def _resolve(node: Node, scope: Scope) -> Node:
    options = {name: option(node, scope, name) for name in reversed(node.options) if name != "id"}
    return replace(scope.filled(node), options=options)


def _render(node: Node, page: Fragment) -> str:
    name, report = f"blocks/{node.text}.html", page.report
    asked: list[str] = []
    options = Options(node.options, report.origin.problem(node.line, "").place, asked)
    # Quotes are escaped too, so that a title can stand in an attribute.
    title = re.sub(rf"({_TAG})|[\"']", lambda m: m[1] or escape(m[0]), page.string(node.title))
    body = page.html(node.children)
    html = page.template(name, title=Markup(title), options=options, body=body)
    # Search and downloads carry all that the author wrote, so the page must show it all too.
    for part, written in (("title", title), ("body", body)):
        if not _shows(html, written):
            message = f"templates/{name} leaves out the {part} of this block"
            report.add(node.line, message, f"put {{{{ {part} }}}} in the template; {_HIDE}")
    for unused in sorted(node.options.keys() - asked):
        hint = f"it uses {listed(dict.fromkeys(asked)) or 'none'}; put a title that has = in quotes"
        message = f'templates/{name} does not use the option "{unused}"'
        report.add(node.line, message, nearest(unused, asked, hint))
    return f'<div id="{node.anchor}">\n{html}\n</div>\n' if node.anchor else f"{html}\n"


def _shows(html: str, part: str) -> bool:
    """By its words, since a template may pass it through a filter such as `striptags`."""
    if part in html:
        return True
    text = _words(re.sub(_TAG, "", part))
    return (
        text <= _words(html) | _words(re.sub(_TAG, "", html))
        if text
        else _words(part) <= _words(html)
    )


def _words(html: str) -> set[str]:
    return set(re.findall(r"\w+", unescape(html).casefold()))


def _static(node: Node) -> list[Node]:
    label = re.sub(r"[-_]", " ", node.text[0].upper() + node.text[1:])
    facts = [wrap("em", wrap("unsearched", f"{k}: "), v) for k, v in node.options.items() if v]
    return [box(label, node.title, node.children, *facts)]


CUSTOM = Block(
    "custom", _render, _static, "title", any_option=True, resolve=_resolve, holds_paid=True
)
