"""Turns a run's journal into facts, and checks that none of them moved while it ran."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from lessonpress.compute import signs
from lessonpress.compute.environment import ALWAYS_READ
from lessonpress.compute.facts import INSTALLED, OVERWRITTEN, Fact, Survey
from lessonpress.compute.packages import providers
from lessonpress.compute.wants import source_text
from lessonpress.results import Glimpses, Touches
from lessonpress.script.watch import stamps

_UNNAMEABLE = re.compile("[\ud800-\udfff]")
_ORDER = ("python", "recorder", "code", "package", "file")  # the first change found is the reason


class Settlement:
    def __init__(self, journal: list[tuple[str, str, str]], survey: Survey) -> None:
        self._survey, self._territory = survey, survey.territory
        self.imports = frozenset(name for kind, name, _ in journal if kind == "import")
        self.always = ""
        self.hosts: list[str] = []
        self.moved = ""  # an input that changed during the run
        self.parent_outdated = False
        self._facts: dict[tuple[str, str], str] = {}
        self._reads: set[str] = set()
        self._looks = {(kind, name) for kind, name, _ in journal if kind in ("seen", "listing")}
        self._cell = 0
        self._touches: dict[str, list[int | str]] = defaultdict(list)
        self._made: set[str] = set()  # up to the line in hand
        self._makes = {name for kind, name, _ in journal if kind == "made"}
        self._written = {name for kind, name, _ in journal if kind in ("made", "changed")}
        for kind, name, stamp in journal:
            self._take(kind, name, stamp)
        self._add_packages({name for kind, name, _ in journal if kind == "installed"})
        self._add_outputs()
        self._read_code()
        for kind, name in (("python", ""), ("recorder", ""), ("modules", INSTALLED)):
            self.add(kind, name)
        for name in ALWAYS_READ:
            self.add("env", name)

    def facts(self) -> list[Fact]:
        facts = [Fact(kind, name, state) for (kind, name), state in self._facts.items()]
        return sorted(facts, key=lambda fact: (*_ORDER, fact.kind).index(fact.kind))

    def reads(self) -> tuple[str, ...]:
        """The project's files that were opened, other than the script, which a pool reads too."""
        inside = (name for name in self._reads if not os.path.isabs(name))
        return tuple(sorted(name for name in inside if ("code", name) not in self._facts))

    def glimpses(self) -> Glimpses:
        def inputs(names: Iterable[str]) -> tuple[str, ...]:
            unread = (name for name in {*names} - self._reads if not os.path.isabs(name))
            named = (name for name in unread if not _UNNAMEABLE.search(name))
            return tuple(sorted(name for name in named if not self._is_own(name)))

        listed = (
            f"{name}/{entry.name}".removeprefix("./")
            for kind, name in self._looks
            if kind == "listing" and not os.path.isabs(name)
            for entry in stamps.entries(self._territory.path(name))
            if entry.name != "__pycache__"
        )
        probed = (name for _, name in self._looks if ("code", name) not in self._facts)
        return Glimpses(inputs(probed), inputs(listed))

    def touches(self) -> Touches:
        return {
            name: tuple(dict.fromkeys(users))
            for name, users in sorted(self._touches.items())
            if not _UNNAMEABLE.search(" ".join([name, *map(str, users)]))
        }

    def add(self, kind: str, name: str = "") -> str:
        if _UNNAMEABLE.search(name):
            self.always = "it reads a file whose name is not in this system's encoding"
            return ""
        state = self._survey.state(kind, name, self.imports)
        return self._facts.setdefault((kind, name), state)

    def _take(self, kind: str, name: str, stamp: str) -> None:
        match kind:
            case "cell":
                self._cell = int(name)
            case "touch":
                self._touches[name].append(self._cell)
            case "brings":
                helper, _, touched = name.partition("\0")
                self._touches[touched].append(helper)
            case "made":
                self._made.add(name)
            case "code" | "read" | "seen" | "listing" | "modules" if not self._is_own(name):
                self._add_input(kind, name, stamp)
            case "probed" if name not in self._makes and not self._is_own(name):
                self._add_input("seen", name, stamp)  # and not just a look before writing there
            case "database" if not self._is_own(name):
                self.add("file", f"{name}-wal")
            case "env":
                self.add("env", name)
            case "outside" if not self._is_own(name):
                self.add("place")
                self.add("env", "HOME")
            case "unseen":
                self.always = f"it {name}, whose reads cannot be seen"
            case "network":
                self.hosts.append(name)
                self.always = "it reads from the network"
            case "installation" if stamp != stamps.installation_stamp(self._territory):
                self.moved = "an installed package"
            case "begin":
                self.parent_outdated = bool(self.moved)

    def _add_input(self, kind: str, name: str, stamp: str) -> None:
        path = self._territory.path(name)
        fact = "file" if kind in ("read", "seen") else kind
        if not (state := self.add(fact, name)) and fact != "modules":
            return
        if kind == "read" and state not in stamps.NO_CONTENT:
            self._reads.add(name)
        if kind == "read" and state == stamps.SPECIAL:
            self.always = f"it reads {name}, which is not an ordinary file"
        # Looked at after the state was taken: if it is as the script found it, so was the state.
        if kind in ("listing", "code"):
            same = stamp == state
        elif kind == "modules":
            same = stamp == stamps.modules_stamp(path)
        else:
            mark, _, content = stamp.partition(" ")
            same = content in ("", self._survey.state("file", name, self.imports))
            same = same and mark == stamps.signature(path)[0]
        if same:
            return
        own = any(name in (written, _folder_of(written)) for written in self._written)
        if not own:
            self.moved = self.moved or os.path.basename(name)
        elif kind == "seen" and state == stamps.FOLDER:
            del self._facts[fact, name]  # it made sure of a folder to write in
        elif kind != "modules":
            self._facts[fact, name] = OVERWRITTEN

    def _is_own(self, name: str) -> bool:
        """Whether the script made it first, so that it is no input."""
        while self._made and name not in self._made and name != _folder_of(name):
            name = _folder_of(name)
        return name in self._made

    def _add_outputs(self) -> None:
        """Another script may read what this one wrote, so it must stay as it was left."""
        for name in sorted(self._made):
            left = stamps.signature(self._territory.path(name))[0] != stamps.ABSENT
            if left and not os.path.isabs(name):
                self.add("output", name)

    def _add_packages(self, installed: set[str]) -> None:
        distributions, loose = providers(installed, self.imports, self._survey)
        for name in distributions:
            self.add("package", name)
        for path in loose:
            self.add("file", self._territory.name(path))

    def _read_code(self) -> None:
        # As one text, since a helper may list the folder whose sizes the script adds up.
        code = "\n".join(
            source_text(Path(self._territory.path(name)))
            for (kind, name), state in self._facts.items()
            if kind == "code" or (name.endswith((".py", ".sql")) and name in self._reads)
            if state not in stamps.NO_CONTENT
        )
        for kind in signs.asked_of_the_clock(code):
            self.add(kind)
        if self._territory.root in code:
            self.add("place")
        if reason := signs.unseen(code, self.imports):
            self.always = self.always or f"it {reason}, which cannot be followed"


def _folder_of(name: str) -> str:
    return os.path.dirname(name) or "."
