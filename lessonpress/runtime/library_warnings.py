"""Keeps Python's warnings with the run, if they may mean that a result is wrong."""

import os
import re
import warnings
from typing import Any

from lessonpress.runtime.reporter import Reporter

# These are about the code's future or its speed; they go to the terminal when it runs.
_HARMLESS = re.compile(
    r"Deprecat|Future|Experimental|Syntax|Import|Resource|Performance|Efficiency"
)
_HINT = "mend its cause, or filter it out with warnings.filterwarnings"


def keep_warnings(reporter: Reporter) -> None:
    show, process = warnings.showwarning, os.getpid()

    def keep(message: Warning | str, category: type[Warning], *rest: Any, **options: Any) -> None:
        kinds = " ".join(kind.__name__ for kind in category.__mro__)
        if os.getpid() != process or _HARMLESS.search(kinds):
            show(message, category, *rest, **options)
        else:
            words = " ".join(str(message).strip().partition("\n\n")[0].split())
            reporter.warn(f"{category.__name__}: {words[:400]}", _HINT)

    warnings.showwarning = keep
