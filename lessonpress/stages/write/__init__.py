"""Write: stage the new site beside the old one, then swap the two.

The old site is kept in the cache as the next build's starting point, so an edit to one lesson of
a thousand writes a few files.
"""

import shutil
import time
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from lessonpress.cache.memo import Memo
from lessonpress.model.outputs import Edition, Output
from lessonpress.stages.write.backup import set_aside
from lessonpress.stages.write.exchange import exchange
from lessonpress.stages.write.folders import Folder, keep_record, read_record
from lessonpress.stages.write.marker import MARKER, authors_files, make_marker


class Written(Struct, frozen=True):
    changed: bool = False
    set_aside: tuple[str, ...] = ()  # the author's files in the old site
    kept_in: str = ""  # the folder that has them now


def write(outputs: Iterable[Output], out: Path, edition: Edition, memo: Memo) -> Written:
    wanted = {}
    for output in outputs:
        if output.product:
            raise AssertionError(f"{output.path} reached the write stage unsealed")
        wanted[output.path] = output.blob
    wanted[MARKER] = make_marker(wanted, edition, memo)
    record = read_record(memo.folder)
    current = Folder(out, record)
    if current.holds(wanted):
        return Written()
    added, edited = authors_files(current)
    theirs = (*added, *edited)
    kept_in = set_aside(theirs, out, memo.root) if theirs else ""
    # A server sends a file again only if its date is a whole second later than the reader's copy.
    served = (current.files[path].date for path in current.files.keys() & wanted.keys())
    now = max(int(time.time()), record.date + 1, max(served, default=0) + 1)
    dates = {
        path: current.files[path].date if current.digest(path) == blob.digest else now
        for path, blob in wanted.items()
    }
    out.parent.mkdir(parents=True, exist_ok=True)
    # A folder can be renamed only within its own disk.
    same_disk = out.parent.stat().st_dev == memo.folder.stat().st_dev
    spare = memo.folder / "spare" if same_disk else out.with_name(f".{out.name}.lessonpress")
    shutil.rmtree(spare.with_name(f"{spare.name}-aside"), ignore_errors=True)
    try:
        staged = Folder(spare, record)
        staged.update(wanted, dates, memo.blobs)
        keep_record(memo.folder, now, current, staged)
        exchange(spare, out)
    finally:
        if not same_disk:
            shutil.rmtree(spare, ignore_errors=True)
    return Written(True, theirs, kept_in)
