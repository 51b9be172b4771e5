"""Makes every notebook that the site offers. A build with nothing to do imports little else."""

from lessonpress.cache.blobs import Blob, Shelf
from lessonpress.cache.memo import Memo
from lessonpress.cut import Cut
from lessonpress.download.code import DownloadCode
from lessonpress.download.jobs import NotebookJob, Packed, Selection
from lessonpress.download.offer import is_paid, offer
from lessonpress.outputs import Output
from lessonpress.site import Site
lazy from lessonpress.download.notebook import write_notebook


def downloads(cut: Cut, code: DownloadCode, site: Site, memo: Memo) -> tuple[Output, ...]:
    offered = [
        (lesson, sections, found)
        for lesson, sections in zip(cut.resolved.lessons, cut.sections, strict=True)
        if (found := offer(lesson, cut))
    ]
    jobs, outputs = [], []
    for lesson, sections, _ in offered:
        selection, packed = code.lessons.get(lesson.files.name, (Selection(), Packed()))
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
    return tuple(outputs)


def _notebook(job: NotebookJob, shelf: Shelf) -> Blob:
    return shelf.put(write_notebook(job, shelf))
