"""Each course's defined terms."""

import unicodedata
from collections.abc import Mapping

from msgspec import Struct

from lessonpress.document import Audience
from lessonpress.problems import Mistake, nearest
from lessonpress.resolve.cards import Definition
from lessonpress.resolve.links import Destination


class Entry(Struct, frozen=True, gc=False):
    definition: Definition
    lesson: str  # the name of the lesson that defines it
    lesson_title: str
    links: dict[str, Destination]  # for the links in its body


def term_key(term: str) -> str:
    return unicodedata.normalize("NFC", " ".join(term.split()).casefold())


def look_up(term: str, audience: Audience, glossary: Mapping[str, Entry]) -> Entry:
    entry = glossary.get(term_key(term))
    if entry is None:
        otherwise = f'define it in this course with "::: definition {term}"'
        close = nearest(term_key(term), glossary)
        hint = f"{close} [[term|{term}]] shows other words for a term" if close else otherwise
        raise Mistake(f'the term "{term}" is not defined', hint)
    if entry.definition.audience == "instructor" != audience:
        raise Mistake(f'"{term}" is defined in an instructor section', "move its definition out")
    return entry
