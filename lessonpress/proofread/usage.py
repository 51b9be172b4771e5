"""Where each record is used."""

import re
from collections import defaultdict

from lessonpress.cache.blobs import Shelf
from lessonpress.expressions.syntax import read_expression, references
from lessonpress.load.names import lesson_name
from lessonpress.resolve import Resolved

_START = re.compile(r"(\w+)(?:\.(\w+)|\['([^']*)'\])?")


def places_of_use(resolved: Resolved, shelf: Shelf) -> dict[tuple[str, str], list[str]]:
    """By the lesson that records it and its key. Uses from other lessons count."""
    places: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for lesson in resolved.lessons:
        asked = shelf.fetch(lesson.asked, list[tuple[int, str]]) if lesson.asked else []
        for line, expression in asked:
            for reference in references(read_expression(expression)):
                start = _START.match(reference)
                assert start
                owner, key = lesson.files.name, start[1]
                if key in lesson.front.uses:
                    owner = lesson_name(lesson.front.uses[key], lesson.files.course)
                    key = start[2] or start[3]
                places[owner, key][lesson.origin.problem(line, "").place] = None
    return {record: list(found) for record, found in places.items()}
