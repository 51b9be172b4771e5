"""Times Lessonpress beside Zensical and prints the tables of docs/speed.md."""

import compileall
import itertools
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median

import click

import lessonpress
from bench.timing import peak_memory, preview, time_build
from bench.tools import OURS, Project, Tool, zensical

NewProject = Callable[..., Project]
_PARTS = ("course", "library", "serve", "memory")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(_PARTS))
@click.option("--runs", default=3, help="The median of this many runs is shown.")
@click.option("--seed", default=1)
@click.option("--peer", type=Path, default=".venv/zensical", help="Zensical's environment.")
@click.option("--corpus", type=Path, help="Another generator: SCRIPT TOOL WORKLOAD DIR --seed N.")
def main(parts: tuple[str, ...], runs: int, seed: int, peer: Path, corpus: Path | None) -> None:
    """Run these parts of the benchmark, or all of them."""
    tools, parts, numbers = (zensical(peer), OURS), parts or _PARTS, itertools.count()
    # An installed package is byte-compiled; a checkout may not be.
    compileall.compile_dir(Path(lessonpress.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:

        def new(tool: Tool, workload: str, size: int = 0) -> Project:
            return Project(tool, workload, Path(scratch, str(next(numbers))), seed, corpus, size)

        for tool in tools:  # fills the font and bytecode caches, which outlive a project
            time_build(new(tool, "course", 1))
        print(
            "| Workload | Change | Zensical | Lessonpress | Times faster |\n|---|---|--:|--:|--:|"
        )
        for workload in ("course", "library"):
            if workload in parts:
                _builds(workload, tools, new, runs)
        if "serve" in parts:
            _previews(tools, new, runs)
        if "memory" in parts:
            _scaling(new)


def _builds(workload: str, tools: tuple[Tool, ...], new: NewProject, runs: int) -> None:
    times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    # The tools take turns, so that a slow minute on the machine falls on both.
    for _, tool in itertools.product(range(runs), tools):
        project = new(tool, workload)
        times["cold"][tool.name].append(time_build(project))
        times["none"][tool.name].append(time_build(project))
        times["one sentence"][tool.name].append(time_build(project, project.edit_sentence()))
        if workload == "course":
            times["one script"][tool.name].append(time_build(project, project.edit_script()))
    for change, by_tool in times.items():
        _row(workload, change, by_tool)


def _previews(tools: tuple[Tool, ...], new: NewProject, runs: int) -> None:
    for workload in ("course", "library"):
        times: dict[str, dict[str, list[float]]] = defaultdict(dict)
        for tool in tools:
            project = new(tool, workload)
            # Scripts first: by their end, a new preview has finished running all the others.
            edits = {"one script": project.edit_script} if workload == "course" else {}
            edits["one sentence"] = project.edit_sentence
            with preview(project) as time_edit:
                for change, edit in edits.items():
                    time_edit(edit)  # Zensical's first edit is several times slower than the rest
                    times[change][tool.name] = [time_edit(edit) for _ in range(runs)]
        for change, by_tool in times.items():
            _row(workload, f"{change}, saved to served", by_tool)


def _scaling(new: NewProject) -> None:
    print("\n| Cold build | Time | Peak memory | Summed resident sizes |\n|---|--:|--:|--:|")
    for workload, size in (("course", 12), ("library", 1000), ("library", 10_000)):
        seconds = time_build(new(OURS, workload, size))
        memory = " | ".join(f"{peak:,.0f} MiB" for peak in peak_memory(new(OURS, workload, size)))
        print(f"| `{workload}`, {size:,} lessons | {seconds:.1f} s | {memory} |", flush=True)


def _row(workload: str, change: str, by_tool: dict[str, list[float]]) -> None:
    theirs, ours = median(by_tool["zensical"]), median(by_tool["ours"])
    cells = f"`{workload}` | {change} | {theirs:.2f} s | {ours:.2f} s | {theirs / ours:.1f}"
    print(f"| {cells} |", flush=True)


if __name__ == "__main__":
    main()
