"""Parse: settings and Markdown become checked data. No script has run yet.

The steps' libraries are lazy imports, so a build that remembers them all loads none.
"""

from msgspec import Struct

from lessonpress.cache.blobs import Blob, BlobStore, digest
from lessonpress.cache.memo import Memo
from lessonpress.model.lessons import LessonFiles
from lessonpress.model.problems import Failed, Origin, Problem
from lessonpress.model.results import Script
from lessonpress.model.settings import CourseSettings, FrontMatter, SiteSettings
from lessonpress.model.sources import Source
from lessonpress.stages.copies import private_parts
from lessonpress.stages.load import Project
lazy from lessonpress.model.diagnostics import Diagnostics
lazy from lessonpress.stages.parse.lesson import read_lesson
lazy from lessonpress.stages.parse.own_blocks import find_own_blocks
lazy from lessonpress.stages.parse.yaml_settings import read_settings
lazy from lessonpress.syntax.conflicts import refuse_conflicts

_COPIED = ("templates/static/", "templates/assets/", "templates/pages/")


class ParsedText(Struct, frozen=True, gc=False):
    origin: Origin
    front: FrontMatter
    lines: dict[str, int]  # of each key in the front matter
    body: Blob  # tuple[Node, ...]
    problems: tuple[Problem, ...]


class ParsedLesson(Struct, frozen=True, gc=False):
    files: LessonFiles
    text: ParsedText


class Parsed(Struct, frozen=True):
    site: SiteSettings
    courses: dict[str, CourseSettings]
    lessons: tuple[ParsedLesson, ...]
    problems: tuple[Problem, ...]  # the project's own too

    @property
    def scripts(self) -> list[Script]:
        return [lesson.files.script for lesson in self.lessons if lesson.files.script]

    @property
    def held_back(self) -> set[str]:
        """Scripts not worth waiting for, as their lesson has a syntax error."""
        broken = (lesson.files.script for lesson in self.lessons if lesson.text.problems)
        return {script.path for script in broken if script}


def parse(project: Project, memo: Memo, drafts: bool) -> Parsed:
    site, problems = memo.call(_site, project.site, tuple[SiteSettings, list[Problem]])
    courses = memo.map(_course, project.courses.values(), tuple[CourseSettings, list[Problem]])
    paths = [source.path for source in project.templates]
    blocks, misnamed = memo.call(_own_blocks, paths, tuple[list[str], list[Problem]])
    texts = memo.map(_lesson, ((lesson.source, blocks) for lesson in project.lessons), ParsedText)
    lessons = tuple(
        ParsedLesson(files, text)
        for files, text in zip(project.lessons, texts, strict=True)
        if drafts or not text.front.draft
    )
    copied = (Blob(t.path, digest(t.data)) for t in project.templates if t.path.startswith(_COPIED))
    return Parsed(
        site,
        {name: settings for name, (settings, _) in zip(project.courses, courses, strict=True)},
        lessons,
        (
            *project.problems,
            *problems,
            *misnamed,
            *(problem for source in project.templates for problem in _conflicts(source)),
            *private_parts(copied, "free", memo),
            *(problem for _, found in courses for problem in found),
            *(problem for lesson in lessons for problem in lesson.text.problems),
        ),
    )


def _own_blocks(paths: list[str], _: BlobStore) -> tuple[list[str], list[Problem]]:
    return find_own_blocks(paths)


def _lesson(job: tuple[Source, list[str]], blobs: BlobStore) -> ParsedText:
    front, lines, nodes, report = read_lesson(*job)
    return ParsedText(report.origin, front, lines, blobs.store(nodes), tuple(report.problems))


def _conflicts(template: Source) -> tuple[Problem, ...]:
    if b"<<<<<<<" not in template.data and b">>>>>>>" not in template.data:
        return ()
    try:
        refuse_conflicts(template.path, template.data.decode("utf-8-sig"))
    except Failed as failed:
        return failed.problems
    except UnicodeDecodeError:
        pass  # an image or a font
    return ()


def _site(source: Source, _: BlobStore) -> tuple[SiteSettings, list[Problem]]:
    return _settings(source, SiteSettings)


def _course(source: Source, _: BlobStore) -> tuple[CourseSettings, list[Problem]]:
    return _settings(source, CourseSettings)


def _settings[S: (SiteSettings, CourseSettings)](
    source: Source, schema: type[S]
) -> tuple[S, list[Problem]]:
    report = Diagnostics(Origin(source.path))
    try:
        refuse_conflicts(source.path, text := source.text())
        return read_settings(text, schema, report)[0], report.problems
    except Failed as failed:
        return schema("Untitled"), list(failed.problems)
