"""Markdown's own elements as HTML."""

import re
from html import escape

from lessonpress.model.document import Node, plain
from lessonpress.model.payloads import Alignment, Fence, Heading, List, Maths, Paragraph, Value
from lessonpress.theme.fragment import Fragment, Renderer
from lessonpress.theme.highlighting import listing

_SILENT = ("claim", "comment")


def _wrapped(tag: str, after: str = "") -> Renderer:
    return lambda node, page: f"<{tag}>{page.string(node.children)}</{tag}>{after}"


def _text(node: Node, _: Fragment) -> str:
    return escape(node.text, quote=False)


def _value(node: Node, page: Fragment) -> str:
    if page.edition != "preview":
        return escape(node.text, quote=False)
    value = node.payload_as(Value)
    source = f'data-expression="{escape(value.expression)}" data-place="{escape(value.place)}"'
    return f'<span class="value" {source}>{escape(node.text)}</span>'


def _noting_values(render: Renderer) -> Renderer:
    """For code, maths and raw HTML, where a value can have no element of its own."""

    def noted(node: Node, page: Fragment) -> str:
        html = render(node, page)
        if page.edition == "preview" and any(piece.kind == "value" for piece in node.children):
            return re.sub(r"<[a-zA-Z][\w:-]*", r"\g<0> data-computed", html, count=1)
        return html

    return noted


def _paragraph(node: Node, page: Fragment) -> str:
    html = page.string(node.children).strip(" \n")
    return html if not html or node.payload_as(Paragraph).tight else f"<p>{html}</p>\n"


def _heading(node: Node, page: Fragment) -> str:
    # The lesson's title is the page's only h1.
    tag, anchor = f"h{max(node.payload_as(Heading).level, 2)}", node.anchor
    named = f' id="{escape(anchor)}"' if anchor else ""
    html = page.string(node.children)
    if node.number:
        label = escape(page.say("part", number=node.number))
        return (
            f'<{tag}{named} class="part"><span class="part-number">{label}</span> {html}</{tag}>\n'
        )
    return f"<{tag}{named}>{html}</{tag}>\n"


def _list(node: Node, page: Fragment) -> str:
    start = node.payload_as(List).start
    tag = "ul" if start is None else "ol"
    offset = "" if start in (None, 1) else f' start="{start}"'
    return f"<{tag}{offset}>\n{page.string(node.children)}</{tag}>\n"


def _fence(node: Node, _: Fragment) -> str:
    return listing("".join(piece.text for piece in node.children), node.payload_as(Fence).language)


def _maths(node: Node, _: Fragment) -> str:
    maths = node.payload_as(Maths)
    html = maths.mathml
    return f'<span class="formula" tabindex="0">{html}</span>' if maths.display else html


def _table(node: Node, page: Fragment) -> str:
    return f'<div class="scroll" tabindex="0"><table>\n{page.string(node.children)}</table></div>\n'


def _cell(node: Node, page: Fragment) -> str:
    align = f' class="{node.payload_as(Alignment).side}"' if node.payload else ""
    tag = node.kind if plain(node.children) else "td"  # an empty header labels nothing
    return f"<{tag}{align}>{page.string(node.children)}</{tag}>"


def _raw(node: Node, page: Fragment) -> str:
    def piece(child: Node) -> str:
        if child.kind in ("text", "html"):
            return child.text.replace("<<", "&lt;&lt;") if child.kind == "text" else child.text
        return escape(child.text) if child.kind == "value" else page.string([child])

    return "".join(map(piece, node.children))


PROSE: dict[str, Renderer] = {
    **{kind: lambda _node, _page: "" for kind in (*_SILENT, "unresolved")},
    **{tag: _wrapped(tag) for tag in ("em", "strong", "s")},
    **{tag: _wrapped(tag, "\n") for tag in ("thead", "tbody", "tr")},
    "text": _text,
    "spoiler": lambda node, page: page.string(node.children),  # its block's template folds it
    "value": _value,
    "code": lambda node, page: f"<code>{_text(node, page)}</code>",
    "break": lambda _node, _page: "<br>\n",
    "rule": lambda _node, _page: "<hr>\n",
    "item": _wrapped("li", "\n"),
    "quote": _wrapped("blockquote", "\n"),
    "paragraph": _paragraph,
    "heading": _heading,
    "list": _list,
    "fence": _noting_values(_fence),
    "maths": _noting_values(_maths),
    "pipe_table": _table,
    "th": _cell,
    "td": _cell,
    "raw": _noting_values(_raw),
}
