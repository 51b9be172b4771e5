"""Finds a key file or the secret that was moved to where the build would publish it."""

import re
from collections.abc import Sequence

from lessonpress.cache.blobs import Blob, Shelf
from lessonpress.cache.memo import Memo
from lessonpress.outputs import Output
from lessonpress.paywall.ledger import read_ledger
from lessonpress.paywall.secret import WRITTEN
from lessonpress.problems import Problem

# An author may print a key on a page on purpose, to give it away.
_MADE_BY_US = (".html", ".svg", ".json", ".css", ".js", ".xml")
_KEY_LINE = r'(?m)^[^\w\n]{0,9}([\w+/=-]{20,160})[\s",;]*$'
_ENOUGH = 4096  # bytes from the start of a file

_HINT = "move it beside content/, where nothing is published"


def stray_keys(outputs: Sequence[Output], memo: Memo) -> list[Problem]:
    copied = [output for output in outputs if not output.path.endswith(_MADE_BY_US)]
    suspect = memo.map(_looks_like_keys, [output.blob for output in copied], bool)
    return [
        Problem(_source(output), 1, "this file would publish licence keys or the secret", _HINT)
        for output, worth_reading in zip(copied, suspect, strict=True)
        if worth_reading and _holds_keys(_start(output.blob, memo.shelf), memo)
    ]


def _start(blob: Blob, shelf: Shelf) -> str:
    return shelf.get(blob)[:_ENOUGH].decode(errors="replace")


def _looks_like_keys(blob: Blob, shelf: Shelf) -> bool:
    text = _start(blob, shelf)
    return bool(WRITTEN.search(text) or re.search(_KEY_LINE, text))


def _holds_keys(text: str, memo: Memo) -> bool:
    """Asks the ledger, since a list of checksums or ids looks much like a shop's keys."""
    if WRITTEN.search(text):
        return True
    ledger = read_ledger(memo.root)
    if ledger is None:
        return False
    from lessonpress.paywall.crypto import licence_id
    from lessonpress.paywall.licence import normalise

    licences = map(normalise, re.findall(_KEY_LINE, text))
    return any(licence_id(ledger.site, licence).hex() in ledger.keys for licence in licences)


def _source(output: Output) -> str:
    return output.blob.path if output.blob.path.startswith("content/") else f"site/{output.path}"
