"""Watches, builds and serves until it is interrupted."""

import queue
import threading
from contextlib import ExitStack
from pathlib import Path

from lessonpress.preview.live_site import Announce, LiveSite
from lessonpress.preview.server import Server
from lessonpress.preview.watching import watching
from lessonpress.stages.compute.live import LiveRunner
from lessonpress.stages.compute.progress import Progress

_POLL = 1  # seconds between checks of the inputs that lie outside the watched folders


def preview(root: Path, server: Server, jobs: int, time_limit: float, announce: Announce) -> None:
    changes: queue.SimpleQueue[float] = queue.SimpleQueue()
    with ExitStack() as stack:
        progress = Progress(live=False)
        runner = LiveRunner(root, jobs, progress, time_limit, lambda: changes.put(0))
        site = server.site = LiveSite(root, jobs, stack.enter_context(runner), announce)
        stack.callback(site.close)
        site.rebuild()  # before any thread starts, so that a large site's workers can be forked
        stack.enter_context(watching(root, changes.put))
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        stack.callback(server.shutdown)
        while True:
            try:
                batch = [changes.get(timeout=_POLL)]
            except queue.Empty:
                if site.is_stale():
                    site.rebuild()
                continue
            while not changes.empty():
                batch.append(changes.get())
            site.rebuild(max(batch))
