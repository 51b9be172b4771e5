"""First on the PYTHONPATH of a script's children, so that they are watched and seeded too."""

import os
import sys


def _start() -> None:
    from contextlib import suppress

    here = os.path.dirname(__file__)
    sys.path[:] = [folder for folder in sys.path if folder != here]
    if settings := os.environ.get("LESSONPRESS_WATCH"):
        import json

        if json.loads(settings)[0] == sys.executable:
            sys.path.append(os.path.normpath(os.path.join(here, *[os.pardir] * 4)))
            from lessonpress.runtime.portable.seeding import seed_child
            from lessonpress.runtime.watch.hooks import watch_child

            sys.path.pop()
            with suppress(KeyError, OSError):  # it has another environment, or outlived the script
                seed_child()
            watch_child()
    # The installation may have a file of this name too.
    this = sys.modules.pop(__name__)
    with suppress(ModuleNotFoundError):
        __import__(__name__)
    sys.modules.setdefault(__name__, this)


_start()
