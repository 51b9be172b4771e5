"""`save_fig`, and the drawing of any figure in both themes."""

from lessonpress.runtime.figures.saving import save_fig

__all__ = ["save_fig"]
