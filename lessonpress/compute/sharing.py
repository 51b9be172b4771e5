"""The files that scripts leave: each must stay as left, and have one meaning to its readers."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from lessonpress.compute.facts import Fact, Survey
from lessonpress.compute.store import Entry
from lessonpress.problems import Problem

_HINT = "give each script a file name of its own"


class Sharing:
    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self._entries = entries
        self._writers: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries.values():
            for name in entry.writes:
                self._writers[name].append(entry)

    def lost(self, entry: Entry, survey: Survey) -> str:
        """Why the script must write its files again, if it must. Any writer's content will do."""
        for name, left in entry.writes.items():
            if os.path.isabs(name) and not any(name in e.needs for e in self._entries.values()):
                continue
            now = survey.state("file", name, entry.imports)
            if all(now != writer.writes[name] for writer in self._writers[name]):
                from lessonpress.compute.reasons import why

                return why(Fact("file", name, left), now)
        return ""

    def conflicts(self, root: Path) -> dict[str, Problem]:
        """By script: a file in use whose content depends on which script ran last."""
        found: dict[str, Problem] = {}
        for name, writers in sorted(self._writers.items()):
            scripts = sorted({writer.script for writer in writers})
            if len(scripts) < 2:
                continue
            differ = len({writer.writes[name] for writer in writers}) > 1
            readers = {
                path: entry
                for path, entry in self._entries.items()
                if name in entry.needs and (differ or name in entry.writes)
            }
            together = f"{', '.join(scripts[:-1])} and {scripts[-1]}"
            written = f"{name} is written by {'both ' * (len(scripts) == 2)}{together}"
            for path, entry in readers.items():
                message = f"{written}, so what this script reads depends on which ran last"
                found.setdefault(path, _problem(root, entry.script, name, message))
            if differ and not readers and (page := next(_showing(root, name), "")):
                message = f"{written}, so what {page} shows depends on which ran last"
                found.setdefault(scripts[-1], _problem(root, scripts[-1], name, message))
        return found


def _showing(root: Path, name: str) -> Iterator[str]:
    """The pages that publish the file."""
    if name.startswith("templates/"):
        yield "the site"
    elif name.startswith("content/"):
        link = rf"""(\]\(|\]: |(src|href)=\\?["']?)[^\n)]*{re.escape(os.path.basename(name))}"""
        for file in sorted((root / "content").rglob("*")):
            is_lesson = file.suffix.lower() in (".md", ".ipynb") and file.is_file()
            if is_lesson and re.search(link, file.read_text("utf-8", "replace")):
                yield file.relative_to(root).as_posix()


def _problem(root: Path, script: str, name: str, message: str) -> Problem:
    """At the first line that names the file."""
    from lessonpress.compute.wants import numbered_lines

    word = os.path.basename(name)
    places = ((cell, line) for cell, line, text in numbered_lines(root / script) if word in text)
    cell, line = next(places, (0, 1))
    return Problem(script, line, message, _HINT, cell=cell)
