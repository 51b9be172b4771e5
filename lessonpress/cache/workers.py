"""Maps a function over many jobs in worker processes."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor


def parallel_map[J, R](function: Callable[[J], R], jobs: Sequence[J], workers: int) -> Iterator[R]:
    # The first job runs here, so that forked workers inherit the libraries it loads.
    yield function(jobs[0])
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    if sys.platform == "win32":
        workers = min(workers, 61)  # it can wait on no more
    pool = ProcessPoolExecutor(workers, context, initializer=_exit_with_parent)
    try:
        yield from pool.map(function, jobs[1:], chunksize=1 + min(len(jobs) // workers // 8, 24))
    finally:
        pool.shutdown(cancel_futures=True)


def _exit_with_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent

    def wait() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
