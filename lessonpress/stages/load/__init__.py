"""Load: find a project's courses, lessons, scripts and templates, and read them."""

import re
from pathlib import Path

from msgspec import Struct

from lessonpress.model import limits
from lessonpress.model.lessons import LessonFiles
from lessonpress.model.paths import COMPUTE, LESSON_SUFFIXES, SCRIPT_SUFFIXES, is_notebook
from lessonpress.model.problems import Problem, nearest
from lessonpress.model.results import Script
from lessonpress.model.sources import Source
from lessonpress.stages.load.folders import Folders
from lessonpress.stages.load.names import find_lesson, is_free_address, split_number, url_name

_RECORDS = re.compile(rb"\b(record|record_tree|save_fig)\(")
_NEARLY_MARKDOWN = (".md.txt", ".markdown", ".mdown")  # Notepad adds .txt, and Explorer hides it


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

    def find_script(self, written: str) -> tuple[str, Script]:
        """The lesson that a command line means, and its script."""
        scripts = {lesson.name: lesson.script for lesson in self.lessons if lesson.script}
        name = find_lesson(written, scripts)
        return name, scripts[name]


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
    problems = tuple(dict.fromkeys(finder.problems))
    return Project(root, site, courses, tuple(lessons), templates, problems)


class _Finder(Folders):
    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._courses: dict[str, str] = {}
        self._addresses: dict[str, str] = {}

    def settings(self, folder: str, stem: str) -> Source:
        path, other = f"{folder}/{stem}.yml", f"{folder}/{stem}.yaml"
        found = [name for name in (path, other) if (self.root / name).is_file()]
        if len(found) == 2:
            self.note(other, f"{path} is here too", "keep one of the two")
        if not found:
            self.note(path, "this file is missing", 'create it, with a line "title: …"')
        is_ours = found and self.stays_inside(found[0])
        source = self.read(found[0], limits.SETTINGS_BYTES) if is_ours else None
        return source or Source(path, b"title: Untitled")

    def folders(self, parent: str) -> list[str]:
        return [entry.name for entry in self.entries(parent) if entry.is_dir()]

    def scripts(self) -> dict[str, list[str]]:
        """Every file that could be a lesson's script, by that lesson's name."""
        found: dict[str, list[str]] = {}
        for folder in self.folders(COMPUTE):
            for _, slug, path in self._numbered(f"{COMPUTE}/{folder}", SCRIPT_SUFFIXES):
                found.setdefault(f"{url_name(folder)}/{slug}".casefold(), []).append(path)
        return found

    def lessons(self, folder: str, scripts: dict[str, list[str]]) -> list[LessonFiles]:
        course, found = url_name(folder), []
        for _, slug, path in self._numbered(
            f"content/{folder}", LESSON_SUFFIXES + _NEARLY_MARKDOWN
        ):
            if not path.lower().endswith(LESSON_SUFFIXES):
                self.note(path, "a lesson's name ends in .md or .ipynb", "rename it")
                continue
            name = f"{course}/{slug}"
            limit = limits.NOTEBOOK_BYTES if is_notebook(path) else limits.LESSON_BYTES
            # Folded, because names that differ in case are one folder on Windows and macOS.
            first = self._addresses.setdefault(name.casefold(), path)
            if first != path:
                self.note(path, f"{first} has the same address, {name}/", "rename one of them")
            elif not is_free_address(course, slug):
                self.note(path, f"the site cannot use the address {name}/", "rename it")
            elif source := self.read(path, limit):
                own = Script(path, f"content/{folder}") if is_notebook(path) else None
                script = self._script(own, scripts.get(name.casefold(), []))
                found.append(LessonFiles(course, slug, source, script))
        if found and (first := self._courses.setdefault(course.casefold(), folder)) != folder:
            message = f"content/{first} has the same address, {course}/"
            self.note(f"content/{folder}/course.yml", message, "rename one of the folders")
            return []
        return found

    def report_strays(self, scripts: dict[str, list[str]], lessons: list[LessonFiles]) -> None:
        for number, _, path in self._numbered("content", LESSON_SUFFIXES):
            if number is not None:
                self.note(path, "this lesson is in no course", "move it to content/<course>/")
        for course in self.folders("content"):
            hint = f"move it to content/{course}/, or start its folder's name with _"
            for folder in self.folders(f"content/{course}"):
                for number, _, path in self._numbered(
                    f"content/{course}/{folder}", LESSON_SUFFIXES
                ):
                    if number is not None and not folder.startswith("_"):
                        self.note(path, "a lesson in a subfolder is not published", hint)
        for _, _, path in self._numbered(COMPUTE, SCRIPT_SUFFIXES):
            if self._records(path):
                hint = f"move it to {COMPUTE}/<course>/"
                self.note(path, "this script records values, but is in no course", hint)
        for name in sorted(scripts.keys() - self._addresses.keys()):
            for path in filter(self._records, scripts[name]):
                hint = nearest(name, (lesson.name for lesson in lessons), "add the lesson")
                self.note(path, f'this script records values, but "{name}" is no lesson', hint)

    def _records(self, path: str) -> bool:
        # A file with no number is a helper, and helpers may record too.
        source = split_number(Path(path).stem)[0] is not None and self.read(path)
        return bool(source and _RECORDS.search(source.data))

    def _script(self, own: Script | None, paths: list[str]) -> Script | None:
        # `02-churn.py` beside `churn.py` is a script and its helper.
        paths = [p for p in paths if split_number(Path(p).stem)[0] is not None] or paths
        found = ([own] if own else []) + [Script(path) for path in paths]
        for extra in found[1:]:
            message = f"this lesson already has its code in {found[0].path}"
            self.note(extra.path, message, "keep one, or rename this file")
        return found[0] if found else None

    def _numbered(self, parent: str, kinds: tuple[str, ...]) -> list[tuple[int | None, str, str]]:
        """Number, slug and path of each file of these kinds; files with no number come last."""
        found = [
            (*split_number(entry.name.rpartition(".")[0]), f"{parent}/{entry.name}")
            for entry in self.entries(parent)
            if entry.name.lower().endswith(kinds)
            and entry.is_file()
            and not entry.name.upper().startswith(("_", "README."))
        ]
        return sorted(found, key=lambda file: (file[0] is None, file[0], file[1]))
