"""Lists the files that a run used. Downloads choose from these what to pack with a notebook."""

import os
from collections import defaultdict
from collections.abc import Iterable

from lessonpress.model.results import Run, Touches
from lessonpress.runtime.watch.journal import Lines
from lessonpress.runtime.watch.stamps import entries
from lessonpress.stages.compute.collector import SURROGATE, DependencyCollector


def accesses(inputs: DependencyCollector) -> Run:
    """A `Run` with only its file lists filled in."""
    writes = inputs.writes
    journal, paths = writes.journal, writes.paths

    def named(*kinds: str) -> set[str]:
        return {name for kind, name, _ in journal if kind in kinds}

    def unopened(names: Iterable[str]) -> tuple[str, ...]:
        inside = (name for name in {*names} - inputs.reads if not os.path.isabs(name))
        return tuple(sorted(n for n in inside if not SURROGATE.search(n) and not inputs.is_own(n)))

    # The script itself is left out, although a pool's workers read it as a file.
    script = {name for kind, name in inputs.states if kind == "code"}
    reads = tuple(sorted(name for name in inputs.reads - script if not os.path.isabs(name)))
    listed = (
        f"{name}/{entry.name}".removeprefix("./")
        for name in named("listing")
        if not os.path.isabs(name)
        for entry in entries(paths.path(name))
        if entry.name != "__pycache__"
    )
    installed = tuple(os.path.join(folder, "") for folder in paths.search)
    outside = (name for name in inputs.reads & named("outside") if not name.startswith(installed))
    return Run(
        None,
        reads=reads,
        probed=unopened(named("checked", "listing") - script),
        listed=unopened(listed),
        touches=_touches(journal),
        outside=tuple(sorted(outside)),
        altered=tuple(name for name in reads if writes.real(name) in writes.altered),
    )


def _touches(journal: Lines) -> Touches:
    cell, touches = 0, defaultdict[str, list[int | str]](list)
    for kind, name, _ in journal:
        if kind == "cell":
            cell = int(name)
        elif kind == "touch":
            touches[name].append(cell)
        elif kind == "helper_touch":
            helper, _, touched = name.partition("\0")
            touches[touched].append(helper)
    return {
        name: tuple(dict.fromkeys(users))
        for name, users in sorted(touches.items())
        if not SURROGATE.search(" ".join([name, *map(str, users)]))
    }
