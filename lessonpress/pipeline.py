"""The one way from an author's files to a site. `build`, `check` and `serve` all take it."""

import shutil
from collections.abc import Callable, Collection, Sequence
from importlib import import_module
from pathlib import Path

from msgspec import Struct

from lessonpress.cache.blobs import CACHE, BlobStore, Damaged
from lessonpress.cache.memo import Memo
from lessonpress.model.lessons import Resolved
from lessonpress.model.outputs import Edition, Output
from lessonpress.model.problems import Failed, Problem
from lessonpress.paywall.leaks import find_key_leaks
from lessonpress.paywall.lockout import refuse_lockout, remember_slots
from lessonpress.paywall.sealing import seal_outputs
from lessonpress.paywall.secret import find_vault
from lessonpress.proofread.moved import moved_sentences
from lessonpress.stages.check import check
from lessonpress.stages.compute import Runner
from lessonpress.stages.cut import cut
from lessonpress.stages.downloads import download_code
from lessonpress.stages.load import Project, load
from lessonpress.stages.parse import parse
from lessonpress.stages.render import render
from lessonpress.stages.resolve import resolve
from lessonpress.stages.write import Written, write

EVERY_LESSON = "*"
_RENDERER = "lessonpress.formats.html.lesson"  # with the blocks, Jinja and Pygments


class Request(Struct, frozen=True):
    edition: Edition = "public"
    out: Path | None = None  # from `write.destination`; with None, nothing is published
    free_only: bool = False
    force: str = ""  # a lesson whose script runs even if it is fresh, or EVERY_LESSON
    forget_keys: bool = False  # publish even if the last site had keys that the ledger lacks


class Built(Struct, frozen=True):
    resolved: Resolved
    outputs: tuple[Output, ...]
    left_out: bool = False  # there are paid sections, and no keys to publish them with
    written: Written = Written()
    moved: tuple[Problem, ...] = ()  # sentences whose values differ from the last build's


class Unsound(Failed):
    """The site has problems, so nothing is published; the preview still shows what there is."""

    def __init__(self, problems: Sequence[Problem], built: Built) -> None:
        super().__init__(*dict.fromkeys(problems))
        self.built = built


Report = Callable[[Sequence[Problem]], None]


def build(request: Request, memo: Memo, runner: Runner, report: Report) -> Built:
    """Raises `Failed` with every problem. `report` hears of the early ones before scripts run."""
    return in_session(memo, lambda: _stages(request, memo, runner, report))


def build_and[T](
    inspect: Callable[[Resolved, BlobStore], T],
    request: Request,
    memo: Memo,
    runner: Runner,
    report: Report,
) -> tuple[Built, T]:
    """`build`, then a look at the lessons before another build can change the cache."""

    def work() -> tuple[Built, T]:
        built = _stages(request, memo, runner, report)
        return built, inspect(built.resolved, memo.blobs)

    return in_session(memo, work)


def in_session[T](memo: Memo, work: Callable[[], T], whole: bool = True) -> T:
    """Do the work, and again without whichever part of the cache turns out to be damaged."""
    for _ in range(2):
        try:
            with memo.session(whole):
                return work()
        except Damaged as damaged:
            if str(damaged).startswith(f"{CACHE}/runs"):
                shutil.rmtree(memo.root / CACHE / "runs", ignore_errors=True)
    with memo.session(whole):
        return work()


def _stages(request: Request, memo: Memo, runner: Runner, report: Report) -> Built:
    edition = request.edition
    for_buyers = edition == "public" and not request.free_only
    vault = find_vault(memo.root, building=True) if for_buyers else None
    selling = vault is not None
    project = load(memo.root)
    if runner.prepare(project.scripts, _forced(project, request.force)):
        import_module(_RENDERER)  # while the fork server imports the scripts' libraries
    parsed = parse(project, memo, drafts=edition == "preview")
    report(parsed.problems)
    runs = runner.run(parsed.scripts, skip=parsed.held_back)
    resolved = resolve(parsed, runs, memo)
    code, unshared = download_code(resolved, project.scripts, runner.trial_seconds, memo)
    rendered = render(cut(resolved, code, edition, memo), project.templates, selling, memo)
    unsound = check(resolved, rendered, memo) + find_key_leaks(
        rendered.outputs, project, edition, vault, memo
    )
    if problems := (*parsed.problems, *resolved.problems, *unshared, *rendered.problems, *unsound):
        raise Unsound(problems, Built(resolved, rendered.outputs))
    free = [output for output in rendered.outputs if not output.product]
    paid = [output for output in rendered.outputs if output.product]
    sealed = seal_outputs(vault, paid, memo) if vault else []
    outputs = (*free, *sealed)
    if for_buyers:
        refuse_lockout(vault, sealed, request.out, request.forget_keys, memo)
    written = write(outputs, request.out, edition, memo) if request.out else Written()
    if for_buyers and request.out:
        remember_slots(sealed, memo)
    moved = moved_sentences(resolved, memo)
    return Built(resolved, outputs, bool(paid) and not selling, written, moved)


def _forced(project: Project, wanted: str) -> Collection[str]:
    if wanted in ("", EVERY_LESSON):
        return {script.path for script in project.scripts if wanted}
    _, script = project.find_script(wanted)
    return {script.path}
