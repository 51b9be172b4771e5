"""Decides which pages the site has, and what each one is given."""

from collections import defaultdict
from collections.abc import Iterator

from lessonpress.formats.html.jobs import GlossaryJob, Job, LessonJob, PageJob
from lessonpress.model.downloads import offer
from lessonpress.model.lessons import Cut, Lesson, Sections
from lessonpress.model.site import Course, Listing, Site

# A longer course shows this many lessons around the current one, so pages stay a constant size.
_NEARBY = 25


def plan(cut: Cut, site: Site) -> Iterator[Job]:
    by_course: dict[str, list[tuple[Lesson, Sections]]] = defaultdict(list)
    listings: dict[str, Listing] = {}
    for lesson, sections in zip(cut.resolved.lessons, cut.sections, strict=True):
        by_course[lesson.files.course].append((lesson, sections))
        listings[lesson.files.name] = _listing(lesson, len(by_course[lesson.files.course]))
    courses = []
    for name, lessons in by_course.items():
        settings = cut.resolved.courses[name]
        entries = tuple(
            entry
            for _, entry in sorted(cut.resolved.glossaries[name].items())
            if cut.edition != "public" or entry.definition.audience != "instructor"
        )
        course = Course(name, settings.title, settings.description, len(lessons), bool(entries))
        listed = [listings[lesson.files.name] for lesson, _ in lessons]
        courses.append((course, listed))
        yield from _lessons(cut, site, course, lessons, listings)
        if entries:
            yield GlossaryJob(site, course, entries)
        outcomes = settings.outcomes if cut.edition == "instructor" else {}
        context = {"course": course, "lessons": listed, "outcomes": outcomes}
        yield PageJob(site, "course.html", f"{name}/index.html", context)
    for template, path in _site_pages(site).items():
        yield PageJob(site, template, path, {"courses": courses})


def _site_pages(site: Site) -> dict[str, str]:
    pages = {"home.html": "index.html", "404.html": "404.html"}
    pages |= {template: f"{path}index.html" for template, path in site.pages.items()}
    if site.settings.url and site.edition == "public":
        pages["sitemap.xml"] = "sitemap.xml"
    return pages


def _listing(lesson: Lesson, number: int) -> Listing:
    front, card = lesson.front, lesson.card
    pro = "all" if front.access == "pro" else "part" if "pro" in card.sections else ""
    return Listing(
        lesson.files.name,
        number,
        card.title,
        pro,
        card.summary,
        front.minutes,
        front.draft,
        front.outcomes,
    )


def _lessons(
    cut: Cut,
    site: Site,
    course: Course,
    lessons: list[tuple[Lesson, Sections]],
    listings: dict[str, Listing],
) -> Iterator[LessonJob]:
    listed = [listings[lesson.files.name] for lesson, _ in lessons]
    # Without summaries, so that a new summary renders two neighbours and not the whole course.
    brief = tuple(Listing(one.name, one.number, one.title, one.pro) for one in listed)
    for index, (lesson, sections) in enumerate(lessons):
        first = max(0, min(index - _NEARBY // 2, len(listed) - _NEARBY))
        yield LessonJob(
            site,
            course,
            listed[index],
            lesson.card.objectives,
            tuple(listings[name] for name in lesson.connections.prerequisites),
            listed[index - 1] if index else None,
            listed[index + 1] if index + 1 < len(listed) else None,
            brief[first : first + _NEARBY],
            sections,
            lesson.connections,
            offer(lesson, cut),
            lesson.origin,
        )
