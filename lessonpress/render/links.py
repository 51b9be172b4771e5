"""Links and images as HTML."""

from collections.abc import Callable
from html import escape

from markdown_it.common.normalize_url import normalizeLink

from lessonpress.document import Node, plain
from lessonpress.render.fragment import Fragment, Renderer
from lessonpress.resolve.cards import LINK_ATTRIBUTES, Mention, mentions_in
from lessonpress.resolve.connections import link_key
from lessonpress.resolve.links import Destination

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
    return f' title="{escape(node.data["title"])}"' if node.data["title"] else ""


def label(destination: Destination, say: Callable[..., str]) -> str:
    """What a link with no text reads."""
    target = destination.target
    if not target:
        return destination.lesson or destination.path
    words = say(target.kind, number=target.number) if target.number else target.title
    if destination.lesson:
        return say("in_lesson", target=words, lesson=destination.lesson)
    return words


def _link(node: Node, page: Fragment) -> str:
    destination = _destination(mentions_in(node, page.audience)[0], page)
    text = page.string(node.children) or escape(label(destination, page.say))
    return f"<a {_attribute('href', destination, page)}{_title(node)}>{text}</a>"


def _image(node: Node, page: Fragment) -> str:
    destination = _destination(mentions_in(node, page.audience)[0], page)
    width, height = destination.size
    size = f' width="{width}" height="{height}" loading="lazy"' if width else ""
    source, alt = _attribute("src", destination, page), escape(plain(node.children))
    return f'<img {source} alt="{alt}"{_title(node)}{size}>'


def _tag(node: Node, page: Fragment) -> str:
    mentions = iter(mentions_in(node, page.audience))
    words = [node.text]
    for name, text in node.data["attributes"].items():
        if name in LINK_ATTRIBUTES and text:
            words.append(_attribute(name, _destination(next(mentions), page), page))
        else:
            words.append(name if text is None else f'{name}="{escape(text)}"')
    return f"<{' '.join(words)}{' /' if node.data['closed'] else ''}>"


LINKS: dict[str, Renderer] = {"link": _link, "image": _image, "tag": _tag}
