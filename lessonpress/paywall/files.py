"""Reading and writing the few files that cannot be made again if they are lost."""

import os
from pathlib import Path

from lessonpress.model.problems import Failed, Problem
from lessonpress.model.sources import Source

LEDGER = "keys.ledger"
SECRET = ".lessonpress-secret"


def read_text(path: Path, shown: str) -> str:
    try:
        return Source(shown, path.read_bytes()).text()
    except OSError as error:
        raise Failed(Problem(shown, 1, f"this file cannot be read: {error.strerror}")) from None


def write_atomically(path: Path, data: bytes, private: bool = False) -> None:
    """Even after a power cut, the file holds the old bytes or the new ones."""
    path = path.resolve()  # keep a link to a file that is stored somewhere safer
    # Git ignores names that start like the secret's, so a killed command leaves nothing to commit.
    scratch = path.with_name(f"{SECRET}.{os.urandom(4).hex()}.tmp")
    mode = 0o600 if private else 0o666
    try:
        with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def append_lines(path: Path, lines: list[str]) -> None:
    """Add to a text file, or start one, in the line endings that it already has."""
    old = path.read_bytes() if path.exists() else b""
    ending = b"\r\n" if b"\r\n" in old else b"\n"
    if old and not old.endswith(b"\n"):
        old += ending
    write_atomically(path, old + b"".join(line.encode() + ending for line in lines))
