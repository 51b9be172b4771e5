"""A lesson as a notebook that runs without Lessonpress: its code, woven into its static form."""

from lessonpress.cache.blobs import Blob, BlobStore
from lessonpress.cache.memo import Memo
from lessonpress.formats.notebook.job import NotebookJob
from lessonpress.model.downloads import offer
from lessonpress.model.lessons import Cut, DownloadCode
from lessonpress.model.outputs import Output, Rendered
from lessonpress.model.site import Site
lazy from lessonpress.formats.notebook.ipynb import write_notebook


def render(cut: Cut, site: Site, memo: Memo) -> Rendered:
    offers, jobs, outputs = [], [], []
    for lesson, sections in zip(cut.resolved.lessons, cut.sections, strict=True):
        if found := offer(lesson, cut):
            name, card = lesson.files.name, lesson.card
            code = cut.code.get(name, DownloadCode())
            outputs += [Output(path, blob) for path, blob in code.fetched.items()]
            about = card.title, card.summary, card.objectives
            jobs.append(NotebookJob(site, name, *about, sections, lesson.connections, code))
            offers.append(found)
    for found, notebook in zip(offers, memo.map(_notebook, jobs, Blob), strict=True):
        outputs.append(Output(found.path, notebook, found.product))
    return Rendered(tuple(outputs))


def _notebook(job: NotebookJob, blobs: BlobStore) -> Blob:
    return blobs.put(write_notebook(job, blobs))
