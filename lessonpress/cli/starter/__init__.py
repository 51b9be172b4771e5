"""The files that `init` and `new` write. Neither ever overwrites one."""

import json
import re
from importlib import metadata
from pathlib import Path
from string import Template

from lessonpress.model.paths import COMPUTE
from lessonpress.model.problems import Mistake
from lessonpress.stages.load import load
from lessonpress.stages.load.names import is_free_address, split_number, url_name

_HERE = Path(__file__).parent
_PROJECT = {
    "content/site.yml": "site.yml",
    "content/start/course.yml": "course.yml",
    "content/start/01-first-lesson.md": "first-lesson.md",
    f"{COMPUTE}/start/01-first-lesson.py": "first-lesson.py",
    "build/__init__.py": "build-init.py",
    "build/__main__.py": "build-main.py",
    "requirements.txt": "requirements.txt",
    ".gitignore": "gitignore",
    ".github/workflows/publish.yml": "workflow.yml",
}


def write_project(folder: Path) -> dict[str, bool]:
    """Each file's path, and whether it was written."""
    source = installed_from() or "git+https://example.com/PUT-THE-ADDRESS-OF-LESSONPRESS-HERE.git"
    values = {"title": "Getting started", "source": source}
    return {path: _write(folder / path, name, values) for path, name in _PROJECT.items()}


def write_lesson(root: Path, name: str) -> dict[str, bool]:
    parts = re.fullmatch(r"(\w[\w -]*)[/\\](\w[\w -]*)", name.removesuffix(".md"))
    if not parts or not is_free_address(parts[1], split_number(parts[2])[1]):
        hint = "write COURSE/SLUG with letters, digits and hyphens, as in trees/first-split"
        raise Mistake(f'"{name}" cannot name a lesson', hint)
    course, (number, slug) = url_name(parts[1]), split_number(parts[2])
    siblings = [one for one in load(root).lessons if one.course.casefold() == course.casefold()]
    paths = [Path(sibling.source.path) for sibling in siblings]
    for sibling in siblings:
        if sibling.slug.casefold() == slug.casefold():
            raise Mistake(f"{sibling.source.path} is that lesson already", "choose another slug")
    if number is None:
        number = 1 + max((split_number(path.stem)[0] or 0 for path in paths), default=0)
    course = paths[0].parent.name if paths else course
    files = {} if paths else {f"content/{course}/course.yml": ("course.yml", course)}
    files[f"content/{course}/{number:02}-{slug}.md"] = "lesson.md", slug
    files[f"{COMPUTE}/{course}/{number:02}-{slug}.py"] = "lesson.py", slug
    return {
        path: _write(root / path, template, {"title": re.sub("[-_]", " ", title).capitalize()})
        for path, (template, title) in files.items()
    }


def installed_from() -> str:
    """The git address and commit that this Lessonpress was installed from, if it was."""
    origin = json.loads(metadata.distribution("lessonpress").read_text("direct_url.json") or "{}")
    return f"git+{origin['url']}@{origin['vcs_info']['commit_id']}" if "vcs_info" in origin else ""


def _write(path: Path, template: str, values: dict[str, str]) -> bool:
    text = Template((_HERE / f"{template}.in").read_text("utf-8")).safe_substitute(values)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except FileExistsError:
        return False
    return True
