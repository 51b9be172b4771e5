"""Turns a run's journal into facts, and checks that none of them moved while it ran."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from lessonpress.model.results import Touches
from lessonpress.runtime.watch import stamps
from lessonpress.runtime.watch.journal import Lines
from lessonpress.stages.compute import clock, source
from lessonpress.stages.compute.dependencies import INSTALLED, OVERWRITTEN, Dependency, Snapshot
from lessonpress.stages.compute.environment import ALWAYS_READ
from lessonpress.stages.compute.packages import note_files, providers
from lessonpress.stages.compute.preloads import source_text
from lessonpress.stages.compute.writes import Writes, folder_of

_SURROGATE = re.compile("[\ud800-\udfff]")
_ORDER = ("python", "runtime", "code", "package", "file")  # the first change found is the reason


class DependencyCollector:
    def __init__(self, journal: Lines, writes: Writes, snapshot: Snapshot) -> None:
        self._snapshot, self._paths, self._writes = snapshot, snapshot.paths, writes
        self._generated = writes.generated() | writes.new
        self._catches = False
        self.needs: set[str] = set()
        self._began = 0
        self.imports = frozenset(name for kind, name, _ in journal if kind == "import")
        self.uncacheable = "" if journal else "what it read last time could not be noted"
        self.hosts: list[str] = []
        self.moved = ""  # an input that changed during the run
        self.server_outdated = False
        self._dependencies: dict[tuple[str, str], str] = {}
        self._reads: set[str] = set()
        self._looks = {(kind, name) for kind, name, _ in journal if kind in ("checked", "listing")}
        self._outside = {name for kind, name, _ in journal if kind == "outside"}
        self._cell = 0
        self._touches: dict[str, list[int | str]] = defaultdict(list)
        self._made: set[str] = set()  # up to the line in hand
        for kind, name, stamp in journal:
            if kind not in ("library", "import"):  # most lines are these
                self._take(kind, name, stamp)
        self._add_packages(journal)
        self._read_code()
        for kind, name in (("python", ""), ("runtime", ""), ("modules", INSTALLED)):
            self.add(kind, name)
        for name in ALWAYS_READ:
            self.add("env", name)

    def dependencies(self) -> list[Dependency]:
        dependencies = [
            Dependency(kind, name, state) for (kind, name), state in self._dependencies.items()
        ]
        return sorted(dependencies, key=lambda dep: (*_ORDER, dep.kind).index(dep.kind))

    def reads(self) -> tuple[str, ...]:
        """The project's files that were opened, other than the script, which a pool reads too."""
        inside = (name for name in self._reads if not os.path.isabs(name))
        return tuple(sorted(name for name in inside if ("code", name) not in self._dependencies))

    def altered(self) -> tuple[str, ...]:
        return tuple(n for n in self.reads() if self._writes.real(n) in self._writes.altered)

    def optional_inputs(self) -> dict[str, bool]:
        """The files that it could do without, and whether it had to."""
        writes, states = self._writes, {}
        for (kind, name), state in self._dependencies.items():
            if kind == "file" and state != stamps.FOLDER and writes.real(name) in self.needs:
                wary = ("checked", name) in self._looks or writes.real(name) in writes.databases
                if wary or self._catches:
                    states[writes.real(name)] = state == stamps.ABSENT
        return states

    def outside(self) -> tuple[str, ...]:
        """The files that were opened outside the project, other than installed code."""
        installed = tuple(os.path.join(folder, "") for folder in self._paths.search)
        read = (name for name in self._reads & self._outside if not name.startswith(installed))
        return tuple(sorted(read))

    def glimpses(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        def inputs(names: Iterable[str]) -> tuple[str, ...]:
            unread = (name for name in {*names} - self._reads if not os.path.isabs(name))
            named = (name for name in unread if not _SURROGATE.search(name))
            return tuple(sorted(name for name in named if not self._is_own(name)))

        listed = (
            f"{name}/{entry.name}".removeprefix("./")
            for kind, name in self._looks
            if kind == "listing" and not os.path.isabs(name)
            for entry in stamps.entries(self._paths.path(name))
            if entry.name != "__pycache__"
        )
        probed = (name for _, name in self._looks if ("code", name) not in self._dependencies)
        return inputs(probed), inputs(listed)

    def touches(self) -> Touches:
        return {
            name: tuple(dict.fromkeys(users))
            for name, users in sorted(self._touches.items())
            if not _SURROGATE.search(" ".join([name, *map(str, users)]))
        }

    def left(self) -> dict[str, str]:
        """How each file that it wrote stands now."""
        names = (name for name in sorted(self._writes.names) if not _SURROGATE.search(name))
        return {name: self._snapshot.state("file", name, self.imports) for name in names}

    def add(self, kind: str, name: str = "") -> str:
        if _SURROGATE.search(name):
            self.uncacheable = "it reads a file whose name is not in this system's encoding"
            return ""
        state = self._snapshot.state(kind, name, self.imports)
        return self._dependencies.setdefault((kind, name), state)

    def _take(self, kind: str, name: str, stamp: str) -> None:
        real = self._writes.real
        match kind:
            case "cell":
                self._cell = int(name)
            case "touch":
                self._touches[name].append(self._cell)
            case "helper_touch":
                helper, _, touched = name.partition("\0")
                self._touches[touched].append(helper)
            case "made" | "changed" | "removed" if name in self._writes.new or kind == "made":
                self._made.add(name)
            case "code" | "read" | "checked" | "modules" | "link" if not self._is_own(name):
                self._add_input(kind, name, stamp)
            case "listing" if not self._is_own(name) or self._writes.is_folder(name):
                self._add_listing(name, stamp)  # a folder of its own making can gain files too
            case "probed" if not self._is_own(name) and real(name) not in self._writes.names:
                self._add_input("checked", name, stamp)  # and not just a look before writing there
            case "database" if not self._is_own(name):
                self.add("file", f"{name}-wal")
            case "env":
                self.add("env", name)
            case "outside" if not self._is_own(name):
                self.add("location")
                self.add("env", "HOME")
            case "unwatched":
                self.uncacheable = f"it {name}, whose reads cannot be seen"
            case "network":
                self.hosts.append(name)
                self.uncacheable = "it reads from the network"
            case "installation":
                self._began = int(name)
                if stamp != stamps.installation_stamp(self._paths):
                    self.moved = "an installed package"
            case "begin":
                self.server_outdated = bool(self.moved)

    def _add_input(self, kind: str, name: str, stamp: str) -> None:
        path, real = self._paths.path(name), self._writes.real(name)
        dep = "file" if kind in ("read", "checked") else kind
        written = real in self._writes.names
        if dep == "file" and (real in self._generated or name in self._generated):
            if real in self._writes.altered and kind == "read":
                self._reads.add(name)
                self.needs.add(real)
            return  # it will not be there next time, or `Sharing` sees to how it stands
        state = self.add(dep, name)
        if (dep, name) not in self._dependencies:
            return
        if kind == "read" and state not in stamps.NO_CONTENT:
            self._reads.add(name)
        if kind == "read" and state == stamps.SPECIAL:
            self.uncacheable = f"it reads {name}, which is not an ordinary file"
        if dep == "file" and (not written or kind == "read"):
            self.needs.add(real)
        # Looked at after the state was taken: if it is as the script found it, so was the state.
        if kind in ("code", "link"):
            same = stamp == state
        elif kind == "modules":
            same = stamp == stamps.modules_stamp(path)
        else:
            mark, _, content = stamp.partition(" ")
            same = content in ("", self._snapshot.state("file", name, self.imports))
            same = same and mark == stamps.signature(path)[0]
        if same:
            return
        if kind == "modules":
            written = any(real in (one, folder_of(one)) for one in self._writes.names)
        if not written and name not in self._writes.names:
            self.moved = self.moved or os.path.basename(name)
        elif state == stamps.FOLDER or kind == "link":
            del self._dependencies[
                dep, name
            ]  # it made sure of a folder to write in, or made the link
        elif kind != "modules":
            self._dependencies[dep, name] = OVERWRITTEN

    def _add_listing(self, name: str, stamp: str) -> None:
        state, now = self.add("listing", name), stamps.listing(self._paths.path(name))
        (was, *before), (is_now, *after) = stamp.split("\0"), now.split("\0")
        real = self._writes.real(name)
        inside = "" if real == "." else real + (os.sep if os.path.isabs(real) else "/")
        differing = {inside + entry.partition("/")[0] for entry in set(before) ^ set(after)}
        differing.update([real] if was != is_now else [])
        if state not in ("", stamps.text_digest(now)) or differing - self._writes.names:
            self.moved = self.moved or os.path.basename(name)
        elif differing - self._generated and state:
            self._dependencies["listing", name] = OVERWRITTEN

    def _is_own(self, name: str) -> bool:
        """Whether it is no input: the script made it first, or a passing folder that it was in."""
        if not self._made:
            return False
        if name in self._made or (name := self._writes.real(name)) in self._made:
            return True
        while name not in self._made and name != folder_of(name):
            name = folder_of(name)
        return name in self._made and self._writes.mark(name) == stamps.ABSENT

    def _add_packages(self, journal: Lines) -> None:
        installed = {name for kind, name, _ in journal if kind == "installed"}
        distributions, loose = providers(installed, self.imports, self._snapshot)
        files = (name for kind, name, _ in journal if kind == "library")
        note_files(files, distributions, self._snapshot)
        for name in distributions:
            self.add("package", name)
            self.add("edits", name)
        if self._snapshot.last_edit > self._began > 0:  # the parent holds the module as it was
            self.moved, self.server_outdated = "an installed package", True
        for path in loose:
            self.add("file", self._paths.name(path))

    def _read_code(self) -> None:
        texts = {
            name: source_text(Path(self._paths.path(name)))
            for (kind, name), state in self._dependencies.items()
            if kind == "code" or (name.endswith((".py", ".sql")) and name in self._reads)
            if state not in stamps.NO_CONTENT
        }
        queries = [text for name, text in texts.items() if name.endswith(".sql")]
        use = clock.clock_use(
            [t for name, t in texts.items() if not name.endswith(".sql")], queries
        )
        # As one text, since a helper may list the folder whose sizes the script adds up.
        code = "\n".join(texts.values())
        self._catches = source.catches(code)
        if use == clock.TIME_OF_DAY:
            self.uncacheable = self.uncacheable or "it reads the time of day"
        if use:
            self.add("date")
        if use or source.uses_the_zone(code):
            self.add("zone")
        if self._paths.root in code:
            self.add("location")
        if reason := source.unseen(code, self.imports):
            self.uncacheable = self.uncacheable or f"it {reason}, which cannot be followed"
