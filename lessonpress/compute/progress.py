"""Shows running scripts on standard error."""

import sys


class Progress:
    def queued(self, path: str) -> None:
        pass

    def started(self, path: str, reason: str) -> None:
        print(f"Running {path}: {reason}", file=sys.stderr)

    def said(self, path: str, text: str) -> None:
        print(text, file=sys.stderr)

    def finished(self, path: str, seconds: float, outcome: str) -> None:
        pass
