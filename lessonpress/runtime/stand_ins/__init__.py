"""Stand-ins for Lessonpress. The lesson's page quotes what these are given; here they show it."""

from typing import Any

from lessonpress.runtime.stand_ins.figures import save_fig
from lessonpress.runtime.stand_ins.recording import record

__all__ = ["record", "record_tree", "save_fig"]


def record_tree(*arguments: Any, **options: Any) -> dict[str, Any]:
    """Print a fitted tree as questions and leaves, and return its nested nodes."""
    from lessonpress.runtime.trees import record_tree

    return record_tree(*arguments, **options)
