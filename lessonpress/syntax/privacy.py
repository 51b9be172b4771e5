"""Finds marks that are meant to keep something private, so that ineffective ones can be refused."""

import re
from collections.abc import Iterator

from lessonpress.model.document import Audience
from lessonpress.model.problems import Mistake

CellProblem = tuple[
    int, str, str
]  # a line from 0 within a cell (-1 for its tags), a message, a hint

_SETTING = re.compile(r"""(?:<!--\s*|- )?(\w+)\s*:\s*["']?(\w+)["']?\s*(?:#.*|-->.*)?""")
_PRIVATE = {"access": ("pro", "paid", "premium"), "draft": ("true", "yes", "on")}
_SECTION = re.compile(r":::++[ \t{.]*+(pro|instructor)s?\b", re.IGNORECASE)
_QUOTED = re.compile(r"^[ \t]*+(`{3,}+|~{3,}+).*?(?:^[ \t]*+\1|\Z)|`[^`\n]*`", re.M | re.S)

ONLY = r"(?:instructor|teacher|pro|paid|premium|private)s?[ _-]only"
# Words that do nothing but name a private audience. A bare "Teachers" may well be the subject.
AUDIENCE = (
    r"(?i:(?!(?:the )?teachers?\W*$)(?:notes? )?(?:only )?(?:for |to )?(?:the )?"
    rf"(?:{ONLY}|(?:instructors?|teachers?|pro)(?:['’]s?)?(?: notes?)?))"
)


def sections_in(text: str, mid_line: bool = False) -> Iterator[tuple[int, Audience]]:
    """Each `::: pro` or `::: instructor` that is not quoted as code, after its line from 0."""
    if _SECTION.search(text):
        text = _QUOTED.sub(lambda code: "code" + "\n" * code[0].count("\n"), text)
        for index, line in enumerate(text.split("\n")):
            if found := _SECTION.search(line) if mid_line else _SECTION.match(line.lstrip()):
                yield index, "pro" if found[1].lower() == "pro" else "instructor"


def private_setting(line: str) -> str:
    """The key, if the line is only a setting such as `access: pro`, or nbdev's `- draft: true`."""
    found = _SETTING.fullmatch(line.strip())
    return found[1] if found and found[2].lower() in _PRIVATE.get(found[1].lower(), ()) else ""


def open_solution(name: str) -> Mistake:
    return Mistake(
        f"{name} is marked as a solution or as the teacher's, and would be published",
        'tag it "instructor", or put it inside "::: answer", "::: pro" or "::: instructor"',
    )


def ineffective_in_code(source: str) -> Iterator[CellProblem]:
    """Each comment that looks like `::: pro` or `access: pro`, which does nothing in code."""
    is_markdown = source.lstrip().startswith("%%markdown")
    for index, line in enumerate(source.split("\n")):
        if is_markdown or line.lstrip().startswith("#"):
            yield from _ineffective(index, line.lstrip("#| \t"), "code")


def ineffective_in_prose(text: str) -> Iterator[CellProblem]:
    """The same for the Markdown of a notebook that is only a script."""
    for index, line in enumerate(text.split("\n")):
        yield from _ineffective(index, line.lstrip(), "a script's Markdown")


def _ineffective(index: int, words: str, where: str) -> Iterator[CellProblem]:
    if section := _SECTION.match(words):
        hint = "tag the cell instead, or show it inside that section in the lesson's Markdown"
        yield index, f'"{section[0]}" protects nothing in {where}', hint
    elif key := private_setting(words):
        hint = 'put it at the very top of the lesson\'s Markdown, between two "---" lines'
        yield index, f'"{key}" protects nothing in {where}', hint
