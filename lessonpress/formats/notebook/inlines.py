"""The words of a paragraph as Markdown: values, links, images, formulas and footnote marks."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby
from mimetypes import MimeTypes
from urllib.parse import quote

from markdown_it.common.normalize_url import normalizeLink

from lessonpress.cache.blobs import BlobStore
from lessonpress.formats.notebook import escaping
from lessonpress.formats.notebook.job import NotebookJob
from lessonpress.model.document import Audience, Node, plain
from lessonpress.model.payloads import Attachment, Maths, Tag, Words
from lessonpress.model.references import (
    Destination,
    Mention,
    entry_anchor,
    is_link,
    label,
    link_key,
    mentions_in,
    term_key,
)
from lessonpress.theme.jinja import Templates

_MARKS = {"em": "*", "strong": "**", "s": "~~"}
_WORTH_LINKING = 100_000  # bytes of an image that the site can serve
_MOST_CARRIED = 3_000_000  # bytes of one that it cannot
_TYPES = MimeTypes().types_map[True] | {".webp": "image/webp", ".avif": "image/avif"}


class Inlines:
    def __init__(self, job: NotebookJob, blobs: BlobStore) -> None:
        self._job, self._blobs = job, blobs
        self._templates = Templates(job.site, f"{job.lesson}/", blobs)
        self.say = self._templates.say
        self.audience: Audience = "free"
        self.footnotes: dict[str, tuple[Node, Audience]] = {}

    def words(self, key: str, **values: object) -> str:
        return escaping.text(self.say(key, **values))

    def address(self, path: str, anchor: str = "") -> str:
        """Nothing when the site has no `url`."""
        if not self._job.site.settings.url:
            return ""
        return self._templates.address(path) + (f"#{quote(anchor)}" if anchor else "")

    def __call__(self, nodes: Iterable[Node]) -> str:
        pieces: list[tuple[str, str]] = []
        # Joined first, since a value and its neighbour may together look like syntax.
        for is_text, run in groupby(
            self._spoken(nodes), lambda node: node.kind in ("text", "value")
        ):
            if is_text:
                pieces.append(("text", escaping.text("".join(node.text for node in run))))
            else:
                pieces += [(node.kind, self._one(node)) for node in run]
        markup = ""
        for index, (kind, piece) in enumerate(pieces, 1):
            if kind in _MARKS and piece:
                after = pieces[index] if index < len(pieces) else ("text", "")
                piece = _marked(
                    kind, piece, markup[-1:], after[1][:1] if after[0] == "text" else "*"
                )
            elif piece.startswith("[") and markup.endswith("!"):
                markup = markup[:-1] + "\\!"
            markup += piece
        return markup

    def _spoken(self, nodes: Iterable[Node]) -> Iterator[Node]:
        for node in nodes:
            if node.kind == "unsearched":
                yield from self._spoken(node.children)
            elif node.kind == "words":
                yield Node(
                    "text", text=self.say(node.text, **node.payload_as(Words).values).strip()
                )
            elif node.kind != "claim":
                yield node

    def _one(self, node: Node) -> str:
        match node.kind:
            case "code":
                fence, pad = escaping.ticks(node.text, 1), " " * ("`" in node.text)
                return f"{fence}{pad}{node.text}{pad}{fence}"
            case "break":
                return "<br>"
            case "maths":
                dollars = "$$" if node.payload_as(Maths).display else "$"
                source = escaping.tex(node.children)
                return source and f"{dollars}{source}{dollars}"
            case "link":
                to = self._destination(mentions_in(node, self.audience)[0])
                return link(
                    self(node.children) or escaping.text(label(to, self.say)), self._href(to)
                )
            case "image":
                to = self._destination(mentions_in(node, self.audience)[0])
                return _image(plain(node.children), self._source(to))
            case "attachment":
                image = node.payload_as(Attachment)
                return _image(plain(node.children), _data(image.media_type, image.content))
            case "term":
                return link(self(node.children), self._glossary(node.text))
            case "footnote":
                self.footnotes.setdefault(node.text, (node, self.audience))
                return f"<sup>{node.number}</sup>"
            case "raw":
                return "".join(map(self._html, node.children))
            case "em" | "strong" | "s" | "comment":
                return self(node.children)
        raise LookupError(f'there is no kind of node named "{node.kind}"')

    def _html(self, node: Node) -> str:
        match node.kind:
            case "tag":
                return self._tag(node)
            case "html":
                return node.text
            case "text":
                return _without_maths(node.text.replace("<<", "&lt;&lt;"))
            case "value":
                return _without_maths(escape(escaping.one_line(node.text)))
        return self([node])

    def _tag(self, node: Node) -> str:
        mentions, words = iter(mentions_in(node, self.audience)), [node.text]
        tag = node.payload_as(Tag)
        for name, value in tag.attributes.items():
            if is_link(node, name, value):
                to = self._destination(next(mentions))
                value = self._source(to) if node.text == "img" else self._href(to)
                if not value:
                    continue
            shown = escape(escaping.one_line(value or "")).replace("$", "&#36;")
            words.append(name if value is None else f'{name}="{shown}"')
        return f"<{' '.join(words)}{' /' if tag.closed else ''}>"

    def _destination(self, mention: Mention) -> Destination:
        # A link that did not resolve is reported already.
        return self._job.connections.links.get(link_key(mention), Destination(""))

    def _href(self, to: Destination) -> str:
        if to.outside:
            return normalizeLink(to.path)
        if to.file and self.audience != "free":  # a paid file has no address, but its page has
            return self.address(f"{self._job.lesson}/")
        return self.address(to.path, to.anchor)

    def _source(self, to: Destination) -> str:
        if not to.file:
            return self._href(to)
        data = self._blobs.get(to.file)
        served = self._href(to) if self.audience == "free" else ""
        if len(data) > (_WORTH_LINKING if served else _MOST_CARRIED):
            return served
        return _data(_TYPES.get("." + to.path.rpartition(".")[2].lower(), "image/png"), data)

    def _glossary(self, term: str) -> str:
        entry = self._job.connections.terms.get(term_key(term))
        anchor = entry_anchor(entry) if entry and entry.definition.audience == "free" else ""
        return self.address(f"{self._job.lesson.partition('/')[0]}/glossary/", anchor)


def link(markup: str, address: str) -> str:
    return f"[{markup}]({_target(address)})" if address else markup


def _image(alt: str, source: str) -> str:
    if not source:
        return escaping.text(alt)
    # Alt text is no place for the span that guards a price.
    words = re.sub(r"</?span[^>]*>", "", escaping.text(alt))
    return f"![{words}]({_target(source)})"


def _target(address: str) -> str:
    return re.sub(r"[()$|\s<>\\]", lambda found: quote(found[0]), address)


def _data(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def _without_maths(html: str) -> str:
    guarded = html.replace("$", "&#36;").replace("\\", "&#92;")
    return html if guarded == html else escaping.not_maths(guarded)


def _marked(kind: str, inner: str, before: str, after: str) -> str:
    """With stars where Markdown is sure to see them as emphasis, and with tags elsewhere."""
    opens = before.strip() in ("", "(", "“") and not inner[0].isspace()
    closes = after.strip() in ("", *".,:;!?)”") and not inner[-1].isspace()
    if opens and closes and not {inner[0], inner[-1]} & set("*~"):
        return f"{_MARKS[kind]}{inner}{_MARKS[kind]}"
    return f"<{kind}>{inner}</{kind}>"
