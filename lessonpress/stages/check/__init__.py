"""Check: what can be known only once every file of the site is."""

from collections.abc import Iterator

from lessonpress.cache.memo import Memo
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.lessons import Resolved
from lessonpress.model.outputs import SEALED, Output, Rendered
from lessonpress.model.problems import Problem, nearest
from lessonpress.model.references import link_key
from lessonpress.stages.check.pages import Scan, scan_page


def check(resolved: Resolved, rendered: Rendered, memo: Memo) -> list[Problem]:
    problems = list(_clashes(rendered.outputs, resolved))
    if rendered.problems:  # with pages missing, sound links would look broken
        return problems
    site = _Site({output.path: output for output in rendered.outputs if not output.product}, memo)
    return [*problems, *_lesson_links(resolved, site), *_template_links(resolved, site)]


class _Site:
    def __init__(self, files: dict[str, Output], memo: Memo) -> None:
        self.files, self.memo = files, memo

    def fault(self, path: str, anchor: str) -> tuple[str, str] | None:
        """Why this address leads nowhere, and a hint."""
        output = self.files.get(path) or self.files.get(
            f"{path.rstrip('/')}/index.html".lstrip("/")
        )
        if not output:
            known = (name.removesuffix("index.html") for name in self.files)
            hint = nearest(
                path, known, "a link starts from the lesson's file; /plans/ from the root"
            )
            return f'the site has no page or file "/{path}"', hint
        if anchor and output.path.endswith(".html"):
            ids = self.memo.call(scan_page, output, Scan).ids
            if anchor not in ids:
                return f'"/{path}" has no anchor "#{anchor}"', nearest(anchor, ids)
        return None


def _clashes(outputs: tuple[Output, ...], resolved: Resolved) -> Iterator[Problem]:
    seen: dict[tuple[str, str], Output] = {}
    for output in outputs:
        first = seen.setdefault((output.path.casefold(), output.product), output)
        reserved = output.path.startswith(SEALED)
        if reserved or (first is not output and first.blob.digest != output.blob.digest):
            message = f"two different files would be published at {output.path}"
            hint = "rename the lesson, figure, course or template that makes one of them"
            if reserved:
                message = f"{output.path} cannot be published: {SEALED} is kept for paid files"
                hint = "give its folder in templates/ another name"
            sources = (
                lesson.origin.path
                for lesson in resolved.lessons
                if output.path.casefold().startswith(f"{lesson.files.name}/".casefold())
            )
            yield Problem(next(sources, "content/site.yml"), 1, message, hint)


def _lesson_links(resolved: Resolved, site: _Site) -> Iterator[Problem]:
    for lesson in resolved.lessons:
        report = Diagnostics(lesson.origin)
        for mention in lesson.card.mentions:
            to = lesson.connections.links.get(link_key(mention))
            if to and to.unchecked and (fault := site.fault(to.path, to.anchor)):
                report.add(mention.line, *fault)
        yield from report.problems


def _template_links(resolved: Resolved, site: _Site) -> Iterator[Problem]:
    """Lessons share one template, and their own links are checked above: one stands for all."""
    lessons = [f"{lesson.files.name}/index.html" for lesson in resolved.lessons]
    reported = {
        to.path for lesson in resolved.lessons[:1] for to in lesson.connections.links.values()
    }
    pages = [
        site.files[path]
        for path in sorted(site.files.keys() - lessons[1:] - {"404.html"})
        if path.endswith(".html")
    ]
    scans = site.memo.map(scan_page, pages, Scan)
    for page, scan in zip(pages, scans, strict=True):
        for path, anchor in scan.links:
            # An anchor in a lesson may lie behind its wall.
            is_lesson = path.count("/") == 2 and path.endswith("/")
            fault = path not in reported and site.fault(path, "" if is_lesson else anchor)
            if fault:
                message = f"{fault[0]}, which {page.path} links to"
                yield Problem(
                    "content/site.yml", 1, message, f"look here and in templates/; {fault[1]}"
                )
