"""Builds a cache entry from what an ended job left in its folder."""

from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, msgpack

from lessonpress.model.paths import COMPUTE
from lessonpress.model.problems import listed
from lessonpress.runtime.launch import messages
from lessonpress.runtime.launch.messages import Ended, Job, JobResult
from lessonpress.stages.compute.accesses import accesses
from lessonpress.stages.compute.collector import SURROGATE, DependencyCollector
from lessonpress.stages.compute.crashes import explain_crash, read_stderr
from lessonpress.stages.compute.store import AUTHORS, Entry


def read_result(job: Job, ended: Ended, root: Path) -> JobResult:
    try:
        return msgpack.decode((root / job.folder / messages.RESULT).read_bytes(), type=JobResult)
    except OSError, DecodeError:
        return JobResult(None, [], (explain_crash(job, ended, root),))


def make_entry(
    job: Job, ended: Ended, result: JobResult, inputs: DependencyCollector, root: Path
) -> Entry:
    writes = inputs.writes
    inputs.add("code", job.script.path)
    with suppress(OSError):
        if result.results and bytes(root) in (root / result.results.path).read_bytes():
            inputs.add("location")
    names = (name for name in sorted(writes.names) if not SURROGATE.search(name))
    written = {name: inputs.snapshot.state("file", name) for name in names}
    return Entry(
        result.results,
        result.problems,
        result.blobs,
        inputs.dependencies(),
        inputs.imports,
        inputs.uncacheable,
        ended.seconds,
        accesses(inputs),
        script=job.script.path,
        writes=written,
        needs=frozenset(inputs.needs),
        built_on={name: state for name, state in writes.built_on.items() if name in written},
        logs=frozenset(writes.logs & written.keys()),
        optional_inputs=inputs.optional_inputs(),
        unwatched=writes.unwatched,
    )


def remarks_on(folder: Path, ended: Ended, inputs: DependencyCollector) -> str:
    """The script's standard error and our advice about the run, for the terminal."""
    writes, remarks = inputs.writes, [read_stderr(folder)]
    if ended.cause == "lingered":
        remarks.append("stopped a thread or process that the script left running")
    if inputs.hosts:
        remarks.append(
            f"this script reads from the network ({listed(inputs.hosts, 1)}), so every build runs "
            f"it again.\nTo keep a local copy, save the data once under {COMPUTE}/ and read "
            "that file."
        )
    if names := [name for name in sorted(writes.altered) if writes.built_on[name] == AUTHORS]:
        remarks.append(
            f"this script changes {listed(names)}, which it also reads, so each build starts from "
            "what the last one left.\nHave it change a copy; or, if a script made the file, delete "
            "it once."
        )
    return "\n".join(filter(None, remarks))
