"""Where each record is used."""

from collections import defaultdict

from lessonpress.cache.blobs import BlobStore
from lessonpress.model.document import Asked
from lessonpress.model.lessons import Resolved
from lessonpress.stages.load.names import lesson_name
from lessonpress.syntax.expressions.syntax import lookup_steps, lookups, read_expression


def places_of_use(resolved: Resolved, blobs: BlobStore) -> dict[tuple[str, str], list[str]]:
    """By the lesson that records it and its key. Uses from other lessons count."""
    places: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for lesson in resolved.lessons:
        asked = blobs.fetch(lesson.asked, list[Asked]) if lesson.asked else []
        for line, expression, _ in asked:
            for key, *steps in map(lookup_steps, lookups(read_expression(expression))):
                owner = lesson.files.name
                if key in lesson.front.uses:
                    owner = lesson_name(lesson.front.uses[key], lesson.files.course)
                    key = steps[0] if steps else ""
                places[owner, key][lesson.origin.problem(line, "").place] = None
    return {record: list(found) for record, found in places.items()}
