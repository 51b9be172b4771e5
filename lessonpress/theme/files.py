"""The default theme's files, those in the blocks' folders among them."""

import os
from functools import cache
from pathlib import Path

from lessonpress.model.sources import is_litter

_THEME = Path(__file__).parent
_BLOCKS = _THEME.parent / "blocks"
_FOLDERS = {"html": "blocks", "css": "css", "js": "js"}


@cache
def theme_files() -> dict[str, str]:
    """Each by the name that a file in a project's `templates/` needs in order to replace it."""
    # Every edit comes through here, and a `Path` for each file is slow.
    files = {}
    for folder in ("assets", "css", "js", "templates", "templates/blocks"):
        for entry in os.scandir(_THEME / folder):
            if "." in entry.name:
                files[f"{folder}/{entry.name}".removeprefix("templates/")] = entry.path
    for folder, _, names in os.walk(_BLOCKS):
        for name in names:
            if kind := _FOLDERS.get(name.rpartition(".")[2]):
                files[f"{kind}/{name}"] = f"{folder}{os.sep}{name}"
    return {name: files[name] for name in sorted(files) if not is_litter(name.rpartition("/")[2])}


def word_files() -> list[Path]:
    return [_THEME / "words.yml", *sorted(_BLOCKS.glob("*/words.yml"))]
