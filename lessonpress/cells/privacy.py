"""What an author types to keep something private. Where it has no effect, it must be an error."""

import re
from collections.abc import Iterator

from lessonpress.problems import Mistake

_SETTING = re.compile(r"""(?:<!--\s*)?(\w+)\s*:\s*["']?(\w+)["']?\s*(?:#.*|-->.*)?""")
_PRIVATE = {"access": ("pro", "paid", "premium"), "draft": ("true", "yes", "on")}
_SECTION = re.compile(r":::+\s*(?:pro|instructor)\b", re.IGNORECASE)


def private_setting(line: str) -> str:
    """The key, if the line is nothing but a setting such as `access: pro`."""
    found = _SETTING.fullmatch(line.strip())
    return found[1] if found and found[2].lower() in _PRIVATE.get(found[1].lower(), ()) else ""


def open_solution(name: str) -> Mistake:
    return Mistake(
        f"{name} is marked as a solution or as the teacher's, and would be published",
        'tag it "instructor", or put it inside "::: answer", "::: pro" or "::: instructor"',
    )


def idle_in_code(source: str) -> Iterator[tuple[int, str, str]]:
    """The line from 0, message and hint for each comment that is meant to protect a cell."""
    is_markdown = source.lstrip().startswith("%%markdown")
    for index, line in enumerate(source.split("\n")):
        if not (is_markdown or line.lstrip().startswith("#")):
            continue
        words = line.lstrip("#| \t")
        if section := _SECTION.match(words):
            hint = "open the section in the lesson's Markdown, and show the cell inside it"
            yield index, f'"{section[0]}" protects nothing in code', hint
        elif key := private_setting(words):
            hint = 'put it at the very top of the lesson\'s Markdown, between two "---" lines'
            yield index, f'"{key}" protects nothing in code', hint
