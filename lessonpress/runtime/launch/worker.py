"""A script's own process, from its start to its exit."""

import atexit
import faulthandler
import gc
import os
import signal
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import psutil
from msgspec import msgpack

from lessonpress.cache.blobs import BlobStore, replace_file
from lessonpress.model.paths import COMPUTE, is_notebook
from lessonpress.model.problems import Failed, listed
from lessonpress.runtime.execute import execute
from lessonpress.runtime.identity import code_digest
from lessonpress.runtime.launch import messages, process_tree
from lessonpress.runtime.launch.messages import Job, JobResult
from lessonpress.runtime.launch.preload import preload
from lessonpress.runtime.portable.seeding import TALLY
from lessonpress.runtime.reporter import Reporter
from lessonpress.runtime.watch.hooks import Watcher
from lessonpress.runtime.watch.stamps import modules_in


def run_job(job: Job, watcher: Watcher, lifeline: str) -> NoReturn:
    root, process = Path(watcher.journal.paths.root), os.getpid()
    folder, status = root / job.folder, 1
    try:
        process_tree.start_process_group(lifeline)
        _redirect(folder)
        preload(job.modules)
        gc.freeze()
        gc.enable()
        file = root / job.script.path
        watcher.guarded(_import_from, [str(file.parent), str(root / COMPUTE)])
        if is_notebook(file):
            sys.path.append("")  # Jupyter imports from the working directory, wherever %cd takes it
        os.environ[TALLY] = str(folder)
        watcher.begin(str(folder / messages.JOURNAL), str(file), code_digest)
        result = _run(job, root)
        if os.getpid() == process:  # not a fork that the script made
            replace_file(folder / messages.RESULT, msgpack.encode(result))
            _exit_as_python_does()
        status = _stop_children()
    except OSError as error:
        status = messages.CANNOT_WRITE
        print(error.strerror, file=sys.__stderr__, flush=True)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)


def _redirect(folder: Path) -> None:
    flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT
    stderr, stack = (os.open(folder / name, flags) for name in (messages.STDERR, messages.STACK))
    os.dup2(stderr, 1)
    os.dup2(stderr, 2)
    faulthandler.enable(stack, all_threads=False)
    if sys.platform != "win32":  # the supervisor asks for the stack before stopping a script
        faulthandler.register(signal.SIGUSR2, stack, all_threads=True)


def _import_from(folders: list[str]) -> None:
    sys.path[:0] = dict.fromkeys(folders)
    # An author's statistics.py must win over a module that was only preloaded.
    forms = modules_in(folders[1]) | modules_in(folders[0])
    own = {name for name, form in forms.items() if form != "namespace"} - {"lessonpress"}
    if not own & sys.modules.keys():
        return  # looking at every module would make this fork copy thousands of pages
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in own and getattr(
            getattr(module, "__spec__", None), "has_location", False
        ):
            del sys.modules[name]


def _run(job: Job, root: Path) -> JobResult:
    blobs = BlobStore(root, job.blobs)
    os.chdir(root / job.script.folder)
    try:
        results = execute(job.script, root, blobs)
    except Failed as failed:
        return JobResult(None, [], failed.problems)
    except OSError:
        raise
    except BaseException as error:
        return JobResult(None, [], (Reporter(root, job.script.path).problem(error),))
    return JobResult(blobs.store(results), [blob.digest for blob in blobs.added])


def _exit_as_python_does() -> None:
    """Wait for threads, run exit handlers and close files, but skip the slow tearing down."""
    with suppress(Exception):
        threading._shutdown()  # type: ignore[attr-defined]
        atexit._run_exitfuncs()
        vars(sys.modules["__main__"]).clear()
        sys.stdout.flush()
        sys.stderr.flush()


def _stop_children() -> int:
    children = process_tree.own_descendants()
    left = []
    for child in filter(process_tree.is_alive, children):
        with suppress(psutil.Error):
            # multiprocessing's helper processes exit by themselves when this one does.
            if not any(word in str(child.cmdline()) for word in ("resource_tracker", "forkserver")):
                left.append((child.name(), child))
    if left:
        names = listed(sorted({name for name, _ in left}))
        print(f"stopped what the script left running: {names}", file=sys.__stderr__, flush=True)
        process_tree.stop([child for _, child in left])
    return messages.HAS_CHILDREN if children else 0
