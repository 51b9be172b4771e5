"""Recognises a project's live keys, secret and ledger in a file, however they are cased or spaced.

It needs no secret: every stretch of words that is as long as a key is tried against the key ids.
"""

import re
from collections.abc import Iterator
from html import unescape
from itertools import accumulate

from lessonpress.paywall.ledger import Ledger
from lessonpress.paywall.licence import (
    ALPHABET,
    LENGTH,
    SPACING,
    licence_id,
    normalise,
    passes_check,
)
from lessonpress.paywall.secret import SECRET_PATTERN, fingerprint

_SHORTEST, _SECRET_LENGTH = 20, 64
_RUN = rf"[0-9A-Za-z_+/=\x01-\x1f{SPACING}]{{{_SHORTEST},}}"
_WORD = "[0-9A-Z]+|[_+/=.]"  # a shop's key may hold these signs, or start after one
_ESCAPE = r"\\[nrt]|\\u00a0|\\u20[01][0-9a-f]|%20"  # spacing, as JSON and addresses write it
_TAG = r"(<[/a-zA-Z][^<>]*>)"


class KeyFinder:
    """Holds nothing private, and is small enough to send to workers."""

    def __init__(self, ledger: Ledger | None) -> None:
        self._site = ledger.site if ledger else b""
        self._live = ledger.live_ids if ledger else set()
        self._secrets = ledger.current_secrets | ledger.retired_secrets if ledger else set()
        self._shops_lengths = ledger.imported_lengths if ledger else set()

    def finds(self, data: bytes) -> bool:
        # Without its zeros, a key in UTF-16 is the same bytes as in UTF-8.
        text = data.replace(b"\0", b"").decode(errors="replace")
        if SECRET_PATTERN.search(text):
            return True
        if not self._site:
            return False
        ids = re.findall(r"(?:lessonpress-ledger\s+1|key)\s+([0-9a-f]{32})", text)
        if self._site.hex() in ids or not self._live.isdisjoint(ids):
            return True
        return self._in_words(_words(text))

    def line(self, data: bytes) -> int:
        lines = enumerate(data.split(b"\n"), 1)
        return next((number for number, line in lines if self.finds(line)), 1)

    def _in_words(self, words: list[str]) -> bool:
        symbols = normalise("".join(words))
        edges = set(accumulate(map(len, words), initial=0))

        def stretches(alphabet: str, length: int) -> Iterator[str]:
            """Each run of whole words that has this length, and only these symbols."""
            for run in re.finditer(f"[{alphabet}]{{{length},}}", symbols):
                starts = edges.intersection(range(run.start(), run.end() - length + 1))
                yield from (symbols[at : at + length] for at in starts if at + length in edges)

        keys = set(filter(passes_check, stretches(ALPHABET, LENGTH)))
        keys.update(*(stretches("0-9A-Z_+/=", length) for length in self._shops_lengths))
        if any(licence_id(self._site, key).hex() in self._live for key in keys):
            return True
        secrets = map(bytes.fromhex, stretches("0-9A-F", _SECRET_LENGTH))
        return any(fingerprint(secret) in self._secrets for secret in secrets)


def _words(text: str) -> list[str]:
    """The words of each long run that no punctuation breaks, with a "." between runs."""
    # Highlighting puts tags inside a key, and a link holds one inside its tag.
    pieces = re.split(_TAG, text)
    text = unescape(" ".join(pieces[::2]) + "".join(set(pieces[1::2])))
    runs = set(re.findall(_RUN, re.sub(_ESCAPE, " ", text)))
    return re.findall(_WORD, ".".join(runs).upper())
