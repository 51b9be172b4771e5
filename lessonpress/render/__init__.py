"""Render: the cut lessons and the theme become the site's files."""

from collections.abc import Callable

from lessonpress.cache.blobs import Shelf
from lessonpress.cache.memo import Memo
from lessonpress.cut import Cut
from lessonpress.download.code import DownloadCode
from lessonpress.download.plan import downloads
from lessonpress.load.sources import Source
from lessonpress.outputs import Output, Rendered
from lessonpress.problems import Failed
from lessonpress.render.jobs import GlossaryJob, LessonJob, PageJob
from lessonpress.render.plan import page_path, plan
from lessonpress.render.theme import Assets, prepare_theme
from lessonpress.search import search_outputs
from lessonpress.site import Site
lazy from lessonpress.render.lesson import render_lesson
lazy from lessonpress.render.pages import render_glossary, render_page


def render(
    cut: Cut, code: DownloadCode, templates: tuple[Source, ...], selling: bool, memo: Memo
) -> Rendered:
    assets = memo.call(prepare_theme, templates, Assets)
    own_pages = tuple(map(page_path, assets.pages))
    site = Site(cut.resolved.site, cut.edition, selling, assets.theme, assets.version, own_pages)
    planned = plan(cut, site, assets.pages)
    parts = [
        assets.rendered,
        *memo.map(_lesson, planned.lessons, Rendered),
        *memo.map(_glossary, planned.glossaries, Rendered),
        *memo.map(_page, planned.pages, Rendered),
        Rendered(downloads(cut, code, site, memo), code.problems),
        Rendered(tuple(search_outputs(cut, selling, memo))),
    ]
    return Rendered(
        tuple(output for part in parts for output in part.outputs),
        tuple(problem for part in parts for problem in part.problems),
    )


def _lesson(job: LessonJob, shelf: Shelf) -> Rendered:
    return _attempt(render_lesson, job, shelf)


def _glossary(job: GlossaryJob, shelf: Shelf) -> Rendered:
    return _attempt(render_glossary, job, shelf)


def _page(job: PageJob, shelf: Shelf) -> Rendered:
    return _attempt(render_page, job, shelf)


def _attempt[J](step: Callable[[J, Shelf], list[Output]], job: J, shelf: Shelf) -> Rendered:
    try:
        return Rendered(tuple(dict.fromkeys(step(job, shelf))))
    except Failed as failed:
        return Rendered(problems=failed.problems)
