"""Footnotes and defined terms: a mark in the text, and the words at the fragment's end."""

from html import escape

from markupsafe import Markup

from lessonpress.model.document import Node
from lessonpress.model.outputs import PRO
from lessonpress.model.payloads import Payload
from lessonpress.model.references import Connections, Entry, entry_anchor, term_key
from lessonpress.theme.fragment import Fragment, Renderer


class _Note(Payload, frozen=True):
    mark: str
    id: str


def entry_html(entry: Entry, page: Fragment) -> Markup:
    """A definition's body on any page. Its own terms and footnotes stay in its lesson."""
    card = page.another(page.id("term"))
    card.connections = Connections(entry.links, {}, ())
    card.audience = entry.definition.audience
    card.renderers = {**page.renderers, "footnote": lambda _node, _page: ""}
    return card.html(entry.definition.body)


def _term(node: Node, page: Fragment) -> str:
    words = page.string(node.children)
    entry = page.connections.terms.get(term_key(node.text))
    if not entry:
        return words
    anchor = entry_anchor(entry)
    page.terms[anchor] = entry
    glossary = page.path.partition("/")[0] + "/glossary/"
    href = escape(page.url(glossary, "" if _is_locked(entry, page) else anchor))
    return f'<a class="term" href="{href}" data-card="{page.id("term-" + anchor)}">{words}</a>'


def _is_locked(entry: Entry, page: Fragment) -> bool:
    return page.edition == "public" and entry.definition.audience == "pro" and not page.product


def _footnote(node: Node, page: Fragment) -> str:
    # Only instructor sections have footnotes with no number.
    mark = node.number or f"*{list({**page.footnotes, node.text: node}).index(node.text) + 1}"
    name = page.id("note-" + mark.replace("*", "x"))
    first = node.text not in page.footnotes
    if first:
        html = page.html(node.children)
        page.footnotes[node.text] = Node("footnote", text=html, payload=_Note(mark, name))
    back = f' id="{name}-mark"' if first else ""
    label = escape(page.say("footnote", number=mark))
    return f'<sup class="note-mark"><a href="#{name}"{back} aria-label="{label}">{mark}</a></sup>'


def _citations(_: Node, page: Fragment) -> str:
    if not (page.footnotes or page.terms):
        return ""
    cards = []
    for anchor, entry in page.terms.items():
        card = {"id": page.id("term-" + anchor), "entry": entry, "anchor": anchor}
        if _is_locked(entry, page):
            # The free page gets a name to ask for, and nothing that the paid text says.
            sealed = page.another("", PRO)
            html = entry_html(entry, sealed)
            path = sealed.publish(f"{page.path}term-{anchor}.html", html.encode())
            cards.append({**card, "term": "", "html": "", "paid": path})
        else:
            html = entry_html(entry, page)
            cards.append({**card, "term": entry.definition.term, "html": html, "paid": ""})
    return page.template("blocks/citations.html", footnotes=page.footnotes.values(), cards=cards)


CITATIONS: dict[str, Renderer] = {"term": _term, "footnote": _footnote, "citations": _citations}
