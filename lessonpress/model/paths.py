"""Where a project keeps its code, and what its files' endings mean."""

from os import PathLike, fspath

COMPUTE = "lessons_compute"
NOTEBOOK = ".ipynb"
LESSON_SUFFIXES = (".md", NOTEBOOK)
SCRIPT_SUFFIXES = (".py", NOTEBOOK)


def is_notebook(path: str | PathLike[str]) -> bool:
    return fspath(path).lower().endswith(NOTEBOOK)
