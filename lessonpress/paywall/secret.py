"""The one value that is never committed, and the check that it belongs to the ledger."""

import os
import re
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from lessonpress.model.problems import Failed, Problem
from lessonpress.paywall.files import LEDGER, SECRET, read_text, write_atomically
from lessonpress.paywall.ledger import Ledger, read_ledger

VARIABLE = "LESSONPRESS_SECRET"
PREFIX = "lessonpress-secret-v1-"
SECRET_PATTERN = re.compile(PREFIX + "([0-9a-f]{64})")


class Vault:
    """A ledger with its secret. Not a Struct, so that it can be neither cached nor printed."""

    def __init__(self, ledger: Ledger, secret: bytes) -> None:
        self.ledger, self.secret = ledger, secret

    @cached_property
    def stamp(self) -> str:
        """Changes whenever the sealed files would, and reveals nothing of the secret."""
        return sha256((fingerprint(self.secret) + self.ledger.text).encode()).hexdigest()


def new_secret() -> bytes:
    return os.urandom(32)


def fingerprint(secret: bytes) -> str:
    return sha256(b"lessonpress fingerprint v1 " + secret).hexdigest()[:16]


def save_secrets(path: Path, *secrets: bytes) -> None:
    """The file holds two secrets only for the moment in which one replaces the other."""
    text = "".join(f"{PREFIX}{secret.hex()}\n" for secret in secrets)
    write_atomically(path, text.encode(), private=True)


def find_vault(root: Path, building: bool = False) -> Vault | None:
    """None for a project that has never had keys; refuses a missing or wrong secret."""
    ledger = read_ledger(root)
    source, text = _given_secret(root)
    if ledger is None:
        if not text:
            return None
        message = f"{source} holds a secret, but the ledger is missing: buyers would be locked out"
        hint = (
            f"restore {LEDGER} from git, or merge the branch that has it; "
            f"only if this project never sold a key, remove {source}"
        )
        raise Failed(Problem(LEDGER, 1, message, hint))
    given = _secrets_in(text)
    for mark in sorted(ledger.current_secrets & given.keys()):
        return Vault(ledger, given[mark])

    if not text:
        cause = "the secret is missing or empty"
    elif not given:
        cause = f"the secret in {source} is incomplete or different from the ledger's"
    elif ledger.retired_secrets & given.keys():
        cause = f"the secret in {source} was replaced by `lessonpress keys rotate-secret`"
    else:
        cause = f"the secret in {source} is different from the ledger's"
    message = f"{cause}, and publishing without the right one would lock buyers out"
    otherwise = "; --free-only builds without the paid sections" if building else ""
    raise Failed(Problem(LEDGER, 1, message, _where_to_look(root, ledger, source) + otherwise))


def _given_secret(root: Path) -> tuple[str, str]:
    # CI services set a variable to nothing when its secret is not defined.
    if text := os.environ.get(VARIABLE, "").strip():
        return VARIABLE, text
    path = root / SECRET
    return SECRET, read_text(path, SECRET).strip() if path.exists() else ""


def _secrets_in(text: str) -> dict[str, bytes]:
    secrets = map(bytes.fromhex, SECRET_PATTERN.findall(text))
    return {fingerprint(secret): secret for secret in secrets}


def _where_to_look(root: Path, ledger: Ledger, source: str) -> str:
    for path in sorted(root.glob(f"{SECRET}*")):
        if ledger.current_secrets & _secrets_in(read_text(path, path.name)).keys():
            return f"{path.name} holds the right secret: copy it to {source}"
    return f"set {VARIABLE} to the secret's one line, or restore {SECRET} from your backup"
