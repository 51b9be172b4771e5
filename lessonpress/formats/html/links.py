"""Links and images as HTML."""

from html import escape

from markdown_it.common.normalize_url import normalizeLink

from lessonpress.cache.blobs import digest
from lessonpress.model.document import Node, plain
from lessonpress.model.payloads import Attachment, Link, Tag
from lessonpress.model.references import (
    Destination,
    Mention,
    is_link,
    label,
    link_key,
    mentions_in,
)
from lessonpress.theme.fragment import Fragment, Renderer

# A link that did not resolve is reported already, and this page will not be published.
_NOWHERE = Destination("#", outside=True)


def _destination(mention: Mention, page: Fragment) -> Destination:
    return page.connections.links.get(link_key(mention), _NOWHERE)


def _attribute(name: str, destination: Destination, page: Fragment) -> str:
    if destination.file:
        path = page.publish(destination.path, destination.file)
        return str(page.attribute(name, path, destination.anchor))
    if destination.outside:
        return f'{name}="{escape(normalizeLink(destination.path))}"'
    return f'{name}="{escape(page.url(destination.path, destination.anchor))}"'


def _title(node: Node) -> str:
    title = node.payload_as(Link).title
    return title and f' title="{escape(title)}"'


def _link(node: Node, page: Fragment) -> str:
    destination = _destination(mentions_in(node, page.audience)[0], page)
    text = page.string(node.children) or escape(label(destination, page.say))
    return f"<a {_attribute('href', destination, page)}{_title(node)}>{text}</a>"


def _image(node: Node, page: Fragment) -> str:
    destination = _destination(mentions_in(node, page.audience)[0], page)
    return _img(node, _attribute("src", destination, page), _title(node), *destination.size)


def _attachment(node: Node, page: Fragment) -> str:
    image = node.payload_as(Attachment)
    name = f"{digest(image.content)[:12]}.{image.suffix}"
    path = page.publish(f"{page.path}files/{name}", image.content)
    return _img(node, page.attribute("src", path), "", *image.size)


def _img(node: Node, source: str, title: str, width: int, height: int) -> str:
    size = f' width="{width}" height="{height}" loading="lazy"' if width else ""
    return f'<img {source} alt="{escape(plain(node.children))}"{title}{size}>'


def _tag(node: Node, page: Fragment) -> str:
    mentions = iter(mentions_in(node, page.audience))
    tag, words = node.payload_as(Tag), [node.text]
    for name, text in tag.attributes.items():
        if is_link(node, name, text):
            words.append(_attribute(name, _destination(next(mentions), page), page))
        else:
            words.append(name if text is None else f'{name}="{escape(text)}"')
    return f"<{' '.join(words)}{' /' if tag.closed else ''}>"


LINKS: dict[str, Renderer] = {
    "link": _link,
    "image": _image,
    "attachment": _attachment,
    "tag": _tag,
}
