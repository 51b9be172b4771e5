"""What the runner tells whoever is watching a build."""

from typing import Protocol


class Listener(Protocol):
    def queued(self, path: str) -> None:
        """The script will run as soon as a core is free."""

    def started(self, path: str, reason: str) -> None:
        """`reason` reads like "people.csv changed"."""

    def said(self, path: str, text: str) -> None:
        """The script's warnings, or advice about it: for the terminal, never for a page."""

    def finished(self, path: str, seconds: float, outcome: str) -> None:
        """`outcome` is "done", "failed" or "cancelled". Follows every `queued`."""
