"""All that each kind of page is made from. A page is rendered again only when its job changes."""

from typing import Any

from msgspec import Struct

from lessonpress.model.downloads import Offer
from lessonpress.model.lessons import Sections
from lessonpress.model.problems import Origin
from lessonpress.model.references import Connections, Entry
from lessonpress.model.site import Course, Listing, Site


class LessonJob(Struct, frozen=True, gc=False):
    site: Site
    course: Course
    lesson: Listing
    objectives: tuple[str, ...]
    prerequisites: tuple[Listing, ...]
    previous: Listing | None
    next: Listing | None
    nearby: tuple[Listing, ...]  # for the navigation
    sections: Sections
    connections: Connections
    download: Offer | None
    origin: Origin


class GlossaryJob(Struct, frozen=True):
    site: Site
    course: Course
    entries: tuple[Entry, ...]


class PageJob(Struct, frozen=True):
    """A page that is a template and nothing more."""

    site: Site
    template: str
    path: str  # of the file
    context: dict[str, Any]


Job = LessonJob | GlossaryJob | PageJob
