"""A lesson's page, and its paid sections."""

from collections.abc import Iterable, Iterator
from typing import Any

from lessonpress.blocks.sections import paid_path
from lessonpress.cache.blobs import BlobStore
from lessonpress.formats.html.jobs import LessonJob
from lessonpress.formats.html.metadata import feedback_url, lesson_data
from lessonpress.formats.html.renderers import RENDERERS
from lessonpress.model.document import Node, plain, walk
from lessonpress.model.outputs import PRO, Output
from lessonpress.theme.fragment import Fragment
from lessonpress.theme.jinja import Templates


def render_lesson(job: LessonJob, blobs: BlobStore) -> list[Output]:
    templates = Templates(job.site, job.lesson.path, blobs)
    free = Fragment(RENDERERS, templates, job.connections, blobs)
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
        timetable=_timetable(nodes) if job.site.edition == "instructor" else [],
        feedback=feedback_url(templates),
        data=lesson_data(job, templates),
    )
    free.publish(f"{free.path}index.html", html.encode())
    for number, section in enumerate(job.sections.paid, 1):
        paid = free.another(f"paid-{number}", PRO)
        html = paid.whole(blobs.fetch(section, tuple[Node, ...]))
        paid.publish(paid_path(paid.path, number), html.encode())
    return free.outputs


def _parts(nodes: Iterable[Node], paid: bool = False) -> Iterator[dict[str, Any]]:
    for node in nodes:
        if node.kind in ("wall", "pro"):
            yield from _parts(node.children, paid=True)
        elif node.kind == "heading" and "number" in node.data:
            anchor, number = node.data["anchor"], node.data["number"]
            yield {"anchor": anchor, "number": number, "title": plain(node.children), "paid": paid}


def _timetable(nodes: Iterable[Node]) -> list[dict[str, Any]]:
    rows, start = [], 0
    # By anchor, because a slider holds its exercise once for each state.
    exercises = {node.data["anchor"]: node for node in walk(nodes) if node.kind == "exercise"}
    for anchor, node in exercises.items():
        if minutes := node.data["minutes"]:
            facts = {"title": plain(node.title), "number": node.data.get("number", "")}
            rows.append({**facts, "anchor": anchor, "start": start, "minutes": minutes})
            start += minutes
    return rows
