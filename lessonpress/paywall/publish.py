"""The bytes under `pro/`. `theme/js/01-unlock-format.js` reads them.

    pro/slots.bin    "LPK" 1, site id (16), key-id (8), live keys (4), revoked keys (4),
                     the product (counted), the lengths of a shop's own keys (counted),
                     a slot for each live key (76), then each revoked key's id (16),
                     and the SHA-256 of all after "LPK" 1, so damage never looks like a wrong key
    pro/<key-id>/<name>.bin    "LPF" 1, then the sealed file

Numbers are big-endian, "counted" is a length byte and that many bytes, and slots are sorted by id.
"""

import struct
from hashlib import sha256

from lessonpress.model.outputs import PRO, SEALED
from lessonpress.paywall.crypto import Sealer, kdf, mac
from lessonpress.paywall.entries import open_licences
from lessonpress.paywall.licence import passes_check
from lessonpress.paywall.secret import Vault

SLOTS_HEADER = b"LPK\x01"
FILE_HEADER = b"LPF\x01"


class ContentKey:
    """What every live licence unwraps. It changes with each key that is added or revoked."""

    def __init__(self, site: bytes, secret: bytes, product: str, holders: str) -> None:
        self.site = site
        self.key = kdf(site, secret, f"content {product} {holders}")
        self.id = kdf(site, self.key, "kid")[:8]

    def seal_file(self, path: str, data: bytes) -> tuple[str, bytes]:
        """Where a paid file is published, and as what."""
        name = mac(kdf(self.site, self.key, "name"), path.encode())[:16]
        sealed = Sealer(self.site, self.key).seal(name, data)
        return f"{SEALED}{self.id.hex()}/{name.hex()}.bin", FILE_HEADER + sealed


def make_slots(vault: Vault) -> tuple[bytes, dict[str, str]]:
    """The slots file and, by product, the digest of the live ids behind its content key."""
    ledger = vault.ledger
    licences = open_licences(vault)
    live = sorted(licences.keys() - ledger.revoked.keys())
    holders = sha256(bytes.fromhex("".join(live))).hexdigest()
    content = ContentKey(ledger.site, vault.secret, PRO, holders)

    # A key of one of these lengths may be right although it fails our check.
    lengths = {len(licence) for licence in licences.values() if not passes_check(licence)}
    parts = [ledger.site, content.id]
    parts.append(struct.pack(">II", len(live), len(ledger.revoked)))
    parts += [_counted(PRO.encode()), _counted(bytes(sorted(lengths)))]
    aad = PRO.encode() + content.id
    for key_id in live:
        wrap = kdf(ledger.site, licences[key_id].encode(), "wrap")
        parts += [bytes.fromhex(key_id), Sealer(ledger.site, wrap).seal(aad, content.key)]
    parts += map(bytes.fromhex, sorted(ledger.revoked))
    body = b"".join(parts)
    return SLOTS_HEADER + body + sha256(body).digest(), {PRO: holders}


def _counted(data: bytes) -> bytes:
    return bytes([len(data)]) + data
