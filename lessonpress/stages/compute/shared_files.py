"""Checks files that scripts write: they must be intact, and not depend on the order of runs."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from lessonpress.model.paths import LESSON_SUFFIXES
from lessonpress.model.problems import Problem
from lessonpress.runtime.watch.stamps import ABSENT, FOLDER
from lessonpress.stages.compute.dependencies import Dependency, Snapshot
from lessonpress.stages.compute.store import AUTHORS, Entry
lazy from lessonpress.stages.compute.source import numbered_lines

_HINT = "give each script a file name of its own"
_NOT_MADE = "have each script change a copy; or, if scripts made the file, delete it once"
_TOO_EARLY = "read it in a lesson after the last that changes it, or give each a file of its own"


class SharedFiles:
    def __init__(self, entries: Mapping[str, Entry]) -> None:
        """The entries are in the order of their lessons."""
        self._entries = entries
        self._place = {path: number for number, path in enumerate(entries)}
        self._writers: dict[str, dict[str, Entry]] = defaultdict(dict)
        for path, entry in entries.items():
            for name in entry.writes:
                self._writers[name][path] = entry

    def replays(self, due: Collection[str], snapshot: Snapshot) -> Iterator[tuple[str, list[str]]]:
        """Each file that must be made again from nothing, and the scripts to run for it, in order.

        That is so when a script that builds on it is due, or did not find what the one before left.
        """
        for name, writers in self._writers.items():
            if self._is_chain(name) and not self._chain_is_valid(name, due, snapshot):
                yield name, list(writers)
        for path, entry in self._entries.items():
            for name, tried in entry.optional_inputs.items():
                # In a clean checkout it runs before the file is there, and might make it itself.
                scripts = sorted({path, *self._writers.get(name, ())}, key=self._place.__getitem__)
                if not tried and path == scripts[0] != scripts[-1] and path not in due:
                    yield name, scripts

    def _is_chain(self, name: str) -> bool:
        """Whether scripts modify the file in turn, and its content can reach a page."""
        writers = self._writers[name].values()
        builders = [one for one in writers if name in one.built_on]
        if not builders or any(one.built_on[name] == AUTHORS for one in builders):
            return False
        return any(name not in one.logs for one in builders) or any(
            one.unwatched or name in one.needs for one in self._entries.values()
        )

    def _chain_is_valid(self, name: str, due: Collection[str], snapshot: Snapshot) -> bool:
        writers, state = self._writers[name], ABSENT
        for path, entry in writers.items():
            adds = len(writers) > 1 or name in entry.logs  # so running it alone would add twice
            if entry.built_on.get(name, state) != state or (path in due and adds):
                return False
            state = entry.writes[name]
        return len(writers) == 1 or state in (FOLDER, snapshot.state("file", name))

    def lost(self, entry: Entry, snapshot: Snapshot, unavailable: Collection[str]) -> str:
        """Why the script must write its files again, if it must. Any writer's content will do."""
        for name, left in entry.writes.items():
            if os.path.isabs(name) and not any(name in e.needs for e in self._entries.values()):
                continue
            now = snapshot.state("file", name)
            if name not in unavailable and all(
                now != writer.writes[name] for writer in self._writers[name].values()
            ):
                return Dependency("file", name, left).describe_change(now)
        return ""

    def conflicts(self, root: Path) -> dict[str, Problem]:
        """By script: a file in use whose content depends on which script ran last."""
        found: dict[str, Problem] = {}
        for name, by_path in sorted(self._writers.items()):
            writers = by_path.values()
            scripts = sorted({writer.script for writer in writers})
            if len(scripts) < 2 or all(writer.writes[name] == FOLDER for writer in writers):
                continue
            differ = len({writer.writes[name] for writer in writers}) > 1
            readers = {
                path: entry
                for path, entry in self._entries.items()
                if name in entry.needs and (differ or name in entry.writes)
            }
            hint = _NOT_MADE if any(w.built_on.get(name) == AUTHORS for w in writers) else _HINT
            if self._is_chain(name):  # its writers run in order, so only an early reader is misled
                last, hint, differ = max(map(self._place.__getitem__, by_path)), _TOO_EARLY, False
                early = (path for path in readers if self._place[path] < last)
                readers = {path: readers[path] for path in early if path not in by_path}
            together = f"{', '.join(scripts[:-1])} and {scripts[-1]}"
            written = f"{name} is written by {'both ' * (len(scripts) == 2)}{together}"
            for path, entry in readers.items():
                message = f"{written}, so what this script reads depends on which ran last"
                found.setdefault(path, _problem(root, entry.script, name, message, hint))
            if differ and not readers and (page := next(_showing(root, name), "")):
                message = f"{written}, so what {page} shows depends on which ran last"
                found.setdefault(scripts[-1], _problem(root, scripts[-1], name, message, hint))
        return found


def _showing(root: Path, name: str) -> Iterator[str]:
    """The pages that publish the file."""
    if name.startswith("templates/"):
        yield "the site"
    elif name.startswith("content/"):
        link = rf"""(\]\(|\]: |(src|href)=\\?["']?)[^\n)]*{re.escape(os.path.basename(name))}"""
        for file in sorted((root / "content").rglob("*")):
            is_lesson = file.suffix.lower() in LESSON_SUFFIXES and file.is_file()
            if is_lesson and re.search(link, file.read_text("utf-8", "replace")):
                yield file.relative_to(root).as_posix()


def _problem(root: Path, script: str, name: str, message: str, hint: str) -> Problem:
    """At the first line that names the file."""
    word = os.path.basename(name)
    places = ((cell, line) for cell, line, text in numbered_lines(root / script) if word in text)
    cell, line = next(places, (0, 1))
    return Problem(script, line, message, hint, cell=cell)
