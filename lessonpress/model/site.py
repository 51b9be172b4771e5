"""The site as templates see it. All of it is public."""

from urllib.parse import quote

from msgspec import Struct

from lessonpress.cache.blobs import Blob
from lessonpress.model.outputs import Edition
from lessonpress.model.settings import SiteSettings


class Theme(Struct, frozen=True):
    templates: dict[str, str]  # the project's own
    words: dict[str, str]


class Site(Struct, frozen=True, gc=False):
    settings: SiteSettings
    edition: Edition
    selling: bool  # paid sections are published, sealed
    theme: Blob  # a `Theme`
    version: str  # changes with the CSS and JavaScript
    pages: dict[str, str]  # the project's own: "pages/plans.html" is published at "plans/"


class Listing(Struct, frozen=True, array_like=True, gc=False):
    """A lesson, as lists and links show it."""

    name: str
    number: int
    title: str
    pro: str  # "all", "part" or ""
    summary: str = ""
    minutes: int | None = None
    draft: bool = False
    outcomes: tuple[str, ...] = ()

    @property
    def path(self) -> str:
        return f"{self.name}/"


class Course(Struct, frozen=True, gc=False):
    name: str
    title: str
    description: str
    count: int
    has_glossary: bool

    @property
    def path(self) -> str:
        return f"{self.name}/"


def relative_url(page: str, path: str, anchor: str = "") -> str:
    """From the page in folder `page` to `path`. Both are from the site's root."""
    fragment = f"#{quote(anchor)}" if anchor else ""
    if path == page and anchor:
        return fragment
    up = ""
    while not path.startswith(page):
        page, up = page[: page.rfind("/", 0, -1) + 1], up + "../"
    # A page opened from disk has no server to add index.html.
    index = "index.html" if path.endswith("/") or not path else ""
    return up + quote(path[len(page) :]) + index + fragment
