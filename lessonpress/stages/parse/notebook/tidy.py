"""Fits a notebook's prose to a page that asks nothing of other sites and allows no inline style."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from msgspec.structs import replace

from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Node, plain, slugify
from lessonpress.model.payloads import Link, Paragraph, Tag
from lessonpress.model.problems import Mistake, nearest
from lessonpress.stages.parse.notebook import tags
from lessonpress.stages.parse.notebook.attachments import SUFFIXES, attachment
from lessonpress.syntax.cells.notebook import NotebookCell

REMOTE = re.compile(r"(https?:)?//", re.IGNORECASE)
BADGE = re.compile(r"badge|open-in-|shields\.io|colab_logo|launch-in", re.IGNORECASE)
INLINE_DATA = re.compile(r"data:(image/[\w+]+);base64,(.*)", re.DOTALL)
ADDRESS = re.compile(r"""(https?://(?:[^\s<>()"]|\([^\s<>()]*\))+(?<![.,;:!?']))""")
EMBEDS = ("iframe", "video", "audio", "source", "embed")


class Tidier:
    def __init__(self, cells: list[NotebookCell], title: str, report: Diagnostics) -> None:
        self.cells, self.title, self.report = cells, slugify(title), report

    def blocks(self, nodes: Iterable[Node], linked: bool = False) -> tuple[Node, ...]:
        """Tidy these siblings, closing any HTML that they leave open at the end of its cell."""
        tidied: list[Node] = []
        opened = tags.Opened()
        cell = 0
        for node in nodes:
            if cell != (cell := self._cell(node)):
                tidied += opened.close_all()
            tidied += self._node(node, opened, linked)
        return (*tidied, *opened.close_all())

    def _cell(self, node: Node) -> int:
        return self.report.origin.problem(node.line, "").cell

    def _node(self, node: Node, opened: tags.Opened, linked: bool) -> list[Node]:
        if node.kind == "raw" or (node.kind == "paragraph" and node.payload_as(Paragraph).tight):
            # These add no element of their own, so a tag opened in one may close in another.
            pieces: list[Node] = []
            for child in node.children:
                is_source = node.kind == "raw" and child.kind == "text"
                pieces += [child] if is_source else self._node(child, opened, linked)
            return [replace(node, children=tuple(pieces))]
        match node.kind:
            case "html":
                return opened.closing(node)
            case "tag":
                return self._tag(node, opened, linked or opened.holds("a"))
            case "image":
                return self._image(node, node.payload_as(Link).href, plain(node.children), linked)
            case "text" if "://" in node.text and not (linked or opened.holds("a")):
                return _with_links(node)
            case "link":
                return self._link(node)
        if not node.children:
            return [node]
        return [replace(node, children=self.blocks(node.children, linked))]

    def _link(self, node: Node) -> list[Node]:
        children = self.blocks(node.children, linked=True)
        if node.children and not children:
            return []  # it held only a badge
        if self._leads_nowhere(node.payload_as(Link).href) and children:
            return list(children)
        return [replace(node, children=children)]

    def _leads_nowhere(self, href: str) -> bool:
        """To the heading that became the title, or to a cell by Colab's name for it."""
        anchor = unquote(href[1:])
        return href[:1] == "#" and (anchor.startswith("scrollTo=") or slugify(anchor) == self.title)

    def _tag(self, node: Node, opened: tags.Opened, linked: bool) -> list[Node]:
        tag = node.payload_as(Tag)
        attributes = tag.attributes
        source = attributes.get("src") or ""
        if node.text == "img" and source:
            return self._image(node, source, attributes.get("alt") or "", linked)
        if node.text in EMBEDS and REMOTE.match(source):
            return _link_to(source, attributes.get("title") or "", node.line, linked)
        href = attributes.get("href") or ""
        if self._leads_nowhere(href) or tags.is_launcher(href):
            kept = {name: text for name, text in attributes.items() if name != "href"}
            node = replace(node, payload=Tag(kept, tag.closed))
        return opened.opening(node)

    def _image(self, node: Node, source: str, alt: str, linked: bool) -> list[Node]:
        if REMOTE.match(source):
            return [] if BADGE.search(source) else _link_to(source, alt, node.line, linked)
        inline = INLINE_DATA.match(source)
        if not inline and not source.startswith("attachment:"):
            return tags.Opened().opening(node) if node.kind == "tag" else [node]
        with self.report.at(node.line):
            kind, encoded = inline.groups() if inline else self._attached(source, node)
            words = node.children or (Node("text", node.line, alt),)
            width = node.payload_as(Tag).attributes.get("width") if node.kind == "tag" else ""
            return [attachment(kind, encoded, words, width or "", node.line)]
        return []

    def _attached(self, source: str, node: Node) -> tuple[str, str]:
        files = self.cells[self._cell(node) - 1].attachments or {}
        name = source.removeprefix("attachment:")
        for kind, encoded in (files.get(name) or files.get(unquote(name)) or {}).items():
            if kind in SUFFIXES:
                return kind, "".join(encoded)
        hint = nearest(name, files, "paste the image into this cell again")
        raise Mistake(f'this cell has no attached image "{name}"', hint)


def _with_links(text: Node) -> list[Node]:
    """Jupyter makes a link of a bare web address."""
    nodes = []
    for index, piece in enumerate(ADDRESS.split(text.text)):
        words = replace(text, text=piece)
        nodes.append(Node("link", text.line, "", (words,), Link(piece)) if index % 2 else words)
    return nodes


def _link_to(address: str, words: str, line: int, linked: bool) -> list[Node]:
    """Showing something from another site would tell that site who is reading."""
    name = re.sub(r"^(https?:)?//", "", address.partition("?")[0], flags=re.IGNORECASE)
    text = Node("text", line, words or name)
    return [text if linked else Node("link", line, children=(text,), payload=Link(address))]
