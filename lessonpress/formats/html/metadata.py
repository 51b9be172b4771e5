"""What a page tells other programs about itself: schema.org data and the feedback link."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote, urlencode

from lessonpress.formats.html.jobs import LessonJob
from lessonpress.model.site import Course, Listing
from lessonpress.theme.jinja import Templates


def lesson_data(job: LessonJob, templates: Templates) -> dict[str, Any]:
    lesson = job.lesson
    paid_part = {"@type": "WebPageElement", "isAccessibleForFree": False, "cssSelector": ".paid"}
    return _thing(
        templates,
        "LearningResource",
        lesson.path,
        name=lesson.title,
        description=lesson.summary,
        learningResourceType="lesson",
        position=lesson.number,
        teaches=list(job.objectives),
        timeRequired=lesson.minutes and f"PT{lesson.minutes}M",
        isPartOf={"@type": "Course", "name": job.course.title},
        isAccessibleForFree=not lesson.pro,
        hasPart=paid_part if lesson.pro else None,
    )


def course_data(course: Course, lessons: Sequence[Listing], templates: Templates) -> dict[str, Any]:
    return _thing(
        templates,
        "Course",
        course.path,
        name=course.title,
        description=course.description,
        provider={"@type": "Organization", "name": templates.site.settings.title},
        isAccessibleForFree=not any(lesson.pro for lesson in lessons),
        hasPart=[{"@type": "LearningResource", "name": lesson.title} for lesson in lessons],
    )


def _thing(templates: Templates, kind: str, path: str, **facts: Any) -> dict[str, Any]:
    settings = templates.site.settings
    facts |= {"inLanguage": settings.language, "url": settings.url and templates.address(path)}
    known = {key: value for key, value in facts.items() if value or value is False}
    return {"@context": "https://schema.org", "@type": kind, **known}


def feedback_url(templates: Templates) -> str:
    """`feedback_url` with this page's address: in place of `{url}`, or else as a query."""
    url, page = templates.site.settings.feedback_url, templates.address(templates.page)
    if not url:
        return ""
    if "{url}" in url:
        return templates.link(url.replace("{url}", quote(page, safe="")))
    base, mark, anchor = templates.link(url).partition("#")
    query = urlencode({"body": page}, quote_via=quote)
    return f"{base}{'&' if '?' in base else '?'}{query}{mark}{anchor}"
