"""Lessons as they are once resolved, and once cut by audience."""

from msgspec import Struct

from lessonpress.cache.blobs import Blob
from lessonpress.model.document import Audience
from lessonpress.model.outputs import Edition
from lessonpress.model.problems import Origin, Problem
from lessonpress.model.references import Connections, Definition, Entry, Mention, Target
from lessonpress.model.results import Run, Script
from lessonpress.model.settings import CourseSettings, FrontMatter, SiteSettings
from lessonpress.model.sources import Source


class LessonFiles(Struct, frozen=True, gc=False):
    course: str
    slug: str
    source: Source
    script: Script | None

    @property
    def name(self) -> str:
        return f"{self.course}/{self.slug}"


class Card(Struct, frozen=True, gc=False, omit_defaults=True):
    """What other lessons, and the site, need to know about a lesson."""

    title: str
    summary: str
    objectives: tuple[str, ...]
    targets: dict[str, Target]
    short_anchors: dict[str, str] = {}  # "#loss" may mean "#figure-loss"
    mentions: tuple[Mention, ...] = ()
    definitions: tuple[Definition, ...] = ()
    sections: tuple[Audience, ...] = ()  # "pro" and "instructor", if it has any
    computed: tuple[str, ...] = ()  # its titles, summary and objectives that hold a value
    figures: tuple[tuple[str, int], ...] = ()  # the name and line of each that it shows


class Lesson(Struct, frozen=True, gc=False):
    files: LessonFiles
    origin: Origin
    front: FrontMatter
    lines: dict[str, int]  # of each key in the front matter
    card: Card
    body: Blob  # tuple[Node, ...], for every audience
    asked: Blob | None  # list[Asked]
    connections: Connections
    run: Run | None
    advice: tuple[Problem, ...]  # that was found as its values went in
    warnings: tuple[Problem, ...]  # its script's


class Resolved(Struct, frozen=True):
    site: SiteSettings
    courses: dict[str, CourseSettings]
    glossaries: dict[str, dict[str, Entry]]
    lessons: tuple[Lesson, ...]
    problems: tuple[Problem, ...]

    def warnings(self) -> list[Problem]:
        return [warning for lesson in self.lessons for warning in lesson.warnings]


class Sections(Struct, frozen=True, gc=False):
    free: Blob  # tuple[Node, ...]; in the instructor's edition and the preview, the whole lesson
    paid: tuple[Blob, ...] = ()  # one for each wall, in order


class DownloadCode(Struct, frozen=True, gc=False):
    """The part of a lesson's script that its readers may have, ready to run."""

    cells: Blob | None = None  # list[Code]
    makers: dict[str, int] = {}  # as in `Results`
    set_up: Blob | None = None  # the first cell's code, without its title
    versions: dict[str, str] = {}  # of the packages that made the page's numbers
    fetched: dict[str, Blob] = {}  # files to publish, by their path in the site


class Cut(Struct, frozen=True):
    """What every format is made from."""

    edition: Edition
    resolved: Resolved
    sections: tuple[Sections, ...]  # for each lesson
    code: dict[str, DownloadCode]  # by the lesson's name
