"""The default theme's files, those in the blocks' folders among them."""

from functools import cache
from pathlib import Path

from lessonpress.model.sources import is_litter

_THEME = Path(__file__).parent
_BLOCKS = _THEME.parent / "blocks"
_FOLDERS = {".html": "blocks", ".css": "css", ".js": "js"}


@cache
def theme_files() -> dict[str, Path]:
    """Each by the name that a file in a project's `templates/` needs in order to replace it."""
    files = {
        path.relative_to(_THEME).as_posix().removeprefix("templates/"): path
        for folder in ("assets", "css", "js", "templates")
        for path in (_THEME / folder).rglob("*.*")
    }
    for path in _BLOCKS.glob("*/*.*"):
        if path.suffix in _FOLDERS:
            files[f"{_FOLDERS[path.suffix]}/{path.name}"] = path
    return {name: path for name, path in sorted(files.items()) if not is_litter(path.name)}


def word_files() -> list[Path]:
    return [_THEME / "words.yml", *sorted(_BLOCKS.glob("*/words.yml"))]
