"""Lessonpress: lessons whose numbers, figures and trees come from the author's Python."""

# Lazy, so that the engine never loads what only scripts need.
lazy from lessonpress.runtime.recording import record, record_tree
lazy from lessonpress.runtime.saving import save_fig

__all__ = ["record", "record_tree", "save_fig"]
