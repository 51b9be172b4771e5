"""All that a notebook is made from."""

from msgspec import Struct

from lessonpress.model.lessons import DownloadCode, Sections
from lessonpress.model.references import Connections
from lessonpress.model.site import Site


class NotebookJob(Struct, frozen=True, gc=False):
    site: Site
    lesson: str
    title: str
    summary: str
    objectives: tuple[str, ...]
    sections: Sections
    connections: Connections
    code: DownloadCode
