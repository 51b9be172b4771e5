"""A licence key as people see and type it. `theme/js/01-unlock-format.js` reads it the same way."""

import hmac
import re
import secrets
import unicodedata

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's base32
LENGTH = 28
# As a number, a whole key is a multiple of this prime, the largest that two symbols can hold.
# So one wrong symbol, or two neighbours swapped, never passes.
MODULUS = 1021

# Mail programs and word processors turn hyphens into dashes and add invisible characters.
SPACING = r"\s\-\u00ad\u200b-\u2015\u2060\u2212\ufeff"
SEPARATORS = re.compile(f"[{SPACING}]+")
_LOOKALIKES = str.maketrans("OIL", "011")
_DIGITS = str.maketrans(ALPHABET, "0123456789abcdefghijklmnopqrstuv")


def normalise(typed: str) -> str:
    """The form from which everything is derived."""
    return SEPARATORS.sub("", unicodedata.normalize("NFKC", typed)).upper().translate(_LOOKALIKES)


def licence_id(site: bytes, licence: str) -> bytes:
    """`kdf(licence, "id")`, in HKDF's two steps: a free page's build loads no `cryptography`."""
    return hmac.digest(hmac.digest(site, licence.encode(), "sha256"), b"v1 id\1", "sha256")[:16]


def mint() -> str:
    number = secrets.randbits(5 * (LENGTH - 2)) << 10
    number += -number % MODULUS
    return "".join(ALPHABET[number >> 5 * place & 31] for place in reversed(range(LENGTH)))


def passes_check(licence: str) -> bool:
    """Whether `mint` could have made it. A shop's own keys have no check symbols."""
    if len(licence) != LENGTH or not set(licence) <= set(ALPHABET):
        return False
    return int(licence.translate(_DIGITS), 32) % MODULUS == 0


def grouped(licence: str) -> str:
    return "-".join(licence[start : start + 4] for start in range(0, len(licence), 4))
