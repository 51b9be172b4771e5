"""Cleans a cell's output for publishing: local paths, addresses, escape codes and length."""

import re
import sys
import tempfile
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from lessonpress.model.results import CellOutput

MOST_LINES = 400
MOST_CHARACTERS = 40_000
ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x07\x0b\x0c\x0e-\x1f\ud800-\udfff]")
ADDRESS = re.compile(r" at 0x[0-9a-fA-F]{6,}\b")


def sanitised(output: CellOutput, root: Path) -> CellOutput:
    if output.frame:
        header, rows = (
            tuple(tuple(_anonymous(text, root) for text in row) for row in grid)
            for grid in (output.frame.header, output.frame.rows)
        )
        return replace(output, frame=replace(output.frame, header=header, rows=rows))
    text = _shortened(_as_on_screen(output.text)) if output.kind == "text" else output.text
    return replace(output, text=_anonymous(text, root))


def _as_on_screen(text: str) -> str:
    """A progress line that rewrites itself leaves only its last state."""
    text = ESCAPES.sub("", text)
    text = re.sub("[^\n\b]?\b+", "", text) if "\b" in text else text
    lines = (line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
    return "\n".join(lines).strip("\n")


def _shortened(text: str) -> str:
    lines, half = text.split("\n"), MOST_LINES // 2
    if len(lines) > MOST_LINES:
        text = "\n".join([*lines[:half], "…", *lines[-half:]])
    half = MOST_CHARACTERS // 2
    if len(text) > MOST_CHARACTERS:
        # Cut between words: half of a path would get past the search for whole ones.
        text = f"{text[:half].rsplit(None, 1)[0]}\n…\n{text[-half:].split(None, 1)[-1]}"
    return text


def _anonymous(text: str, root: Path) -> str:
    if "/" in text or "\\" in text:
        for pattern, stand_in in _local_folders(root):
            text = pattern.sub(stand_in, text)
    return ADDRESS.sub("", text)


@cache
def _local_folders(root: Path) -> list[tuple[re.Pattern[str], str]]:
    folders = {Path(tempfile.gettempdir()): "…", Path.home(): "~", root.parent: "…"}
    folders |= {Path(sys.prefix): "…", Path(sys.base_prefix): "…", root: "."}
    patterns = []
    for folder in sorted(folders, key=lambda folder: -len(folder.parts)):
        if len(folder.parts) > 1:
            # On Windows a path is printed with either slash, and doubled in a repr.
            spelt = r"[/\\]+".join(map(re.escape, folder.as_posix().split("/")))
            patterns.append((re.compile(rf"(?<![\w.~…-]){spelt}(?![\w-])"), folders[folder]))
    return patterns
