"""Captures standard output, including that of child processes and native code."""

import io
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from lessonpress.model.problems import Mistake

MOST_BYTES = 50_000_000


class _Counted(io.FileIO):
    written = 0

    def write(self, data: Any, /) -> int:
        self.written += len(data)
        if self.written > MOST_BYTES:
            raise Mistake(
                f"the script has printed more than {MOST_BYTES // 1_000_000} MB",
                "look for a loop that never ends, or print less",
            )
        return super().write(data)


class CapturedStdout:
    def __init__(self, spool: IO[bytes], stream: IO[str]) -> None:
        self._spool, self._stream = spool, stream

    def take(self) -> str:
        """What was printed since the last call."""
        for stream in (sys.stdout, self._stream):
            if hasattr(stream, "flush") and not getattr(stream, "closed", False):
                stream.flush()
        self._spool.seek(0)
        data = self._spool.read(MOST_BYTES)
        if data:
            self._spool.seek(0)
            self._spool.truncate()
        return data.decode("utf-8", "replace")


@contextmanager
def capture_stdout(folder: Path) -> Iterator[CapturedStdout]:
    before = sys.stdout, sys.__stdout__
    sys.stdout.flush()
    terminal = os.dup(1)
    with tempfile.TemporaryFile(buffering=0, dir=folder) as spool:
        os.dup2(spool.fileno(), 1)
        # Line by line, so that the script's prints and its children's stay in order.
        raw = io.BufferedWriter(_Counted(1, "w", closefd=False))
        stream = io.TextIOWrapper(raw, "utf-8", "backslashreplace", "\n", line_buffering=True)
        sys.stdout = sys.__stdout__ = stream  # type: ignore[misc]
        try:
            yield CapturedStdout(spool, stream)
        finally:
            sys.stdout, sys.__stdout__ = before  # type: ignore[misc]
            os.dup2(terminal, 1)
            os.close(terminal)
