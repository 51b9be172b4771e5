"""The site's pages."""

from collections.abc import Callable

from lessonpress.cache.blobs import BlobStore
from lessonpress.cache.memo import Memo
from lessonpress.formats.html.jobs import GlossaryJob, LessonJob, PageJob
from lessonpress.formats.html.plan import plan
from lessonpress.model.lessons import Cut
from lessonpress.model.outputs import Output, Rendered, combined
from lessonpress.model.problems import Failed
from lessonpress.model.site import Site
lazy from lessonpress.formats.html.lesson import render_lesson
lazy from lessonpress.formats.html.pages import render_glossary, render_page


def render(cut: Cut, site: Site, memo: Memo) -> Rendered:
    planned = plan(cut, site)
    return combined(
        *memo.map(_lesson, planned.lessons, Rendered),
        *memo.map(_glossary, planned.glossaries, Rendered),
        *memo.map(_page, planned.pages, Rendered),
    )


def _lesson(job: LessonJob, blobs: BlobStore) -> Rendered:
    return _attempt(render_lesson, job, blobs)


def _glossary(job: GlossaryJob, blobs: BlobStore) -> Rendered:
    return _attempt(render_glossary, job, blobs)


def _page(job: PageJob, blobs: BlobStore) -> Rendered:
    return _attempt(render_page, job, blobs)


def _attempt[J](step: Callable[[J, BlobStore], list[Output]], job: J, blobs: BlobStore) -> Rendered:
    try:
        return Rendered(tuple(dict.fromkeys(step(job, blobs))))
    except Failed as failed:
        return Rendered(problems=failed.problems)
