"""What `lessonpress keys` does. Each change is atomic, even if it is interrupted."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from lessonpress.cache.blobs import CACHE
from lessonpress.cache.lock import locked
from lessonpress.model.problems import Failed, Problem
from lessonpress.paywall import private
from lessonpress.paywall.entries import batch_lines, open_licences, opening_lines, rotation_line
from lessonpress.paywall.files import LEDGER, SECRET, append_lines, write_atomically
from lessonpress.paywall.keylist import read_key_list
from lessonpress.paywall.ledger import Ledger, read_ledger
from lessonpress.paywall.licence import grouped, licence_id, mint, normalise, passes_check
from lessonpress.paywall.lockout import slots_files
from lessonpress.paywall.rollback import compare_with_site
from lessonpress.paywall.secret import Vault, find_vault, fingerprint, new_secret, save_secrets

_NO_KEYS = Problem(
    LEDGER, 1, "this project has no keys yet", "run `lessonpress keys new 100 --out keys.txt`"
)


def mint_keys(root: Path, count: int, out: Path) -> None:
    shown = out.as_posix()
    private.check_place(root, out, shown)
    with _ledger_lock(root):
        vault = find_vault(root)
        if vault is None:  # a new ledger would stand in the way of restoring the lost one
            for slots in slots_files(root, None):
                compare_with_site(root, None, slots)
        out.parent.mkdir(parents=True, exist_ok=True)
        try:
            out.touch(0o600, exist_ok=False)
        except FileExistsError:
            message = "this file exists, and a key file is never overwritten"
            raise Failed(Problem(shown, 1, message, "give --out a new name")) from None
        try:
            private.ignore(root, out)
            licences = [mint() for _ in range(count)]
            # The ledger comes first: a key that reaches a shop must be one that works.
            _add_batch(root, vault, licences, "minted")
            write_atomically(out, "".join(f"{grouped(key)}\n" for key in licences).encode(), True)
        except BaseException:
            out.unlink()
            raise


def import_keys(root: Path, path: Path) -> tuple[int, int, int]:
    """How many keys were new, were already live, and stay revoked."""
    private.check_place(root, path, path.as_posix())
    licences = read_key_list(path, path.as_posix())
    with _ledger_lock(root):
        vault = find_vault(root)
        private.ignore(root, path)
        known = {key: key_id for key_id, key in open_licences(vault).items()} if vault else {}
        if new := [licence for licence in licences if licence not in known]:
            _add_batch(root, vault, new, "imported")
    revoked = sum(known.get(key) in vault.ledger.revoked for key in licences) if vault else 0
    return len(new), len(licences) - len(new) - revoked, revoked


def revoke_key(root: Path, typed: str) -> bool:
    """False when it was revoked already. This needs no secret."""
    with _ledger_lock(root):
        ledger = read_ledger(root)
        if ledger is None:
            raise Failed(_NO_KEYS)
        licence = normalise(typed)
        key_id = licence_id(ledger.site, licence).hex() if licence.isascii() else ""
        if key_id not in ledger.keys:
            message, hint = "that key is mistyped or unknown", "copy one key from its receipt"
            if passes_check(licence):
                message = "that key is not in the ledger"
                hint = "is it from another branch or site?"
            raise Failed(Problem(LEDGER, 1, message, hint))
        if key_id in ledger.revoked:
            return False
        append_lines(root / LEDGER, [f"revoke {key_id}"])
        return True


def rotate_secret(root: Path) -> str:
    """Returns the name of the file that keeps the old secret, for older branches."""
    with _ledger_lock(root):
        vault = existing_vault(root)
        open_licences(vault)  # never build on a damaged ledger
        private.prepare_git(root)
        new, kept = new_secret(), f"{SECRET}.old-{fingerprint(vault.secret)[:8]}"
        save_secrets(root / kept, vault.secret)
        # With both in the file, it matches the ledger before and after the ledger's new line.
        save_secrets(root / SECRET, new, vault.secret)
        append_lines(root / LEDGER, [rotation_line(vault, new)])
        save_secrets(root / SECRET, new)
        return kept


def existing_vault(root: Path) -> Vault:
    if vault := find_vault(root):
        return vault
    raise Failed(_NO_KEYS)


def _add_batch(root: Path, vault: Vault | None, licences: Sequence[str], origin: str) -> None:
    private.prepare_git(root)
    if vault:
        open_licences(vault)  # never build on a damaged ledger
        append_lines(root / LEDGER, batch_lines(vault, licences, origin))
        return
    secret = new_secret()
    opening = opening_lines(secret)
    lines = opening + batch_lines(Vault(Ledger("\n".join(opening)), secret), licences, origin)
    save_secrets(root / SECRET, secret)
    try:
        append_lines(root / LEDGER, lines)
    except OSError:
        (root / SECRET).unlink()  # a secret without a ledger is reported as a lost ledger
        raise


@contextmanager
def _ledger_lock(root: Path) -> Iterator[None]:
    """One command at a time, so that neither loses the other's lines."""
    try:
        (root / CACHE).mkdir(exist_ok=True)
        with locked(root / CACHE / "keys.lock"):
            yield
    except OSError as error:
        path = Path(error.filename2 or error.filename or LEDGER)
        shown = path.relative_to(root) if path.is_relative_to(root) else path
        message = f"this could not be written: {error.strerror}"
        raise Failed(Problem(shown.as_posix(), 1, message, "no earlier key was harmed")) from None
