"""The pages around the lessons: home, overviews, glossaries and a project's own."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from markupsafe import Markup

from lessonpress.blocks.sections import paid_path
from lessonpress.cache.blobs import BlobStore
from lessonpress.formats.html.citations import entry_html
from lessonpress.formats.html.jobs import GlossaryJob, PageJob
from lessonpress.formats.html.metadata import course_data
from lessonpress.formats.html.renderers import RENDERERS
from lessonpress.model.document import Node
from lessonpress.model.outputs import PRO, Output
from lessonpress.model.payloads import Wall
from lessonpress.model.references import Connections, Entry, entry_anchor
from lessonpress.model.site import relative_url
from lessonpress.theme.fragment import Fragment
from lessonpress.theme.jinja import Templates


def render_page(job: PageJob, blobs: BlobStore) -> list[Output]:
    templates = Templates(job.site, job.path[: job.path.rfind("/") + 1], blobs)
    context = dict(job.context)
    if job.template == "course.html":
        context["data"] = course_data(context["course"], context["lessons"], templates)
    previewing = job.site.edition == "preview"
    if job.path == "404.html" and (job.site.settings.url or previewing):
        # A host shows this page at any depth, where only a path from its root can work.
        root = "/" if previewing else urlsplit(templates.address("")).path
        templates.url = lambda path, anchor="": root + relative_url("", path, anchor)
    return [Output(job.path, blobs.put(templates.render(job.template, **context).encode()))]


def render_glossary(job: GlossaryJob, blobs: BlobStore) -> list[Output]:
    templates = Templates(job.site, f"{job.course.path}glossary/", blobs)
    page = Fragment(RENDERERS, templates, Connections({}, {}, ()), blobs)
    is_public = job.site.edition == "public"
    free = [e for e in job.entries if not is_public or e.definition.audience == "free"]
    paid = [e for e in job.entries if is_public and e.definition.audience == "pro"]
    body = _entries(free, page)
    if paid:
        sealed = page.another("paid-1", PRO)
        sealed.publish(paid_path(page.path, 1), _entries(paid, sealed).encode())
        body += page.html([Node("wall", payload=Wall(1))])
    html = templates.render("glossary.html", course=job.course, body=body)
    page.publish(f"{page.path}index.html", html.encode())
    return page.outputs


def _entries(entries: Iterable[Entry], page: Fragment) -> Markup:
    rows = [(entry, entry_anchor(entry), entry_html(entry, page)) for entry in entries]
    return page.template("blocks/entries.html", entries=rows)
