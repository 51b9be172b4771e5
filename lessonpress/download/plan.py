"""Makes every notebook that the site offers. A build with nothing to do imports little else."""

from collections.abc import Iterable

from lessonpress.cache.blobs import Blob, Shelf
from lessonpress.cache.memo import Memo
from lessonpress.cut import Cut
from lessonpress.digests import Digests
from lessonpress.download.jobs import CodeJob, NotebookJob, Packed, PackingJob, Selection
from lessonpress.download.offer import is_paid, offer
from lessonpress.download.sharing import Sharing, setting_line
from lessonpress.outputs import Output
from lessonpress.problems import Problem
from lessonpress.resolve import Lesson
from lessonpress.site import Site


def downloads(cut: Cut, site: Site, memo: Memo) -> tuple[tuple[Output, ...], tuple[Problem, ...]]:
    offered = [
        (lesson, sections, found)
        for lesson, sections in zip(cut.resolved.lessons, cut.sections, strict=True)
        if (found := offer(lesson, cut))
    ]
    if not offered:
        return (), ()
    code, problems = _code([lesson for lesson, _, _ in offered], cut, memo)
    jobs, outputs = [], []
    for lesson, sections, _ in offered:
        selection, packed = code.get(lesson.files.name, (Selection(), Packed()))
        outputs += [Output(path, blob) for path, blob in packed.fetched.items()]
        jobs.append(
            NotebookJob(
                site,
                lesson.files.name,
                lesson.card.title,
                lesson.card.summary,
                lesson.card.objectives,
                sections,
                lesson.connections,
                is_paid(lesson),
                selection.cells,
                selection.makers,
                packed.code,
                packed.versions,
            )
        )
    for (_, _, found), notebook in zip(offered, memo.map(_notebook, jobs, Blob), strict=True):
        outputs.append(Output(found.path, notebook, found.paid))
    return tuple(outputs), tuple(problems)


def _code(
    lessons: list[Lesson], cut: Cut, memo: Memo
) -> tuple[dict[str, tuple[Selection, Packed]], list[Problem]]:
    """The cells and the set-up of each lesson that has a script and may share what it needs."""
    digests = Digests(memo.folder / "shared")
    scripted = [(one, job) for one in lessons if (job := _code_job(one, digests, memo))]
    digests.save()
    selections = memo.map(_select, [job for _, job in scripted], Selection)
    sharing, url = Sharing(cut.resolved, memo.root), cut.resolved.site.url or ""
    problems: list[Problem] = []
    sound, jobs = [], []
    for (lesson, job), chosen in zip(scripted, selections, strict=True):
        faults = [*chosen.problems, *sharing.refusals(lesson, chosen.needs)]
        problems += faults
        if not faults:
            sound.append((lesson, chosen))
            jobs.append(
                PackingJob(lesson.files.name, job.script, chosen.needs, is_paid(lesson), url)
            )
    code = {}
    for (lesson, chosen), packed in zip(sound, memo.map(_pack, jobs, Packed), strict=True):
        code[lesson.files.name] = chosen, packed
        if packed.too_large:
            problems.append(lesson.origin.problem(setting_line(lesson), *packed.too_large))
    return code, problems


def _code_job(lesson: Lesson, digests: Digests, memo: Memo) -> CodeJob | None:
    script, run = lesson.files.script, lesson.run
    if not (script and run and run.results):
        return None

    def blobs(paths: Iterable[str]) -> tuple[Blob, ...]:
        return tuple(Blob(path, digests.content(f"{memo.root}/{path}")) for path in paths)

    # A script never travels as a file: it would take its instructor cells along.
    source, *reads = blobs([script.path, *(path for path in run.reads if path != script.path)])
    probed, listed = blobs(run.glimpses.probed), blobs(run.glimpses.listed)
    return CodeJob(
        lesson.origin,
        lesson.body,
        script,
        source,
        run.results,
        tuple(reads),
        probed,
        listed,
        run.touches,
    )


def _select(job: CodeJob, shelf: Shelf) -> Selection:
    from lessonpress.download.selection import select

    return select(job, shelf)


def _pack(job: PackingJob, shelf: Shelf) -> Packed:
    from lessonpress.download.packing import pack

    return pack(job, shelf)


def _notebook(job: NotebookJob, shelf: Shelf) -> Blob:
    from lessonpress.download.notebook import write_notebook

    return shelf.put(write_notebook(job, shelf))
