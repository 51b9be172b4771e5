"""Makes `joblib.Memory` last for one run: it does not notice when a function's data changes."""

import os
from functools import wraps
from typing import Any

from lessonpress.runtime.portable.import_hooks import when_imported
from lessonpress.runtime.watch.journal import Journal
from lessonpress.runtime.watch.stamps import text_digest


def confine_joblib_memory(journal: Journal) -> None:
    def adapt(module: Any) -> None:
        start = module.Memory.__init__

        @wraps(start)
        def start_empty(memory: Any, location: Any = None, *more: Any, **options: Any) -> None:
            if not isinstance(location, str | os.PathLike):
                start(memory, location, *more, **options)
                return
            job_folder = os.path.dirname(journal.path)  # deleted after the run
            folder = os.path.join(job_folder, f"memory-{text_digest(str(location))}")
            start(memory, folder, *more, **options)
            memory.location = location  # as it is shown

        module.Memory.__init__ = start_empty

    when_imported("joblib.memory", adapt)
