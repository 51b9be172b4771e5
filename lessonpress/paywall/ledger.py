"""The committed record of every key: lines that are only ever added.

No line depends on its position, so the ledgers of two branches merge by keeping all lines of both.
"""

import re
from collections import Counter
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from lessonpress.model.outputs import PRO
from lessonpress.model.problems import Failed, Problem
from lessonpress.paywall.files import LEDGER, read_text

VERSION = "1"
RESTORE = f"only `lessonpress keys` writes this file; restore it from git (git log -- {LEDGER})"

_ID, _MARK, _SEALED = "([0-9a-f]{32})", "([0-9a-f]{16})", "([A-Za-z0-9+/]{60,}={0,2})"
_FIELDS = {
    "lessonpress-ledger": rf"{VERSION} {_ID} {_MARK}",  # site id, the first secret's fingerprint
    "batch": r"(\S+) (minted|imported) ([0-9]{1,9})",
    "key": rf"{_ID} (\S+) (\S+) {_SEALED}",  # id, product, batch, licence
    "revoke": _ID,
    "rotate": rf"{_MARK} {_MARK} {_SEALED}",  # old, new, the old secret sealed by the new
}


class Key(Struct, frozen=True):
    line: int
    id: str
    product: str
    batch: str
    sealed: str


class Batch(Struct, frozen=True):
    line: int
    origin: str
    size: int


class Rotation(Struct, frozen=True):
    line: int
    old: str
    new: str
    sealed: str


class Ledger:
    def __init__(self, text: str) -> None:
        self.text = text
        self.site = b""
        self.batches: dict[str, Batch] = {}
        self.revoked: dict[str, int] = {}  # id to line
        self.rotations: list[Rotation] = []
        self._first_secret = ""
        self._key_lines: list[tuple[int, str]] = []
        for number, line in enumerate(text.splitlines(), 1):
            line = line.strip()
            if line.startswith("key"):  # nearly all of the file, and most builds never need them
                self._key_lines.append((number, line))
            elif line and not line.startswith("#"):
                self._read(number, line)
        if not self.site:
            raise damaged(1, "the ledger is empty, or has lost its `lessonpress-ledger` line")

    def _read(self, number: int, line: str) -> None:
        match _split(number, line):
            case "lessonpress-ledger", (site, secret):
                if self.site and self.site.hex() != site:
                    raise damaged(
                        number,
                        "two ledgers that were started separately have been joined",
                        "keep one of them with its secret, and add the other's key files with "
                        "`lessonpress keys import`",
                    )
                self.site, self._first_secret = bytes.fromhex(site), secret
            case "batch", (name, origin, size):
                self.batches[name] = Batch(number, origin, int(size))
            case "revoke", (key_id,):
                self.revoked[key_id] = number
            case "rotate", (old, new, sealed):
                self.rotations.append(Rotation(number, old, new, sealed))

    @property
    def retired_secrets(self) -> set[str]:
        return {rotation.old for rotation in self.rotations}

    @property
    def current_secrets(self) -> set[str]:
        """Fingerprints: just one, unless two branches each rotated the secret."""
        known = {self._first_secret, *(rotation.new for rotation in self.rotations)}
        return known - self.retired_secrets

    @property
    def live_ids(self) -> set[str]:
        """Far quicker than `keys`, as it checks nothing."""
        return {line[4:].lstrip()[:32] for _, line in self._key_lines} - self.revoked.keys()

    @property
    def imported_lengths(self) -> set[int]:
        """How long a shop's own keys are. Sealing adds 28 bytes."""
        batches = {name for name, batch in self.batches.items() if batch.origin == "imported"}
        ends = (line.split()[-2:] for _, line in self._key_lines) if batches else ()
        return {len(end[1].rstrip("=")) * 3 // 4 - 28 for end in ends if end[0] in batches}

    @cached_property
    def keys(self) -> dict[str, Key]:
        """Every key by id. A line that went missing would lock a buyer out, so all are counted."""
        keys = [Key(number, *_split(number, line)[1]) for number, line in self._key_lines]
        found = Counter(batch for batch, _ in {(key.batch, key.id) for key in keys})
        for name, batch in self.batches.items():
            if found[name] != batch.size:
                raise damaged(
                    batch.line,
                    f"batch {name} had {batch.size:,} keys, but the ledger has {found[name]:,}",
                    f"{RESTORE}; to withdraw a key, use `lessonpress keys revoke`",
                )
        for key in keys:
            if key.batch not in self.batches or key.product != PRO:
                raise damaged(key.line, "this key's batch or product is unknown")
        by_id = {key.id: key for key in keys}
        for key_id, number in self.revoked.items():
            if key_id not in by_id:
                raise damaged(number, "this line revokes a key that is not in the ledger")
        return by_id


def read_ledger(root: Path) -> Ledger | None:
    path = root / LEDGER
    return Ledger(read_text(path, LEDGER)) if path.exists() else None


def damaged(line: int, message: str, hint: str = RESTORE) -> Failed:
    return Failed(Problem(LEDGER, line, message, hint))


def _split(number: int, line: str) -> tuple[str, tuple[str, ...]]:
    kind, *fields = line.split()
    if kind in _FIELDS and (match := re.fullmatch(_FIELDS[kind], " ".join(fields))):
        return kind, match.groups()
    if kind.startswith(("<<<<<<<", "|||||||", "=======", ">>>>>>>")):
        hint = "keep the lines of both sides, and delete only git's marker lines"
        raise damaged(number, "a merge left a conflict marker in the ledger", hint)
    if kind == "lessonpress-ledger" and fields and fields[0].isdigit() and fields[0] != VERSION:
        message = f"this ledger has format version {fields[0]}; this Lessonpress reads {VERSION}"
        raise damaged(number, message, "upgrade Lessonpress")
    raise damaged(number, "this line of the ledger is damaged")
