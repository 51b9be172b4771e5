"""Whether a lesson has a notebook, who may have it, and where it is."""

from urllib.parse import quote, unquote, urlsplit

from msgspec import Struct

from lessonpress.cut import Cut
from lessonpress.resolve import Lesson, Resolved


class Offer(Struct, frozen=True, gc=False):
    path: str  # from the site's root
    paid: bool  # for key holders only
    colab: str  # the address that opens it there, or nothing


def offer(lesson: Lesson, cut: Cut) -> Offer | None:
    files = lesson.files
    if not has_download(lesson, cut.resolved):
        return None
    path, hosted = f"{files.name}/{files.slug}.ipynb", cut.resolved.site.colab
    colab = _colab(hosted, path) if hosted and not is_paid(lesson) else ""
    return Offer(path, is_paid(lesson) and cut.edition == "public", colab)


def has_download(lesson: Lesson, resolved: Resolved) -> bool:
    wanted = lesson.front.download
    if wanted is None:
        wanted = resolved.courses[lesson.files.course].download
    return wanted and not (lesson.run and not lesson.run.results)


def is_paid(lesson: Lesson) -> bool:
    return "pro" in lesson.card.sections


def _colab(hosted: str, path: str) -> str:
    """Colab opens a notebook from GitHub, and from no ordinary web address."""
    owner, repository, _, folder = unquote(urlsplit(hosted).path).strip("/").split("/", 3)
    place = quote(f"{owner}/{repository}/blob/{folder}/{path}")
    return f"https://colab.research.google.com/github/{place}"
