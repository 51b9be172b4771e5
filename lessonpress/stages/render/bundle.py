"""Lays a project's `templates/` over the default theme, and bundles the CSS and JavaScript."""

import json
import re
from pathlib import Path

from msgspec import Struct

from lessonpress.cache.blobs import Blob, BlobStore, digest
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.outputs import Output, Rendered
from lessonpress.model.problems import Failed, Origin, Problem, nearest
from lessonpress.model.site import Theme
from lessonpress.model.sources import Source
lazy from lessonpress.blocks import BLOCKS
lazy from lessonpress.syntax.yaml_text import read_mapping
lazy from lessonpress.theme.files import theme_files, word_files
lazy from lessonpress.theme.order import AFTER_BLOCKS, BEFORE_BLOCKS

# Comments that have their lines to themselves. Only the theme's are dropped: in a project's
# files, such a line could be a licence, or part of a string.
_COMMENT_LINES = re.compile(r"^ *(//.*|/\*([^*]|\*(?!/))*\*/)\n", re.MULTILINE)


class Assets(Struct, frozen=True):
    theme: Blob
    version: str
    pages: dict[str, str]  # as in `Site`
    rendered: Rendered


def prepare_theme(sources: tuple[Source, ...], blobs: BlobStore) -> Assets:
    own = {source.path.removeprefix("templates/"): source for source in sources}
    files = {
        name: Source(name, Path(path).read_bytes()) for name, path in theme_files().items()
    } | own
    problems: list[Problem] = []

    def text(source: Source) -> str:
        try:
            return source.text()
        except Failed as failed:
            problems.extend(failed.problems)
            return ""

    def bundle(kind: str) -> str:
        blocks = (name for block in BLOCKS.values() for name in block.assets)
        ours = (f"{kind}/{n}" for n in (*BEFORE_BLOCKS, *blocks, *AFTER_BLOCKS) if n.endswith(kind))
        # A project's new files come last, so that its variables and rules win.
        names = dict.fromkeys([*ours, *(name for name in own if name.startswith(f"{kind}/"))])
        return "\n".join(
            text(own[name]) if name in own else _COMMENT_LINES.sub("", text(files[name]))
            for name in names
        )

    words = _words("".join(path.read_text("utf-8") for path in word_files()), {}, problems)
    for name in own.keys() & {"words.yml", "words.yaml"}:
        words |= _words(text(own[name]), words, problems, own[name].path)
    script = f"const LessonpressWords = {json.dumps(words)};\n{bundle('js')}"
    published = {
        "assets/site.css": bundle("css").encode(),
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
    outputs = tuple(Output(path, blobs.put(data)) for path, data in published.items())
    return Assets(
        blobs.store(Theme(templates, words)),
        digest("".join(output.blob.digest for output in outputs).encode())[:8],
        {name: f"{page[1]}/" for name in templates if (page := re.match(r"pages/(.*)\.", name))},
        Rendered(outputs, tuple(problems)),
    )


def _words(
    text: str, known: dict[str, str], problems: list[Problem], path: str = "words.yml"
) -> dict[str, str]:
    report, words = Diagnostics(Origin(path)), {}
    for key, (line, value) in (read_mapping(text, report) or {}).items():
        if known and key not in known:
            report.add(line, f'the theme has no words named "{key}"', nearest(key, known))
        elif not isinstance(value, str):
            report.add(line, f'"{key}" must be text', "put text that starts with { in quotes")
        else:
            words[key] = value
    problems += report.problems
    return words
