"""Finds the project that a command was run in."""

from pathlib import Path

from lessonpress.model.problems import Failed, Problem


def find_root() -> Path:
    here = Path.cwd()
    for folder in (here, *here.parents):
        if any((folder / "content" / name).is_file() for name in ("site.yml", "site.yaml")):
            return folder
    raise Failed(
        Problem(
            "content/site.yml",
            1,
            "this folder is not in a Lessonpress project: the file is missing",
            'create it with a line such as "title: My lessons", or run `lessonpress init DIR`',
        )
    )
