"""What a script's result depends on, and the current state of each dependency."""

import os
import sys
import time
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from lessonpress.runtime.watch import stamps
from lessonpress.runtime.watch.paths import PACKAGE, ProjectPaths, is_site, is_standard
from lessonpress.stages.compute.digests import Digests
from lessonpress.stages.compute.environment import script_environment, search_path
from lessonpress.stages.compute.library_files import LibraryFiles

INSTALLED = "<installed>"  # as a folder's name: the interpreter's whole import path
UNSET = "unset"
OVERWRITTEN = "overwritten"  # the state of an input that the script itself went on to change

_REASONS = {
    "python": "Python changed",
    "runtime": "Lessonpress changed",
    "location": "the project has moved",
    "date": "the date changed",
    "zone": "the time zone changed",
}


class Dependency(Struct, frozen=True, array_like=True, gc=False):
    kind: str  # see `Snapshot._observe`
    name: str
    state: str

    def describe_change(self, now: str) -> str:
        """Why a script has to run, in the words shown to the author."""
        name = os.path.basename(self.name)
        if self.state == OVERWRITTEN:
            return f"it changed {name}, which it also reads"
        match self.kind:
            case "code":
                return "its code changed"
            case "listing":
                return f"the files in {self.name}/ changed"
            case "modules":
                differing = set(self.state.split()) ^ set(now.split())
                module = min(differing, default="").partition("=")[0]
                there = f" {module}=" in f" {now}"
                if self.name == INSTALLED:
                    return f"{module} was {'installed' if there else 'uninstalled'}"
                return f"the module {module} in {self.name}/ {'is new' if there else 'was removed'}"
            case "env":
                return "the environment changed" if name == "*" else f"${name} changed"
            case "link":
                return f"the link {name} changed"
            case "edits":
                return f"a file of the package {name.replace('_', '-')} changed"
            case "package":
                name = f"the package {name.replace('_', '-')}"
        if self.kind in _REASONS:
            return _REASONS[self.kind]
        if stamps.ABSENT in (self.state, now):
            return f"{name} {'was removed' if now == stamps.ABSENT else 'is new'}"
        return f"{name} changed"


class Snapshot:
    """The current state of files, packages and so on. It caches: make a new one to look again."""

    def __init__(self, root: Path, digests: Digests, library_files: LibraryFiles) -> None:
        self.paths, self._env = ProjectPaths(str(root), search_path()), script_environment()
        self.digests, self.library_files = digests, library_files
        self.last_edit = 0  # the latest edit to an installed file checked so far
        self._states: dict[tuple[str, str], str] = {}
        self._modules: dict[str, dict[str, str]] = {}

    def state(self, kind: str, name: str, imports: frozenset[str] = frozenset()) -> str:
        if kind == "modules":
            # Only the names that the script looked for: any other new module changes nothing.
            found = self._modules_in(name)
            return " ".join([f"{key}={found[key]}" for key in sorted(imports.intersection(found))])
        if (kind, name) not in self._states:
            self._states[kind, name] = self._observe(kind, name)
        return self._states[kind, name]

    def _observe(self, kind: str, name: str) -> str:
        match kind:
            case "code":
                return self.digests.code(self.paths.path(name))
            case "file":
                return self.digests.content(self.paths.path(name))
            case "listing":
                return stamps.text_digest(stamps.listing(self.paths.path(name)))
            case "link":
                return stamps.link_stamp(self.paths, self.paths.path(name))
            case "edits":
                return self._edits(name)
            case "package":
                return self._version(name)
            case "env":
                return self._variable(name)
            case "python":
                return f"{sys.implementation.name} {sys.version.split()[0]} {sys.platform}"
            case "runtime":
                files = [f"{PACKAGE}/{file}" for file in stamps.runtime_files()]
                return stamps.text_digest(*map(self.digests.content, files))
            case "location":
                return stamps.text_digest(self.paths.root)
            case "date":
                return f"{time.strftime('%Y-%m-%d')} {time.gmtime().tm_yday}"  # here, and in UTC
            case "zone":
                return f"{time.tzname} {time.timezone} {time.altzone}"
        return ""

    @cached_property
    def distributions(self) -> dict[str, str]:
        """Each installed package's `-info` folder. Its name holds the version."""
        return {
            distribution_name(entry.name): entry.path
            for folder in reversed(self.paths.search)
            if not is_standard(folder)
            for entry in stamps.entries(folder)
            if entry.name.endswith((".dist-info", ".egg-info"))
        }

    def _version(self, name: str) -> str:
        if not (folder := self.distributions.get(name)):
            return stamps.ABSENT
        state = os.path.basename(folder)
        if folder.endswith(".egg-info"):
            return state + self.digests.content(f"{folder}/PKG-INFO")
        # Installed from git or a folder, so the code can change while the version does not.
        if os.access(f"{folder}/direct_url.json", os.F_OK):
            return state + self.digests.content(f"{folder}/RECORD")
        return state

    def _edits(self, name: str) -> str:
        folder = self.distributions.get(name)
        if not folder or (edited := self.library_files.edited(folder)) is None:
            return stamps.ABSENT
        now = time.time_ns()
        self.last_edit = max([self.last_edit, *(at for at in edited.values() if at <= now)])
        return stamps.text_digest(*map(self.digests.content, edited))

    def _variable(self, name: str) -> str:
        # A digest, because a value may be a secret and the cache gets copied.
        if name == "*":
            return stamps.text_digest(str(sorted(self._env.items())))
        value = self._env.get(name.upper() if sys.platform == "win32" else name)
        return UNSET if value is None else stamps.text_digest(name, value)

    def _modules_in(self, name: str) -> dict[str, str]:
        if name not in self._modules:
            installed = name == INSTALLED
            found = self._installed() if installed else stamps.modules_in(self.paths.path(name))
            self._modules[name] = found
        return self._modules[name]

    def _installed(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for folder in self.paths.search:
            if not is_standard(folder):
                place = "" if is_site(folder) else stamps.text_digest(self.paths.name(folder))
                for name, form in stamps.modules_in(folder).items():
                    found[name] = found.get(name, "") + place + form
        found.pop("lessonpress", None)  # covered by the "runtime" dependency
        return found


def distribution_name(info_folder: str) -> str:
    return info_folder.rpartition(".")[0].partition("-")[0].lower()
