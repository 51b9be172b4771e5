"""`share`: which of the files that a script read may leave the project."""

import os
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from lessonpress.model.lessons import Lesson, Resolved
from lessonpress.model.paths import COMPUTE, LESSON_SUFFIXES, SCRIPT_SUFFIXES
from lessonpress.model.problems import Problem
from lessonpress.model.results import Script
from lessonpress.stages.downloads.jobs import Requirements
from lessonpress.stages.load.names import lesson_name

_LISTED = " (the script lists its folder)"
_NARROW = ', list only what the script uses, as with glob("*.csv")'


def setting_line(lesson: Lesson) -> int:
    return lesson.lines.get("share") or lesson.lines.get("download") or 1


class Sharing:
    def __init__(self, resolved: Resolved, scripts: Collection[Script], root: Path) -> None:
        self._courses, self._root = resolved.courses, os.path.realpath(root)
        # This includes a draft's script, which is in `scripts` but has no lesson in `resolved`.
        public = {one.files.script for one in resolved.lessons if not one.card.sections}
        self._guarded = {script.path.casefold() for script in scripts if script not in public}
        parked = (
            file for file in root.glob("content/*/_*") if file.suffix.lower() in LESSON_SUFFIXES
        )
        self._parked = {_lesson_of(file.as_posix()) for file in parked}
        self._followed = cache(self._follow)

    def refusals(self, lesson: Lesson, required: Requirements) -> Iterator[Problem]:
        for file in required.files:
            if lesson.run and file.path in lesson.run.altered:
                message = (
                    f'the notebook download needs "{file.path}" as the script found it, '
                    "but the script changes it"
                )
                hint = 'have the script change a copy, or set "download: false"'
                yield lesson.origin.problem(setting_line(lesson), message, hint)
        folders, patterns = self._settings(lesson)
        for files, why, other in ((required.files, "", ""), (required.listed, _LISTED, _NARROW)):
            for file in files:
                if refusal := self._refusal(file.path, folders, patterns):
                    message = f'the notebook download needs "{file.path}"{why}, {refusal[0]}'
                    hint = f'{refusal[1]}{other}, or set "download: false"'
                    yield lesson.origin.problem(setting_line(lesson), message, hint)

    def shared(self, lesson: Lesson) -> list[str]:
        """Every file that may go with this lesson's notebook."""
        folders, patterns = self._settings(lesson)
        root = Path(self._root)
        files = (file for folder in folders if patterns for file in (root / folder).rglob("*"))
        paths = sorted(file.relative_to(root).as_posix() for file in files if file.is_file())
        return [path for path in paths if not self._refusal(path, folders, patterns)]

    def _settings(self, lesson: Lesson) -> tuple[list[str], tuple[str, ...]]:
        script = lesson.files.script
        folders = [COMPUTE, *([script.folder] if script and script.folder != "." else [])]
        return folders, (*self._courses[lesson.files.course].share, *lesson.front.share)

    def _refusal(
        self, path: str, folders: list[str], patterns: Sequence[str]
    ) -> tuple[str, str] | None:
        real, inside = self._followed(path), tuple(f"{folder}/" for folder in folders)
        if not (path.startswith(inside) and real.startswith(inside)):
            where = " and ".join(inside)
            return f'but "share" cannot reach outside {where}', f"move the file into {inside[-1]}"
        if "/." in path or "/." in real:
            return "but hidden files are never published", "rename it if anyone may read it"
        is_lesson = real.startswith("content/") and real.lower().endswith(LESSON_SUFFIXES)
        is_parked = real.lower().endswith(SCRIPT_SUFFIXES) and _lesson_of(real) in self._parked
        if is_lesson or is_parked or real.casefold() in self._guarded:
            cause = "but it belongs to a lesson, and may hold what is not for every reader"
            return cause, "move what both need into a file of its own"
        name = next(path.removeprefix(folder) for folder in inside if path.startswith(folder))
        if any(matches(pattern, name) or matches(pattern, path) for pattern in patterns):
            return None
        return 'which "share" does not list', f'add "{name}" to "share" to publish it'

    def _follow(self, path: str) -> str:
        """Where the path leads once links are followed; absolute if that is outside the project."""
        real = os.path.realpath(f"{self._root}/{path}").removeprefix(self._root + os.sep)
        return real.replace(os.sep, "/")


def _lesson_of(path: str) -> str:
    """The lesson that a file is named for, were it not parked by a leading `_`."""
    return lesson_name(path.replace("/_", "/").lower(), "")


def matches(pattern: str, path: str) -> bool:
    """`*` stays within a folder and `**` crosses any number; a folder's own name is all of it."""
    parts = [part for part in pattern.strip().replace("\\", "/").split("/") if part not in "."]
    names = path.split("/")
    return bool(parts) and (names[: len(parts)] == parts or _fits(parts, names))


def _fits(parts: list[str], names: list[str]) -> bool:
    """Not `PurePath.full_match`, where `[!x]` matches a slash and would publish more."""
    if not (parts and names):
        return not (parts or names)
    if parts[0] == "**":
        return _fits(parts[1:] or ["*"], names) or _fits(parts, names[1:])
    return fnmatchcase(names[0], parts[0]) and _fits(parts[1:], names[1:])
