"""Lays a project's `templates/` over the default theme, and bundles the CSS and JavaScript."""

import json

from msgspec import Struct

from lessonpress.cache.blobs import Blob, Shelf, digest
from lessonpress.load.sources import Source, is_litter
from lessonpress.notes import Notes
from lessonpress.outputs import Output, Rendered
from lessonpress.problems import Failed, Origin, Problem, nearest
from lessonpress.site import DEFAULT_THEME, Theme
lazy from lessonpress.parse.yaml_text import read_mapping


class Assets(Struct, frozen=True):
    theme: Blob
    version: str
    pages: tuple[str, ...]  # the names of the project's own page templates
    rendered: Rendered


def prepare_theme(sources: tuple[Source, ...], shelf: Shelf) -> Assets:
    own = {source.path.removeprefix("templates/"): source for source in sources}
    files = _default_files() | own
    problems: list[Problem] = []

    def text(source: Source) -> str:
        try:
            return source.text()
        except Failed as failed:
            problems.extend(failed.problems)
            return ""

    def bundle(folder: str) -> str:
        # A project's new files come last, so that its variables and rules win.
        return "\n".join(text(source) for name, source in files.items() if name.startswith(folder))

    words = _words(DEFAULT_THEME.joinpath("words.yml").read_text("utf-8"), {}, problems)
    for name in own.keys() & {"words.yml", "words.yaml"}:
        words |= _words(text(own[name]), words, problems, own[name].path)
    script = f"const LessonpressWords = {json.dumps(words)};\n{bundle('js/')}"
    published = {
        "assets/site.css": bundle("css/").encode(),
        "assets/site.js": script.encode(),
    }
    for name, source in files.items():
        if name.startswith(("assets/", "static/")):
            published[name.removeprefix("static/")] = source.data
    templates = {
        name: text(source)
        for name, source in own.items()
        if name.endswith((".html", ".xml")) and not name.startswith("static/")
    }
    outputs = tuple(Output(path, shelf.put(data)) for path, data in published.items())
    return Assets(
        shelf.store(Theme(templates, words)),
        digest("".join(output.blob.digest for output in outputs).encode())[:8],
        tuple(name for name in templates if name.startswith("pages/")),
        Rendered(outputs, tuple(problems)),
    )


def _default_files() -> dict[str, Source]:
    paths = (path for path in DEFAULT_THEME.glob("*/*.*") if not is_litter(path.name))
    named = sorted((path.relative_to(DEFAULT_THEME).as_posix(), path) for path in paths)
    return {name: Source(name, path.read_bytes()) for name, path in named}


def _words(
    text: str, known: dict[str, str], problems: list[Problem], path: str = "words.yml"
) -> dict[str, str]:
    notes, words = Notes(Origin(path)), {}
    for key, (line, value) in (read_mapping(text, notes) or {}).items():
        if known and key not in known:
            notes.add(line, f'the theme has no words named "{key}"', nearest(key, known))
        elif not isinstance(value, str):
            notes.add(line, f'"{key}" must be text', "put text that starts with { in quotes")
        else:
            words[key] = value
    problems += notes.problems
    return words
