"""A lesson's notebook: whether there is one, who may have it, where it is, and its code cells."""

from typing import Literal
from urllib.parse import quote, unquote, urlsplit

from msgspec import Struct

from lessonpress.model.lessons import Cut, Lesson, Resolved
from lessonpress.model.outputs import PRO
from lessonpress.model.paths import NOTEBOOK


class Code(Struct, frozen=True):
    """One code cell of the download."""

    text: str
    numbers: tuple[int, ...]  # the script's cells in it; several when a statement spans them
    manner: Literal["open", "folded", "answer", "skipped"] = "open"
    may_fail: bool = False


class Offer(Struct, frozen=True, gc=False):
    path: str  # from the site's root
    product: str  # whose key holders may have it; empty if all may
    colab: str  # the address that opens it there, or nothing

    @property
    def paid(self) -> bool:
        return bool(self.product)


def offer(lesson: Lesson, cut: Cut) -> Offer | None:
    files = lesson.files
    if not has_download(lesson, cut.resolved):
        return None
    path, hosted = f"{files.name}/{files.slug}{NOTEBOOK}", cut.resolved.site.colab
    colab = _colab(hosted, path) if hosted and not is_paid(lesson) else ""
    return Offer(path, PRO if is_paid(lesson) and cut.edition == "public" else "", colab)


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
