"""Reads what an ended job left in its folder."""

from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, Struct, msgpack

from lessonpress.model.paths import COMPUTE, SCRIPT_SUFFIXES
from lessonpress.model.problems import listed
from lessonpress.runtime.launch import messages
from lessonpress.runtime.launch.messages import Ended, Job, JobResult
from lessonpress.runtime.watch.journal import Lines, read_journal
from lessonpress.stages.compute.collector import DependencyCollector
from lessonpress.stages.compute.crashes import fault, said
from lessonpress.stages.compute.dependencies import Snapshot
from lessonpress.stages.compute.generated import Baseline
from lessonpress.stages.compute.store import AUTHORS, Entry
from lessonpress.stages.compute.writes import Writes


class Outcome(Struct, frozen=True):
    entry: Entry
    remarks: str  # for the author's terminal
    moved: str  # what changed during the run, so that its result cannot be trusted
    server_outdated: bool


def outcome(
    job: Job,
    ended: Ended,
    answer: JobResult,
    settled: DependencyCollector,
    writes: Writes,
    root: Path,
) -> Outcome:
    folder = root / job.folder
    settled.add("code", job.script.path)
    with suppress(OSError):
        if answer.results and bytes(root) in (root / answer.results.path).read_bytes():
            settled.add("location")
    remarks = [said(folder)]
    if ended.cause == "lingered":
        remarks.append("stopped a thread or process that the script left running")
    if settled.hosts:
        remarks.append(
            f"this script reads from the network ({listed(settled.hosts, 1)}), so every build runs "
            f"it again.\nTo keep a local copy, save the data once under {COMPUTE}/ and read "
            "that file."
        )
    if names := [name for name in sorted(writes.altered) if writes.built_on[name] == AUTHORS]:
        remarks.append(
            f"this script changes {listed(names)}, which it also reads, so each build starts from "
            "what the last one left.\nHave it change a copy; or, if a script made the file, delete "
            "it once."
        )
    left = settled.left()
    entry = Entry(
        settled.dependencies(),
        settled.imports,
        answer.results,
        answer.blobs,
        settled.reads(),
        ended.seconds,
        settled.uncacheable,
        answer.problems,
        *settled.glimpses(),
        settled.touches(),
        script=job.script.path,
        writes=left,
        needs=frozenset(settled.needs),
        outside=settled.outside(),
        built_on={name: state for name, state in writes.built_on.items() if name in left},
        logs=frozenset(writes.logs & left.keys()),
        altered=settled.altered(),
        optional_inputs=settled.optional_inputs(),
        unwatched=writes.unwatched,
    )
    moved = settled.moved if folder.is_dir() else "the cache"
    return Outcome(entry, "\n".join(filter(None, remarks)), moved, settled.server_outdated)


def moved_so_far(job: Job, root: Path, snapshot: Snapshot, baseline: Baseline) -> str:
    journal = journal_of(job, root)
    settled = DependencyCollector(journal, Writes(journal, snapshot.paths, baseline), snapshot)
    # Where writes cannot be seen either, changed data may be the script's own doing.
    is_code = settled.moved.lower().endswith(SCRIPT_SUFFIXES)
    return settled.moved if is_code or not settled.uncacheable else ""


def journal_of(job: Job, root: Path) -> Lines:
    return read_journal(str(root / job.folder / messages.JOURNAL))


def answer_of(job: Job, ended: Ended, root: Path) -> JobResult:
    try:
        return msgpack.decode((root / job.folder / messages.RESULT).read_bytes(), type=JobResult)
    except OSError, DecodeError:
        return JobResult(None, [], (fault(job, ended, root),))
