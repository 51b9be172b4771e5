"""Write: the new site is put together beside the old one, then the two change places.

The old site is kept in the cache as the next build's starting point, so an edit to one lesson of
a thousand writes a few files.
"""

import shutil
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from lessonpress.cache.blobs import CACHE, Blob
from lessonpress.cache.memo import Memo
from lessonpress.outputs import Edition, Output
from lessonpress.write.exchange import exchange
from lessonpress.write.folders import Folder, remember_written, written_files
from lessonpress.write.marker import MARKER, foreign_files, make_marker

SET_ASIDE = f"{CACHE}/set-aside"


class Written(Struct, frozen=True):
    changed: bool = False
    set_aside: tuple[str, ...] = ()  # files in the old site that were not ours


def write(outputs: Iterable[Output], out: Path, edition: Edition, memo: Memo) -> Written:
    wanted = {}
    for output in outputs:
        if output.paid:
            raise AssertionError(f"{output.path} reached the write stage unsealed")
        wanted[output.path] = output.blob
    wanted[MARKER] = memo.call(make_marker, (edition, list(wanted)), Blob)
    known = written_files(memo.folder)
    current = Folder(out, known)
    if current.holds(wanted):
        return Written()
    foreign = foreign_files(current)
    for path in foreign:
        kept = memo.root / SET_ASIDE / path
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.unlink(missing_ok=True)
        shutil.copy2(out / path, kept, follow_symlinks=False)
    out.parent.mkdir(parents=True, exist_ok=True)
    # A folder can be renamed only within its own disk.
    same_disk = out.parent.stat().st_dev == memo.folder.stat().st_dev
    spare = memo.folder / "spare" if same_disk else out.with_name(f".{out.name}.lessonpress")
    shutil.rmtree(spare.with_name(f"{spare.name}-aside"), ignore_errors=True)
    try:
        staged = Folder(spare, known)
        staged.update(wanted, memo.shelf)
        remember_written(memo.folder, current, staged)
        exchange(spare, out)
    finally:
        if not same_disk:
            shutil.rmtree(spare, ignore_errors=True)
    return Written(True, tuple(foreign))
