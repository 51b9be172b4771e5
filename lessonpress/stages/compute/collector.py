"""Turns a run's journal into dependencies, and checks that none changed while the script ran."""

import os
import re
from pathlib import Path

from lessonpress.runtime.watch import stamps
from lessonpress.stages.compute import source
from lessonpress.stages.compute.dependencies import INSTALLED, OVERWRITTEN, Dependency, Snapshot
from lessonpress.stages.compute.environment import ALWAYS_READ
from lessonpress.stages.compute.packages import note_files, providers
from lessonpress.stages.compute.writes import Writes, folder_of

SURROGATE = re.compile("[\ud800-\udfff]")  # an undecodable byte in a name; msgpack cannot store it
_ORDER = ("python", "runtime", "code", "package", "file")  # the first change found is the reason


class DependencyCollector:
    def __init__(self, writes: Writes, snapshot: Snapshot) -> None:
        self.snapshot, self._paths, self.writes = snapshot, snapshot.paths, writes
        journal = writes.journal
        self.states: dict[tuple[str, str], str] = {}  # of each dependency, by kind and name
        self.imports = frozenset(name for kind, name, _ in journal if kind == "import")
        self.reads: set[str] = set()  # the files that it opened
        self.needs: set[str] = set()  # the files that it depends on, by their real names
        self.hosts: list[str] = []
        self.uncacheable = "" if journal else "what it read last time could not be noted"
        self.changed = ""  # an input that changed during the run
        self.server_outdated = False  # a package changed after the fork server imported it
        self._generated = writes.generated() | writes.new
        self._began = 0  # when the fork server started
        self._made: set[str] = set()  # up to the journal line being processed
        for kind, name, stamp in journal:
            if kind not in ("library", "import"):  # most lines are these
                self._add_line(kind, name, stamp)
        self._add_packages()
        self._catches_errors = self._scan_source()
        for kind, name in (("python", ""), ("runtime", ""), ("modules", INSTALLED)):
            self.add(kind, name)
        for name in ALWAYS_READ:
            self.add("env", name)

    def dependencies(self) -> list[Dependency]:
        found = (Dependency(kind, name, state) for (kind, name), state in self.states.items())
        return sorted(found, key=lambda dep: (*_ORDER, dep.kind).index(dep.kind))

    def optional_inputs(self) -> dict[str, bool]:
        """The files whose absence the script may handle, and whether each was absent."""
        writes, absent = self.writes, {}
        checked = {name for kind, name, _ in writes.journal if kind == "checked"}
        for (kind, name), state in self.states.items():
            real = writes.real(name) if kind == "file" and state != stamps.FOLDER else ""
            optional = self._catches_errors or name in checked or real in writes.databases
            if optional and real in self.needs:
                absent[real] = state == stamps.ABSENT
        return absent

    def add(self, kind: str, name: str = "") -> str:
        if SURROGATE.search(name):
            self.uncacheable = "it reads a file whose name is not in this system's encoding"
            return ""
        state = self.snapshot.state(kind, name, self.imports)
        return self.states.setdefault((kind, name), state)

    def _add_line(self, kind: str, name: str, stamp: str) -> None:
        real = self.writes.real
        match kind:
            case "made" | "changed" | "removed" if name in self.writes.new or kind == "made":
                self._made.add(name)
            case "code" | "read" | "checked" | "modules" | "link" if not self.is_own(name):
                self._add_input(kind, name, stamp)
            case "listing" if not self.is_own(name) or self.writes.is_folder(name):
                self._add_listing(name, stamp)  # even a folder that it made can gain files
            case "probed" if not self.is_own(name) and real(name) not in self.writes.names:
                self._add_input("checked", name, stamp)  # unless it was a check before a write
            case "database" if not self.is_own(name):
                self.add("file", f"{name}-wal")
            case "env":
                self.add("env", name)
            case "outside" if not self.is_own(name):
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
                    self.changed = "an installed package"
            case "begin":
                self.server_outdated = bool(self.changed)

    def _add_input(self, kind: str, name: str, stamp: str) -> None:
        path, real = self._paths.path(name), self.writes.real(name)
        dep = "file" if kind in ("read", "checked") else kind
        written = real in self.writes.names
        if dep == "file" and (real in self._generated or name in self._generated):
            if real in self.writes.altered and kind == "read":
                self.reads.add(name)
                self.needs.add(real)
            return  # it is stashed before the next run, or `SharedFiles` tracks it
        state = self.add(dep, name)
        if (dep, name) not in self.states:
            return
        if kind == "read" and state not in stamps.NO_CONTENT:
            self.reads.add(name)
        if kind == "read" and state == stamps.SPECIAL:
            self.uncacheable = f"it reads {name}, which is not an ordinary file"
        if dep == "file" and (not written or kind == "read"):
            self.needs.add(real)
        # The stamp is compared after the state was taken, so a match also validates the state.
        if kind in ("code", "link"):
            same = stamp == state
        elif kind == "modules":
            same = stamp == stamps.modules_stamp(path)
        else:
            sig, _, content = stamp.partition(" ")
            same = content in ("", self.snapshot.state("file", name))
            same = same and sig == stamps.signature(path)[0]
        if same:
            return
        if kind == "modules":
            written = any(real in (one, folder_of(one)) for one in self.writes.names)
        if not written and name not in self.writes.names:
            self.changed = self.changed or os.path.basename(name)
        elif state == stamps.FOLDER or kind == "link":
            del self.states[dep, name]  # it made the folder or the link itself
        elif kind != "modules":
            self.states[dep, name] = OVERWRITTEN

    def _add_listing(self, name: str, stamp: str) -> None:
        state, now = self.add("listing", name), stamps.listing(self._paths.path(name))
        (was, *before), (is_now, *after) = stamp.split("\0"), now.split("\0")
        real = self.writes.real(name)
        inside = "" if real == "." else real + (os.sep if os.path.isabs(real) else "/")
        differing = {inside + entry.partition("/")[0] for entry in set(before) ^ set(after)}
        differing.update([real] if was != is_now else [])
        if state not in ("", stamps.text_digest(now)) or differing - self.writes.names:
            self.changed = self.changed or os.path.basename(name)
        elif differing - self._generated and state:
            self.states["listing", name] = OVERWRITTEN

    def is_own(self, name: str) -> bool:
        """Whether the script made it, or made a temporary folder around it. Then it is no input."""
        if not self._made:
            return False
        if name in self._made or (name := self.writes.real(name)) in self._made:
            return True
        while name not in self._made and name != folder_of(name):
            name = folder_of(name)
        return name in self._made and self.writes.signature_of(name) == stamps.ABSENT

    def _add_packages(self) -> None:
        journal = self.writes.journal
        installed = {name for kind, name, _ in journal if kind == "installed"}
        distributions, loose = providers(installed, self.imports, self.snapshot)
        files = (name for kind, name, _ in journal if kind == "library")
        note_files(files, distributions, self.snapshot)
        for name in distributions:
            self.add("package", name)
            self.add("edits", name)
        if self.snapshot.last_edit > self._began > 0:  # the server imported the old module
            self.changed, self.server_outdated = "an installed package", True
        for path in loose:
            self.add("file", self._paths.name(path))

    def _scan_source(self) -> bool:
        """Add what only the source shows. Returns whether the code catches exceptions."""
        texts = {
            name: source.source_text(Path(self._paths.path(name)))
            for (kind, name), state in self.states.items()
            if kind == "code" or (name.endswith((".py", ".sql")) and name in self.reads)
            if state not in stamps.NO_CONTENT
        }
        kinds, uncacheable = source.scan(texts, self.imports, self._paths.root)
        for kind in kinds:
            self.add(kind)
        self.uncacheable = self.uncacheable or uncacheable
        return source.catches_errors("\n".join(texts.values()))
