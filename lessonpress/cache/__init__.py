"""The `.lessonpress/` folder: work kept by content, and always safe to delete."""
