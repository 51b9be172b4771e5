"""Load: find a project's courses, lessons, scripts and templates, and read them."""

import os
import re
from pathlib import Path

from msgspec import Struct

from lessonpress import limits
from lessonpress.load.names import split_number, url_name
from lessonpress.load.sources import Source, is_litter, read_source
from lessonpress.problems import Failed, Problem, nearest
from lessonpress.results import Script

RESERVED_COURSES = ("assets", "pro", "search")  # folders that the site itself uses
_RECORDS = re.compile(rb"\b(record|record_tree|save_fig)\(\s*f?\\?[\"']")


class LessonFiles(Struct, frozen=True, gc=False):
    course: str
    slug: str
    source: Source
    script: Script | None

    @property
    def name(self) -> str:
        return f"{self.course}/{self.slug}"


class Project(Struct, frozen=True):
    root: Path
    site: Source
    courses: dict[str, Source]  # each course.yml, by the course's name
    lessons: tuple[LessonFiles, ...]  # in reading order
    templates: tuple[Source, ...]
    problems: tuple[Problem, ...]

    @property
    def scripts(self) -> list[Script]:
        return [lesson.script for lesson in self.lessons if lesson.script]


def load(root: Path) -> Project:
    finder = _Finder(root)
    site = finder.settings("content", "site")
    scripts = finder.scripts()
    courses: dict[str, Source] = {}
    lessons: list[LessonFiles] = []
    for folder in finder.folders("content"):
        if found := finder.lessons(folder, scripts):
            courses[found[0].course] = finder.settings(f"content/{folder}", "course")
            lessons += found
    finder.report_strays(scripts, lessons)
    templates = tuple(finder.read_all("templates"))
    return Project(root, site, courses, tuple(lessons), templates, tuple(finder.problems))


class _Finder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.problems: list[Problem] = []
        self._addresses: dict[str, str] = {}

    def settings(self, folder: str, stem: str) -> Source:
        path, other = f"{folder}/{stem}.yml", f"{folder}/{stem}.yaml"
        found = [name for name in (path, other) if (self.root / name).is_file()]
        if len(found) == 2:
            self._note(other, f"{path} is here too", "keep one of the two")
        if not found:
            self._note(path, "this file is missing", 'create it, with a line "title: …"')
        source = self._read(found[0], limits.SETTINGS_BYTES) if found else None
        return source or Source(path, b"title: Untitled")

    def folders(self, parent: str) -> list[str]:
        return [entry.name for entry in self._list(parent) if entry.is_dir()]

    def scripts(self) -> dict[str, list[str]]:
        """Every file that could be a lesson's script, by that lesson's name."""
        found: dict[str, list[str]] = {}
        for folder in self.folders("lessons_compute"):
            for _, slug, path in self._numbered(f"lessons_compute/{folder}", (".py", ".ipynb")):
                found.setdefault(f"{url_name(folder)}/{slug}".casefold(), []).append(path)
        return found

    def lessons(self, folder: str, scripts: dict[str, list[str]]) -> list[LessonFiles]:
        course, found = url_name(folder), []
        for _, slug, path in self._numbered(f"content/{folder}", (".md", ".ipynb")):
            name, is_notebook = f"{course}/{slug}", path.lower().endswith(".ipynb")
            # Folded, because names that differ in case are one folder on Windows and macOS.
            first = self._addresses.setdefault(name.casefold(), path)
            if first != path:
                self._note(path, f"{first} has the same address, {name}/", "rename one of them")
            elif course.casefold() in RESERVED_COURSES or not slug.strip("."):
                self._note(path, f"the site cannot use the address {name}/", "rename it")
            elif source := self._read(path, None if is_notebook else limits.LESSON_BYTES):
                own = Script(path, f"content/{folder}") if is_notebook else None
                script = self._script(own, scripts.get(name.casefold(), []))
                found.append(LessonFiles(course, slug, source, script))
        return found

    def report_strays(self, scripts: dict[str, list[str]], lessons: list[LessonFiles]) -> None:
        for number, _, path in self._numbered("content", (".md", ".ipynb")):
            if number is not None:
                self._note(path, "this lesson is in no course", "move it to content/<course>/")
        for name in scripts.keys() - self._addresses.keys():
            for path in scripts[name]:
                # A file with no number is a helper, and helpers may record too.
                numbered = split_number(Path(path).stem)[0] is not None
                if numbered and _RECORDS.search((self.root / path).read_bytes()):
                    hint = nearest(name, (lesson.name for lesson in lessons), "add the lesson")
                    self._note(path, f'this script records values, but "{name}" is no lesson', hint)

    def read_all(self, folder: str) -> list[Source]:
        found = []
        for entry in self._list(folder):
            path = f"{folder}/{entry.name}"
            if entry.is_dir(follow_symlinks=False):
                found += self.read_all(path)
            elif source := self._read(path):
                found.append(source)
        return found

    def _script(self, own: Script | None, paths: list[str]) -> Script | None:
        # `02-churn.py` beside `churn.py` is a script and its helper.
        paths = [p for p in paths if split_number(Path(p).stem)[0] is not None] or paths
        found = ([own] if own else []) + [Script(path) for path in paths]
        for extra in found[1:]:
            message = f"this lesson already has its code in {found[0].path}"
            self._note(extra.path, message, "keep one, or rename this file")
        return found[0] if found else None

    def _numbered(self, parent: str, kinds: tuple[str, ...]) -> list[tuple[int | None, str, str]]:
        """Number, slug and path of each file of these kinds; files with no number come last."""
        found = [
            (*split_number(entry.name.rpartition(".")[0]), f"{parent}/{entry.name}")
            for entry in self._list(parent)
            if entry.name.lower().endswith(kinds)
            and not entry.name.upper().startswith(("_", "README."))
        ]
        return sorted(found, key=lambda file: (file[0] is None, file[0], file[1]))

    def _list(self, folder: str) -> list[os.DirEntry[str]]:
        if not (self.root / folder).is_dir():
            return []
        entries = []
        for entry in sorted(os.scandir(self.root / folder), key=lambda entry: entry.name):
            if is_litter(entry.name):
                continue
            published = not folder.startswith("lessons_compute")
            if published and entry.is_symlink() and self.root not in Path(entry).resolve().parents:
                message = "this is a link to something outside the project"
                self._note(f"{folder}/{entry.name}", message, "copy it into the project")
            else:
                entries.append(entry)
        return entries

    def _read(self, path: str, limit: int | None = None) -> Source | None:
        try:
            return read_source(self.root, path, limit)
        except Failed as failed:
            self.problems += failed.problems
        except OSError as error:
            self._note(path, f"this file cannot be read: {error.strerror}", "")
        return None

    def _note(self, path: str, message: str, hint: str) -> None:
        self.problems.append(Problem(path, 1, message, hint))
