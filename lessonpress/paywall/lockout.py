"""Stops a build that would lock buyers out. `rollback` is imported only on a change."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lessonpress.cache.blobs import CACHE, BlobStore, replace_file
from lessonpress.cache.memo import Memo
from lessonpress.model.outputs import Output
from lessonpress.paywall.files import LEDGER
from lessonpress.paywall.sealing import SLOTS
from lessonpress.paywall.secret import Vault
lazy from lessonpress.paywall.rollback import compare_with_history, compare_with_site

# A copy, since the site may be deleted, or replaced by a build with --free-only.
LAST_SLOTS = f"{CACHE}/last-slots.bin"


def refuse_lockout(
    vault: Vault | None, sealed: Sequence[Output], out: Path | None, forget: bool, memo: Memo
) -> None:
    root = memo.root

    def history(_job: tuple[str, int, int], _blobs: BlobStore) -> bool:
        assert vault
        compare_with_history(root, vault)
        return True

    if vault:
        saved = (root / LEDGER).stat()
        # The times are in the cache key: a ledger that passed once may be restored when outdated.
        memo.call(history, (vault.stamp, saved.st_mtime_ns, saved.st_ctime_ns), bool)
    new = _new_checksum(sealed, root)
    for slots in [] if forget else slots_files(root, out):
        if _checksum(slots) != new:
            compare_with_site(root, vault, slots)


def remember_slots(sealed: Sequence[Output], memo: Memo) -> None:
    copy = memo.root / LAST_SLOTS
    if _checksum(copy) != _new_checksum(sealed, memo.root):
        replace_file(copy, memo.blobs.get(sealed[0].blob) if sealed else b"")


def slots_files(root: Path, out: Path | None) -> list[Path]:
    """Those of the site that is to be replaced, and the cache's copy; failing both, of site/."""
    usual = root / "site" / SLOTS
    found = list(filter(Path.is_file, (out / SLOTS if out else usual, root / LAST_SLOTS)))
    return [usual] if not found and usual.is_file() else found


def _checksum(path: Path) -> bytes:
    """Tells two slots files apart without reading them."""
    with suppress(OSError), path.open("rb") as file:
        file.seek(-32, 2)
        return file.read()
    return b""


def _new_checksum(sealed: Sequence[Output], root: Path) -> bytes:
    return _checksum(root / sealed[0].blob.path) if sealed else b""
