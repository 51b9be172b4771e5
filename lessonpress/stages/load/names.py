"""How file names become lesson names, order and addresses."""

import re
import sys
import unicodedata
from collections.abc import Collection

from lessonpress.model.problems import Mistake, listed, nearest

_NUMBERED = re.compile(r"(\d+)(?:[-_\s]|\.(?!\d))+(.+)")
_SITE_FOLDERS = ("assets", "pro", "search")
# Hidden or empty, with a backslash (a slash to Windows and browsers), or one of the site's files.
_UNFIT = re.compile(r"^\.|^$|\\|^(index|404)\.html$|^(sitemap\.xml|robots\.txt)$")
# Windows keeps these names for devices, with any ending, and drops a name's last dot.
_UNFIT_ON_WINDOWS = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|\.$")


def is_free_address(course: str, slug: str) -> bool:
    """Whether `<course>/<slug>/` is a folder inside the site that nothing else needs."""
    course, slug = course.casefold(), slug.casefold()
    if sys.platform == "win32" and any(map(_UNFIT_ON_WINDOWS.search, (course, slug))):
        return False
    return not (course in _SITE_FOLDERS or _UNFIT.search(course) or _UNFIT.search(slug))


def url_name(name: str) -> str:
    # NFC, because macOS may hand back an accent as a separate character.
    return "-".join(unicodedata.normalize("NFC", name).split())


def split_number(stem: str) -> tuple[int | None, str]:
    """`02-entropy` gives `(2, "entropy")`."""
    match = _NUMBERED.fullmatch(stem)
    return (int(match[1]), url_name(match[2])) if match else (None, url_name(stem))


def lesson_name(name: str, course: str) -> str:
    """`<course>/<slug>` from any way in which an author names a lesson from within `course`."""
    folder, _, last = re.sub(r"\.(md|py|ipynb)$", "", name.strip("/ ")).rpartition("/")
    return f"{url_name(folder.rpartition('/')[2]) or course}/{split_number(last)[1]}"


def find_lesson(written: str, names: Collection[str]) -> str:
    """The lesson that a command line means, among those with a script."""
    wanted = lesson_name(written.replace("\\", "/"), "")
    found = [name for name in names if f"/{name}".endswith(f"/{wanted.lstrip('/')}")]
    if len(found) > 1:
        raise Mistake(f'several lessons are named "{written}"', f"say which: {listed(found)}")
    if not found:
        slugs = [*names, *(name.partition("/")[2] for name in names)]
        hint = nearest(wanted.lstrip("/"), slugs, f"there are: {listed(names) or 'none'}")
        raise Mistake(f'no lesson with a script is named "{written}"', hint)
    return found[0]
