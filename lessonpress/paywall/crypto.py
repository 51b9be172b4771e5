"""The two constructions of format version 1. `theme/js/01-unlock-format.js` is their other half."""

import hmac

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

NONCE_SIZE = 12


def kdf(site: bytes, key: bytes, label: str) -> bytes:
    return HKDF(SHA256(), 32, salt=site, info=f"v1 {label}".encode()).derive(key)


def mac(key: bytes, data: bytes) -> bytes:
    return hmac.digest(key, data, "sha256")


class Sealer:
    """AES-256-GCM with a nonce made from the message, so that builds are reproducible."""

    def __init__(self, site: bytes, key: bytes) -> None:
        self._cipher = AESGCM(kdf(site, key, "enc"))
        self._nonce_key = kdf(site, key, "nonce")

    def seal(self, aad: bytes, plain: bytes) -> bytes:
        nonce = mac(self._nonce_key, len(aad).to_bytes(4, "big") + aad + plain)[:NONCE_SIZE]
        return nonce + self._cipher.encrypt(nonce, plain, aad)

    def open(self, aad: bytes, sealed: bytes) -> bytes | None:
        """None when this is the wrong key, or the bytes were changed."""
        try:
            return self._cipher.decrypt(sealed[:NONCE_SIZE], sealed[NONCE_SIZE:], aad)
        except InvalidTag:
            return None
