"""Reads the ids and links out of a finished page."""

import posixpath
import re
from urllib.parse import unquote
lazy from html.parser import HTMLParser

from msgspec import Struct

from lessonpress.cache.blobs import BlobStore
from lessonpress.model.outputs import Output

# A large tree or table has 100,000 tags with no id or link, which the parser is slow to pass over.
_PLAIN_TAG = (
    r"(?i)</?(?:b|button|div|li|path|small|span|svg|td|tr|ul)"
    r"""(?: (?!id=|href=|src=)[\w-]+=(?:"[^"]*"|'[^']*'))*/?>"""
)


class Scan(Struct, frozen=True):
    ids: list[str]
    links: list[tuple[str, str]]  # the site path and anchor of each link within the site


def scan_page(output: Output, blobs: BlobStore) -> Scan:
    ids: list[str] = []
    links: dict[tuple[str, str], None] = {}

    class Scanner(HTMLParser):
        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            for name, value in attrs:
                if value and name == "id":
                    ids.append(value)
                elif value and name in ("href", "src") and not re.match(r"[^/#?]*:|\s*//", value):
                    links[_site_path(output.path, value)] = None

    html = re.sub(_PLAIN_TAG, "", blobs.get(output.blob).decode(errors="replace"))
    Scanner().feed(html.replace("<![", "<!"))  # a comment to browsers; this parser may raise on it
    return Scan(ids, list(links))


def _site_path(page: str, href: str) -> tuple[str, str]:
    address, _, anchor = href.strip().partition("#")
    address = unquote(address.partition("?")[0])
    path = posixpath.join("/", posixpath.dirname(page), address) if address else page
    return posixpath.normpath(path).lstrip("/").removesuffix("index.html"), unquote(anchor)
