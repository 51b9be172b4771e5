"""Cuts each script by audience, for its notebook download. This may run the script again.

Three memoised steps find the cells that are not for readers (`placing`), choose the code and
files and try them (`selection`), and pack the files into a first cell (`packing`).
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from lessonpress.cache.blobs import Blob, BlobStore
from lessonpress.cache.memo import Memo
from lessonpress.model.document import Audience
from lessonpress.model.downloads import has_download, is_paid
from lessonpress.model.lessons import DownloadCode, Lesson, Resolved
from lessonpress.model.problems import Problem
from lessonpress.model.results import Script
from lessonpress.stages.compute.digests import Digests
from lessonpress.stages.copies import private_parts
from lessonpress.stages.downloads.jobs import (
    CodeJob,
    Packed,
    PackingJob,
    Placement,
    PlacingJob,
    Selection,
    User,
)
from lessonpress.stages.downloads.sharing import Sharing, setting_line
from lessonpress.stages.load.names import lesson_name
lazy from lessonpress.stages.downloads.packing import pack
lazy from lessonpress.stages.downloads.placing import place_cells
lazy from lessonpress.stages.downloads.selection import select


def download_code(
    resolved: Resolved, scripts: Collection[Script], time_limit: float, memo: Memo
) -> tuple[dict[str, DownloadCode], list[Problem]]:
    """For the lessons that may share what they need. With a `time_limit` of 0, none is tried."""
    others = _users(resolved)
    placing = [
        (one, PlacingJob(_user(one), others[one.files.name], script, results, is_paid(one)))
        for one in resolved.lessons
        if (script := one.files.script) and one.run and (results := one.run.results)
        if has_download(one, resolved)
    ]
    if not placing:
        return {}, []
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
        faults = [*sharing.refusals(lesson, chosen.required), *chosen.problems]
        faults = faults or private_parts(chosen.required.carried, reader, memo)
        problems += faults
        if not faults:
            sound.append((lesson, chosen))
            name = lesson.files.name
            packing.append(PackingJob(name, job.script, chosen.required, is_paid(lesson), url))
    code = {}
    for (lesson, chosen), packed in zip(sound, memo.map(_pack, packing, Packed), strict=True):
        code[lesson.files.name] = DownloadCode(
            chosen.cells, chosen.makers, packed.code, packed.versions, packed.fetched
        )
        if packed.too_large:
            problems.append(lesson.origin.problem(setting_line(lesson), *packed.too_large))
    return code, problems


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

    def files(paths: Iterable[str]) -> tuple[Blob, ...]:
        # A script never travels as a file: it would take its instructor cells along.
        others = (path for path in paths if path != script.path)
        return tuple(Blob(path, digests.content(f"{memo.root}/{path}")) for path in others)

    return CodeJob(
        placement.held,
        placement.folded,
        script,
        Blob(script.path, digests.content(f"{memo.root}/{script.path}")),
        run.results,
        files(run.reads),
        files(run.probed),
        files(run.listed),
        run.touches,
        run.portable,
        () if run.portable else files(sharing.shared(lesson)),
        time_limit,
    )


# Passing a lazy name would import it; these wait until a job is not remembered.
def _place(job: PlacingJob, blobs: BlobStore) -> Placement:
    return place_cells(job, blobs)


def _select(job: CodeJob, blobs: BlobStore) -> Selection:
    return select(job, blobs)


def _pack(job: PackingJob, blobs: BlobStore) -> Packed:
    return pack(job, blobs)
