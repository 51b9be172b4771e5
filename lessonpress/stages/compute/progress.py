"""Shows running scripts on standard error: a live display on a terminal, else plain lines."""

import sys
from contextlib import suppress

lazy from rich import progress
lazy from rich.console import Console


class Progress:
    """A `Listener`. Pass `live=False` when something else writes to the terminal too."""

    def __init__(self, live: bool = True) -> None:
        self._live = live and sys.stderr.isatty()
        self._display: progress.Progress | None = None
        self._rows: dict[str, progress.TaskID] = {}
        self._reasons: dict[str, str] = {}
        self._queued = self._finished = 0

    def queued(self, path: str) -> None:
        self._queued += 1

    def started(self, path: str, reason: str) -> None:
        self._reasons[path] = reason
        if not self._live:
            self._print(f"Running {path}: {reason}")
            return
        self._display = self._display or _start_display()
        self._remove_row(path)
        self._rows[path] = self._display.add_task(path, reason=reason)

    def said(self, path: str, text: str) -> None:
        # Compiled code and progress bars write controls that would garble the display.
        lines = (line.rpartition("\r")[2] for line in text.replace("\r\n", "\n").split("\n"))
        shown = ("".join(c if c.isprintable() else " " for c in line) for line in lines)
        self._print("\n    ".join([f"{path} says:", *shown]))

    def finished(self, path: str, seconds: float, outcome: str) -> None:
        self._finished += 1
        reason = self._reasons.pop(path, "")
        self._remove_row(path)
        if self._display and outcome != "cancelled":
            tally = f"{self._finished}/{self._queued}"
            verb = "Ran" if outcome == "done" else "Failed"
            self._print(f"{tally:>7} {verb} {path} in {seconds:.1f} s: {reason}")
        if self._finished == self._queued:
            self._queued = self._finished = 0
            if self._display:
                self._display.stop()
                self._display = None

    def _remove_row(self, path: str) -> None:
        if self._display and path in self._rows:
            self._display.remove_task(self._rows.pop(path))

    def _print(self, text: str) -> None:
        if self._display:
            self._display.console.print(text, markup=False, highlight=False, soft_wrap=True)
        else:
            with suppress(BrokenPipeError):
                print(text, file=sys.stderr, flush=True)


def _start_display() -> progress.Progress:
    display = progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.TextColumn("{task.fields[reason]}", style="dim", markup=False),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True, emoji=False),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=8,
    )
    display.start()
    return display
