"""The bytes under `pro/`. `theme/js/*-unlock-crypto.js` reads them.

    pro/slots.bin    "LPK" 1, site id (16), key-id (8), live keys (4), revoked keys (4),
                     the product (counted), the lengths of a shop's own keys (counted),
                     a slot for each live key (76), then each revoked key's id (16)
    pro/<key-id>/<name>.bin    "LPF" 1, then the sealed file

Numbers are big-endian, "counted" is a length byte and that many bytes, and slots are sorted by id.
"""

import struct
from hashlib import sha256

from lessonpress.paywall.crypto import Sealer, kdf, mac
from lessonpress.paywall.entries import open_licences
from lessonpress.paywall.ledger import PRODUCT
from lessonpress.paywall.licence import passes_check
from lessonpress.paywall.secret import Vault

SLOTS_HEADER = b"LPK\x01"
FILE_HEADER = b"LPF\x01"


class ContentKey:
    """What every live licence unwraps. It changes with each key that is added or revoked."""

    def __init__(self, vault: Vault) -> None:
        self._vault, ledger = vault, vault.ledger
        self._live = sorted(ledger.keys.keys() - ledger.revoked.keys())
        holders = sha256(bytes.fromhex("".join(self._live))).hexdigest()
        self._key = kdf(ledger.site, vault.secret, f"content {PRODUCT} {holders}")
        self._id = kdf(ledger.site, self._key, "kid")[:8]
        self._name_key = kdf(ledger.site, self._key, "name")
        self._sealer = Sealer(ledger.site, self._key)

    def seal_file(self, path: str, data: bytes) -> tuple[str, bytes]:
        """Where a paid file is published, and as what."""
        name = mac(self._name_key, path.encode())[:16]
        return f"pro/{self._id.hex()}/{name.hex()}.bin", FILE_HEADER + self._sealer.seal(name, data)

    def slots(self) -> bytes:
        ledger = self._vault.ledger
        licences = open_licences(self._vault)
        # A key of one of these lengths may be right although it fails our check.
        lengths = {len(licence) for licence in licences.values() if not passes_check(licence)}
        counts = struct.pack(">II", len(self._live), len(ledger.revoked))
        parts = [SLOTS_HEADER, ledger.site, self._id, counts]
        parts += [_counted(PRODUCT.encode()), _counted(bytes(sorted(lengths)))]
        aad = PRODUCT.encode() + self._id
        for key_id in self._live:
            wrap = kdf(ledger.site, licences[key_id].encode(), "wrap")
            parts += [bytes.fromhex(key_id), Sealer(ledger.site, wrap).seal(aad, self._key)]
        parts += map(bytes.fromhex, sorted(ledger.revoked))
        return b"".join(parts)


def _counted(data: bytes) -> bytes:
    return bytes([len(data)]) + data
