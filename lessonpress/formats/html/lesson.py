"""A lesson's page, and its paid sections."""

from collections.abc import Iterable, Iterator
from typing import Any

from lessonpress.blocks.exercise import timetable
from lessonpress.blocks.sections import paid_path
from lessonpress.cache.blobs import BlobStore
from lessonpress.formats.html.jobs import LessonJob
from lessonpress.formats.html.metadata import feedback_url, lesson_data
from lessonpress.formats.html.renderers import RENDERERS
from lessonpress.model.document import Node, is_part, plain
from lessonpress.model.outputs import PRO, Output
from lessonpress.model.problems import Failed
from lessonpress.theme.fragment import Fragment
from lessonpress.theme.jinja import Templates


def render_lesson(job: LessonJob, blobs: BlobStore) -> list[Output]:
    templates = Templates(job.site, job.lesson.path, blobs)
    free = Fragment(RENDERERS, templates, job.connections, blobs)
    free.report.origin = job.origin
    nodes = blobs.fetch(job.sections.free, tuple[Node, ...])
    html = templates.render(
        "lesson.html",
        course=job.course,
        lesson=job.lesson,
        objectives=job.objectives,
        prerequisites=job.prerequisites,
        previous=job.previous,
        next=job.next,
        nearby=job.nearby,
        download=job.download,
        body=free.whole(nodes),
        parts=list(_parts(nodes)),
        timetable=timetable(nodes) if job.site.edition == "instructor" else [],
        feedback=feedback_url(templates),
        data=lesson_data(job, templates),
    )
    free.publish(f"{free.path}index.html", html.encode())
    for number, section in enumerate(job.sections.paid, 1):
        paid = free.another(f"paid-{number}", PRO)
        html = paid.whole(blobs.fetch(section, tuple[Node, ...]))
        paid.publish(paid_path(paid.path, number), html.encode())
    if free.report.problems:
        raise Failed(*free.report.problems)
    return free.outputs


def _parts(nodes: Iterable[Node], paid: bool = False) -> Iterator[dict[str, Any]]:
    for node in nodes:
        if node.kind in ("wall", "pro"):
            yield from _parts(node.children, paid=True)
        elif is_part(node):
            title = plain(node.children)
            yield {"anchor": node.anchor, "number": node.number, "title": title, "paid": paid}
