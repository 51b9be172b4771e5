"""The build's own stages with no disk and no script process, for trying thousands of lessons."""

import warnings
from pathlib import Path

from msgspec import Struct, msgpack

from lessonpress.cache.blobs import Blob, BlobStore, digest
from lessonpress.model.lessons import LessonFiles
from lessonpress.model.problems import Failed
from lessonpress.model.results import Cell, CellOutput, Record, Results, Run, Script
from lessonpress.model.sources import Source
from lessonpress.runtime.program import compile_notebook, compile_script
from lessonpress.stages.check import check
from lessonpress.stages.cut import cut
from lessonpress.stages.downloads import download_code
from lessonpress.stages.load import Project
from lessonpress.stages.parse import parse
from lessonpress.stages.render import render
from lessonpress.stages.resolve import resolve

ROOT = Path(__file__).parent / "no-such-project"
_kept = {}  # the theme, which is the same for every lesson


class _Blobs(BlobStore):
    def __init__(self, root=ROOT):
        self.root = root
        self.files = dict(_kept.get("files", {}))

    def put(self, data):
        blob = Blob(digest(data), digest(data))
        self.files[blob] = data
        return blob

    def get(self, blob):
        return self.files[blob] if blob in self.files else (self.root / blob.path).read_bytes()


class Memo:
    """Results still pass through msgpack, as they do on their way to the cache."""

    def __init__(self, root=ROOT):
        self.root = self.folder = root
        self.blobs = _Blobs(root)

    def map(self, step, jobs, kind, waits=False):
        return [self.call(step, job, kind) for job in jobs]

    def forget(self, step, jobs):
        pass

    def call(self, step, job, kind):
        if step.__name__ != "prepare_theme":
            msgpack.encode(job)
            return msgpack.decode(msgpack.encode(step(job, self.blobs)), type=kind)
        if not _kept:
            blobs = _Blobs()
            _kept.update(theme=step(job, blobs), files=blobs.files)
        self.blobs.files |= _kept["files"]
        return _kept["theme"]


class Pressed(Struct):
    problems: list
    free: dict[str, bytes]
    paid: dict[str, bytes]

    @property
    def prose(self):
        body = self.free["trees/one/index.html"].decode().split('<div class="prose">', 1)[1]
        return body.rsplit('</div>\n<footer class="lesson-footer"', 1)[0].strip()

    @property
    def said(self):
        return "\n".join(f"{problem} ({problem.hint})" for problem in self.problems)


def compiled(root, path, text, outputs=()):
    """The cells that a run would leave if each printed its code, or None if the code is refused."""
    file = root / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
    try:
        with warnings.catch_warnings(action="ignore"):
            program = (compile_script if path.endswith(".py") else compile_notebook)(path, file)
    except Failed as failed:
        assert all(problem.line > 0 for problem in failed.problems)
        return None
    return [
        Cell(n, top.shown, top.label, top.caption, top.options, (_printed(top), *outputs), 1)
        for n, (_, top) in enumerate(program.cells, 1)
    ]


def _printed(top):
    return CellOutput("text", top.code)


def press(body, records=None, cells=(), front="title: One", notebook=False, root=ROOT):
    """One lesson, as the public edition. With `notebook`, `body` is the whole file.

    A download needs the `root` in which its script was `compiled`.
    """
    path = f"content/trees/01-one.{'ipynb' if notebook else 'md'}"
    script = Script(path if notebook else "lessons_compute/trees/01-one.py")
    text = body if notebook else f"---\n{front}\n---\n{body}\n"
    project = Project(
        root,
        Source("content/site.yml", b"title: Site"),
        {"trees": Source("content/trees/course.yml", b"title: Trees")},
        (LessonFiles("trees", "one", Source(path, text.encode()), script),),
        (),
        (),
    )
    memo = Memo(root)
    recorded = {key: Record(value, f"{script.path}:1") for key, value in (records or {}).items()}
    runs = {script.path: Run(memo.blobs.store(Results(recorded, cells=tuple(cells))))}
    try:
        parsed = parse(project, memo, drafts=False)
        resolved = resolve(parsed, runs, memo)
        code, unshared = download_code(resolved, project.scripts, 0, memo)
        rendered = render(cut(resolved, code, "public", memo), (), True, memo)
        unsound = check(resolved, rendered, memo)
    except Failed as failed:  # past a limit
        return Pressed(list(failed.problems), {}, {})
    problems = [*parsed.problems, *resolved.problems, *unshared, *rendered.problems, *unsound]
    files = {False: {}, True: {}}
    for output in rendered.outputs:
        files[bool(output.product)][output.path] = memo.blobs.get(output.blob)
    return Pressed(problems, files[False], files[True])
