"""Times one build, or one save in a running preview. Each checks that the edit arrived."""

import re
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil

from bench.tools import OURS, Project, Tool

_PATIENCE = 300


def time_command(folder: Path, *arguments: str, tool: Tool = OURS) -> float:
    started = time.perf_counter()
    subprocess.run([*tool.command, *arguments], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - started


def time_build(project: Project, expected: str = "") -> float:
    seconds = time_command(project.folder, "build", tool=project.tool)
    assert _shows(project.page(), expected), f"{project.tool.name} did not publish {expected!r}"
    return seconds


def peak_memory(project: Project) -> tuple[float, float]:
    """MiB over all of a build's processes: shared pages counted once (on Linux), and in each."""
    quiet, held, summed = subprocess.DEVNULL, 0, 0
    build = psutil.Popen(
        [*project.tool.command, "build"], cwd=project.folder, stdout=quiet, stderr=quiet
    )
    while build.poll() is None:
        with suppress(psutil.Error):
            sizes = [one.memory_full_info() for one in (build, *build.children(recursive=True))]
            held = max(held, sum(getattr(size, "pss", size.rss) for size in sizes))
            summed = max(summed, sum(size.rss for size in sizes))
        time.sleep(0.05)
    return held / 2**20, summed / 2**20


@contextmanager
def preview(project: Project) -> Iterator[Callable[[Callable[[], str]], float]]:
    """Starts `serve`; yields a function that makes an edit and times it to the served page."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    opener, quiet = build_opener(ProxyHandler({})), subprocess.DEVNULL

    def wait_for(expected: str) -> float:
        started = time.perf_counter()
        while time.perf_counter() - started < _PATIENCE:
            with (
                suppress(OSError),
                opener.open(f"http://127.0.0.1:{port}/{project.address}") as page,
            ):
                if _shows(page.read().decode(), expected):
                    return time.perf_counter() - started
            time.sleep(0.01)
        raise TimeoutError(f"{project.tool.name} never served {expected!r}")

    def time_edit(edit: Callable[[], str]) -> float:
        time.sleep(1)  # lets the last rebuild finish
        return wait_for(edit())

    server = psutil.Popen(project.tool.serve(port), cwd=project.folder, stdout=quiet, stderr=quiet)
    try:
        wait_for("This sentence is revision")
        yield time_edit
    finally:
        server.terminate()
        server.wait()


def _shows(html: str, expected: str) -> bool:
    words = re.sub(r"<svg.*?</svg>|<[^>]*>", "", html, flags=re.DOTALL)
    return not expected or bool(re.search(rf"(?<![\d.]){re.escape(expected)}(?!\d)", words))
