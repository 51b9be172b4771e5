"""The file that says a folder is ours, and which files in it we wrote."""

from contextlib import suppress
from pathlib import Path

from lessonpress.cache.blobs import Blob, Shelf
from lessonpress.load.sources import LITTER
from lessonpress.outputs import SEALED, Edition
from lessonpress.write.folders import Folder

MARKER = ".lessonpress-site"


def heading(edition: Edition) -> str:
    return f"Lessonpress made this folder ({edition}), and each build replaces it. It wrote:"


def make_marker(job: tuple[Edition, list[str]], shelf: Shelf) -> Blob:
    edition, paths = job
    # Sealed files are all ours, and left off: no public file may change with paid text.
    listed = sorted(path for path in paths if not path.startswith(SEALED))
    return shelf.put("\n".join([heading(edition), *listed, ""]).encode())


def read_marker(folder: Path) -> list[str]:
    """Its heading, then the paths; nothing if it is gone."""
    with suppress(OSError):
        return (folder / MARKER).read_text("utf-8", "replace").split("\n")
    return []


def foreign_files(folder: Folder) -> list[str]:
    """The files that someone else put there. The cache vouches for ours if the marker cannot."""
    unknown = [path for path, (_, digest) in folder.files.items() if not digest]
    ours = set(read_marker(Path(folder.path))) if unknown else set()
    return sorted(
        path
        for path in unknown
        if not (ours and (path in ours or path.startswith((MARKER, SEALED))))
        and Path(path).name not in LITTER
    )
