"""Selling from static files: paid outputs are published sealed, and licence keys open them."""

from pathlib import Path

from lessonpress.paywall.leaks import find_key_leaks
from lessonpress.paywall.lockout import refuse_lockout, remember_slots
from lessonpress.paywall.sealing import seal_outputs
from lessonpress.paywall.secret import Vault, find_vault

__all__ = [
    "Vault",
    "find_key_leaks",
    "open_vault",
    "refuse_lockout",
    "remember_slots",
    "seal_outputs",
]


def open_vault(root: Path, free_only: bool) -> Vault | None:
    """None when paid outputs are to be left out. Refuses a build that would lock buyers out."""
    if free_only:
        return None
    return find_vault(root, "; --free-only builds without the paid sections")
