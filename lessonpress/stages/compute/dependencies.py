"""What a result depends on, and how each of those things stands now."""

import os
import sys
import time
from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct

from lessonpress.runtime.watch import stamps
from lessonpress.runtime.watch.paths import PACKAGE, ProjectPaths, is_site, is_standard
from lessonpress.stages.compute.digests import Digests
from lessonpress.stages.compute.library_files import LibraryFiles

INSTALLED = "<installed>"  # as a folder's name: the interpreter's whole import path
UNSET = "unset"
OVERWRITTEN = "overwritten"  # the state of an input that the script itself went on to change


class Dependency(Struct, frozen=True, array_like=True, gc=False):
    kind: str  # see `Survey._observe`
    name: str
    state: str


class Snapshot:
    """One look at the machine. Each answer is remembered, so make a new one to look again."""

    def __init__(
        self,
        paths: ProjectPaths,
        env: Mapping[str, str],
        digests: Digests,
        library_files: LibraryFiles,
    ) -> None:
        self.paths, self.digests, self._env, self.library_files = paths, digests, env, library_files
        self.last_edit = 0  # of the installed files that have been looked at
        self._states: dict[tuple[str, str], str] = {}
        self._modules: dict[str, dict[str, str]] = {}

    def state(self, kind: str, name: str, imports: frozenset[str]) -> str:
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
        if os.access(f"{folder}/direct_url.json", os.F_OK):  # from git or a folder: one version,
            return state + self.digests.content(f"{folder}/RECORD")  # many contents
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
        found.pop("lessonpress", None)  # the recorder is followed by its content
        return found


def distribution_name(info_folder: str) -> str:
    return info_folder.rpartition(".")[0].partition("-")[0].lower()
