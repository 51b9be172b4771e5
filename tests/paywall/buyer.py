"""A second reader of the published format, written from its description and not from the engine."""

import hashlib
import hmac
import struct

from cryptography.hazmat.primitives.ciphers.aead import AESGCM


class Refused(Exception):
    pass


class Buyer:
    def __init__(self, fetch, key):
        """`fetch` gives the bytes at a path of the site."""
        self.fetch = fetch
        licence = key.upper().replace("-", "").translate(str.maketrans("OIL", "011")).encode()
        slots = fetch("pro/slots.bin")
        magic, self.site, self.key_id, live, _ = struct.unpack_from(">4s16s8sII", slots)
        assert magic == b"LPK\1"
        assert slots[-32:] == hashlib.sha256(slots[4:-32]).digest()
        assert slots[36:40] == b"\3pro"
        start = 41 + slots[40]
        mine = self.kdf(licence, "id")[:16]
        for at in range(start, start + 76 * live, 76):
            if slots[at : at + 16] == mine:
                wrap = self.kdf(licence, "wrap")
                self.key = self.open(wrap, b"pro" + self.key_id, slots[at + 16 : at + 76])
                assert self.kdf(self.key, "kid")[:8] == self.key_id
                return
        raise Refused("revoked" if mine in slots[start + 76 * live :] else "unknown")

    def kdf(self, key, label):
        extracted = hmac.digest(self.site, key, "sha256")
        return hmac.digest(extracted, f"v1 {label}\1".encode(), "sha256")

    def open(self, key, aad, sealed):
        plain = AESGCM(self.kdf(key, "enc")).decrypt(sealed[:12], sealed[12:], aad)
        message = struct.pack(">I", len(aad)) + aad + plain
        assert sealed[:12] == hmac.digest(self.kdf(key, "nonce"), message, "sha256")[:12]
        return plain

    def address(self, path):
        name = hmac.digest(self.kdf(self.key, "name"), path.encode(), "sha256")[:16]
        return f"pro/{self.key_id.hex()}/{name.hex()}.bin"

    def read(self, path):
        return self.read_at(self.address(path))

    def read_at(self, address):
        data = self.fetch(address)
        assert data[:4] == b"LPF\1"
        return self.open(self.key, bytes.fromhex(address[-36:-4]), data[4:])
