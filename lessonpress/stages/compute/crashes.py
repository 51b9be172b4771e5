"""Explains a script's process that ended without a result."""

import re
import signal
from contextlib import suppress
from pathlib import Path

from lessonpress.model.problems import Problem
from lessonpress.runtime.launch import messages
from lessonpress.runtime.launch.messages import Ended, Job
from lessonpress.runtime.reporter import Reporter

_SHOWN_BYTES = 4_000  # of each end of a script's standard error
_ESCAPE = re.compile(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4})")  # how faulthandler writes non-ASCII names


def read_stderr(folder: Path) -> str:
    """What the script wrote to standard error, without the middle if that is long."""
    with suppress(OSError), (folder / messages.STDERR).open("rb") as file:
        text = file.read(_SHOWN_BYTES)
        skipped = file.seek(0, 2) - 2 * _SHOWN_BYTES
        file.seek(_SHOWN_BYTES + max(skipped, 0))
        text += f"\n… {skipped:,} more bytes …\n".encode() if skipped > 0 else b""
        return (text + file.read(_SHOWN_BYTES)).decode("utf-8", "replace").rstrip()
    return ""


def explain_crash(job: Job, ended: Ended, root: Path) -> Problem:
    message, hint = _words(job, ended)
    path, line, cell = _place(job, root)
    return Problem(path, line, message, hint, cell=cell)


def _words(job: Job, ended: Ended) -> tuple[str, str]:
    if ended.cause == "time":
        return (
            f"the script was still running after {job.time_limit:g} s, the time limit",
            "look for a loop that never ends, or allow more with --time-limit SECONDS",
        )
    if ended.cause == "flood":
        return (
            f"the script has printed more than {messages.MOST_OUTPUT_BYTES // 1_000_000} MB",
            "look for a loop that never ends, or print less",
        )
    if ended.cause == "refused":
        return "the system would not start a process for the script", "try fewer with --jobs N"
    if ended.status == messages.CANNOT_WRITE:
        return "the script's results could not be saved", "see that the disk has room"
    if ended.status == -9:
        return "the script's process was killed", "the system does that when memory runs out"
    if ended.status < 0 or ended.status > 255:  # Windows reports a crash as a large status
        return (
            f"the script crashed Python ({_signal_name(ended.status)})",
            "the fault is in compiled code; try the script under plain Python",
        )
    return (
        f"the script ended its process early, with status {ended.status}",
        "a script must run to its end; look for os._exit or os.exec",
    )


def _signal_name(status: int) -> str:
    try:
        return signal.Signals(-status).name
    except ValueError:
        return f"status {status:#x}"


def _place(job: Job, root: Path) -> tuple[str, int, int]:
    """The author's innermost line in the stack that faulthandler dumped."""
    reporter = Reporter(root, job.script.path)
    with suppress(OSError):
        stack = (root / job.folder / messages.STACK).read_text("ascii", "replace")
        for name, line in re.findall(r'File "(.*)", line (\d+)', stack):
            spelt = _ESCAPE.sub(lambda escape: chr(int(escape[1][1:], 16)), name)
            if found := reporter.author_file(name if Path(name).exists() else spelt):
                return found[0], int(line), found[1]
    return job.script.path, 1, 0
