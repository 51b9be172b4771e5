"""The site's pages."""

from lessonpress.cache.blobs import BlobStore
from lessonpress.cache.memo import Memo
from lessonpress.formats.html.jobs import GlossaryJob, Job, LessonJob
from lessonpress.formats.html.plan import plan
from lessonpress.model.lessons import Cut
from lessonpress.model.outputs import Rendered, combined
from lessonpress.model.problems import Failed
from lessonpress.model.site import Site
lazy from lessonpress.formats.html.lesson import render_lesson
lazy from lessonpress.formats.html.pages import render_glossary, render_page


def render(cut: Cut, site: Site, memo: Memo) -> Rendered:
    return combined(*memo.map(_page, plan(cut, site), Rendered))


def _page(job: Job, blobs: BlobStore) -> Rendered:
    try:
        match job:
            case LessonJob():
                outputs = render_lesson(job, blobs)
            case GlossaryJob():
                outputs = render_glossary(job, blobs)
            case _:
                outputs = render_page(job, blobs)
    except Failed as failed:
        return Rendered(problems=failed.problems)
    return Rendered(tuple(dict.fromkeys(outputs)))
