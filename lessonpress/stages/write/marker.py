"""The file that says a folder is ours, and which files in it we wrote."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from lessonpress.cache.blobs import Blob, BlobStore
from lessonpress.cache.memo import Memo
from lessonpress.model.outputs import SEALED, Edition
from lessonpress.model.sources import LITTER
from lessonpress.stages.write.folders import Folder

MARKER = ".lessonpress-site"
_UNLISTED = rf"{re.escape(MARKER)}|{SEALED}(slots|[0-9a-f]{{16}}/[0-9a-f]{{32}})\.bin"


def heading(edition: Edition) -> str:
    return f"Lessonpress made this folder ({edition}), and each build replaces it. It wrote:"


def make_marker(files: Mapping[str, Blob], edition: Edition, memo: Memo) -> Blob:
    # `_UNLISTED` matches sealed files instead: this public file must not vary with paid text.
    listed = {path: blob.digest for path, blob in files.items() if not path.startswith(SEALED)}
    return memo.call(_marker, (edition, listed), Blob)


def _marker(job: tuple[Edition, dict[str, str]], blobs: BlobStore) -> Blob:
    edition, digests = job
    lines = (f"{path}\t{digests[path]}" for path in sorted(digests))
    return blobs.put("\n".join([heading(edition), *lines, ""]).encode())


def read_marker(folder: Path) -> list[str]:
    """Its heading, then a line for each file; nothing if it is gone."""
    with suppress(OSError):
        return (folder / MARKER).read_text("utf-8", "replace").split("\n")
    return []


def authors_files(folder: Folder) -> tuple[list[str], list[str]]:
    """The files that someone added, and those of ours that someone edited or replaced."""
    unknown = [path for path, file in folder.files.items() if not file.digest]
    lines = read_marker(Path(folder.path)) if unknown else []
    ours = {path: digest for path, _, digest in (line.partition("\t") for line in lines)}
    added, edited = [], []
    for path in sorted(unknown):
        if Path(path).name in LITTER or (ours and re.fullmatch(_UNLISTED, path)):
            continue
        if path not in ours:
            added.append(path)
        elif ours[path] and ours[path] != folder.digest(path):
            edited.append(path)
    return added, edited
