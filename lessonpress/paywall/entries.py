"""The sealed parts of the ledger: making its lines, and opening them again."""

import binascii
import os
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from datetime import date

from lessonpress.model.outputs import PRO
from lessonpress.paywall.crypto import Sealer, kdf
from lessonpress.paywall.ledger import RESTORE, VERSION, damaged
from lessonpress.paywall.licence import licence_id
from lessonpress.paywall.secret import Vault, fingerprint


def opening_lines(secret: bytes) -> list[str]:
    return [
        "# Licence keys, sealed. Commit this file; change it only with `lessonpress keys`.",
        f"lessonpress-ledger {VERSION} {os.urandom(16).hex()} {fingerprint(secret)}",
    ]


def batch_lines(vault: Vault, licences: Sequence[str], origin: str) -> list[str]:
    # Not named after the key file, whose name may be a buyer's.
    batch = f"{date.today()}-{os.urandom(3).hex()}"
    sealer = _sealer(vault, vault.secret)
    lines = [f"batch {batch} {origin} {len(licences)}"]
    for licence in licences:
        key_id = licence_id(vault.ledger.site, licence)
        sealed = b64encode(sealer.seal(key_id, licence.encode())).decode()
        lines.append(f"key {key_id.hex()} {PRO} {batch} {sealed}")
    return lines


def rotation_line(vault: Vault, new: bytes) -> str:
    """The new secret opens the old, so keys minted on a branch before it rotated still merge."""
    old = fingerprint(vault.secret)
    sealed = b64encode(_sealer(vault, new).seal(old.encode(), vault.secret)).decode()
    return f"rotate {old} {fingerprint(new)} {sealed}"


def open_licences(vault: Vault) -> dict[str, str]:
    """Every licence by its id, revoked ones too."""
    sealers = _sealers(vault)
    licences = {}
    for key in vault.ledger.keys.values():
        licence = _open(sealers, bytes.fromhex(key.id), key.sealed)
        if licence is None:
            hint = RESTORE
            if len(vault.ledger.current_secrets) > 1:
                hint = (
                    "two branches each rotated the secret; restore one branch's ledger, and add "
                    "the other's key files with `lessonpress keys import`"
                )
            raise damaged(key.line, "the secret does not open this key", hint)
        licences[key.id] = licence.decode()
    return licences


def are_ours(vault: Vault, sealed: Mapping[str, str]) -> list[str]:
    """The ids, among these sealed licences, of those that this ledger once held."""
    sealers = _sealers(vault)
    return [name for name, text in sealed.items() if _open(sealers, bytes.fromhex(name), text)]


def _sealer(vault: Vault, secret: bytes) -> Sealer:
    site = vault.ledger.site
    return Sealer(site, kdf(site, secret, "ledger"))


def _sealers(vault: Vault) -> list[Sealer]:
    """One for the secret, then one for each secret before it."""
    replaced = {rotation.new: rotation for rotation in vault.ledger.rotations}
    secret = vault.secret
    sealers = [_sealer(vault, secret)]
    while rotation := replaced.pop(fingerprint(secret), None):
        older = _open(sealers[-1:], rotation.old.encode(), rotation.sealed)
        if older is None:
            raise damaged(rotation.line, "this line of the ledger is damaged")
        secret = older
        sealers.append(_sealer(vault, secret))
    return sealers


def _open(sealers: list[Sealer], aad: bytes, sealed: str) -> bytes | None:
    try:
        data = b64decode(sealed)
    except binascii.Error:
        return None
    return next(filter(None, (sealer.open(aad, data) for sealer in sealers)), None)
