"""The code and files of every download. It belongs to the compute stage, as it may run scripts."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from msgspec import Struct

from lessonpress.cache.blobs import Blob, Shelf
from lessonpress.cache.memo import Memo
from lessonpress.copies import private_parts
from lessonpress.digests import Digests
from lessonpress.document import Audience
from lessonpress.download.jobs import (
    CodeJob,
    Packed,
    PackingJob,
    Placement,
    PlacingJob,
    Selection,
    User,
)
from lessonpress.download.offer import has_download, is_paid
from lessonpress.download.sharing import Sharing, setting_line
from lessonpress.load.names import lesson_name
from lessonpress.problems import Problem
from lessonpress.resolve import Lesson, Resolved
from lessonpress.results import Script
lazy from lessonpress.download.packing import pack
lazy from lessonpress.download.placing import place_cells
lazy from lessonpress.download.selection import select


class DownloadCode(Struct, frozen=True):
    lessons: dict[str, tuple[Selection, Packed]] = {}  # those that may share what they need
    problems: tuple[Problem, ...] = ()


def download_code(
    resolved: Resolved, scripts: Collection[Script], time_limit: float, memo: Memo
) -> DownloadCode:
    """With a `time_limit` of 0, no download is tried."""
    others = _users(resolved)
    placing = [
        (one, PlacingJob(_user(one), others[one.files.name], script, results, is_paid(one)))
        for one in resolved.lessons
        if (script := one.files.script) and one.run and (results := one.run.results)
        if has_download(one, resolved)
    ]
    if not placing:
        return DownloadCode()
    lessons = [lesson for lesson, _ in placing]
    placements = memo.map(_place, [job for _, job in placing], Placement)
    sharing, digests = Sharing(resolved, scripts, memo.root), Digests(memo.folder / "shared")
    jobs = [
        _code_job(lesson, placement, sharing, time_limit, digests, memo)
        for lesson, placement in zip(lessons, placements, strict=True)
    ]
    digests.save()
    selections = memo.map(_select, jobs, Selection, waits=True)
    # A trial can fail for a passing cause, such as the network.
    memo.forget(_select, [job for job, one in zip(jobs, selections, strict=True) if one.problems])
    problems = [problem for placement in placements for problem in placement.problems]
    sound, packing, url = [], [], resolved.site.url or ""
    for lesson, job, chosen in zip(lessons, jobs, selections, strict=True):
        reader: Audience = "pro" if is_paid(lesson) else "free"
        faults = [*sharing.refusals(lesson, chosen.needs), *chosen.problems]
        faults = faults or private_parts(chosen.needs.carried, reader, memo)
        problems += faults
        if not faults:
            sound.append((lesson, chosen))
            name = lesson.files.name
            packing.append(PackingJob(name, job.script, chosen.needs, is_paid(lesson), url))
    code = {}
    for (lesson, chosen), packed in zip(sound, memo.map(_pack, packing, Packed), strict=True):
        code[lesson.files.name] = chosen, packed
        if packed.too_large:
            problems.append(lesson.origin.problem(setting_line(lesson), *packed.too_large))
    return DownloadCode(code, tuple(problems))


def _users(resolved: Resolved) -> dict[str, tuple[User, ...]]:
    """Those that name each lesson in `uses`."""
    users: dict[str, tuple[User, ...]] = defaultdict(tuple)
    for lesson in resolved.lessons:
        for alias, written in lesson.front.uses.items():
            users[lesson_name(written, lesson.files.course)] += (_user(lesson, alias),)
    return users


def _user(lesson: Lesson, alias: str = "") -> User:
    return User(lesson.origin, lesson.body, lesson.asked, alias)


def _code_job(
    lesson: Lesson,
    placement: Placement,
    sharing: Sharing,
    time_limit: float,
    digests: Digests,
    memo: Memo,
) -> CodeJob:
    script, run = lesson.files.script, lesson.run
    assert script and run and run.results

    def blobs(paths: Iterable[str]) -> tuple[Blob, ...]:
        # A script never travels as a file: it would take its instructor cells along.
        others = (path for path in paths if path != script.path)
        return tuple(Blob(path, digests.content(f"{memo.root}/{path}")) for path in others)

    return CodeJob(
        placement.held,
        placement.folded,
        script,
        Blob(script.path, digests.content(f"{memo.root}/{script.path}")),
        run.results,
        blobs(run.reads),
        blobs(run.glimpses.probed),
        blobs(run.glimpses.listed),
        run.touches,
        run.portable,
        () if run.portable else blobs(sharing.shared(lesson)),
        time_limit,
    )


# Passing a lazy name would import it; these wait until a job is not remembered.
def _place(job: PlacingJob, shelf: Shelf) -> Placement:
    return place_cells(job, shelf)


def _select(job: CodeJob, shelf: Shelf) -> Selection:
    return select(job, shelf)


def _pack(job: PackingJob, shelf: Shelf) -> Packed:
    return pack(job, shelf)
