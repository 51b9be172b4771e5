"""The advice of `lessonpress check`."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from lessonpress.cache.blobs import BlobStore
from lessonpress.model.document import Node, plain, walk
from lessonpress.model.lessons import Lesson, Resolved
from lessonpress.model.problems import Problem
from lessonpress.model.results import Results
from lessonpress.proofread.silencing import unsilenced
from lessonpress.proofread.typed import KnownNumbers
from lessonpress.proofread.usage import places_of_use
from lessonpress.stages.load.names import lesson_name
from lessonpress.stages.resolve.sentences import sentences

_COMPARING = re.compile(
    r"\b(beats?|beaten|outperforms?|exceeds?|higher|highest|lower|lowest|better|best|worse|worst"
    r"|larger|largest|smaller|smallest|bigger|biggest|doubles?|doubled|triples?|halves|twice"
    r"|improves?|improved|ties|(?:more|less|fewer) (?:\w+ than|than(?!\s*\$?(?:\d|$))))\b",
    re.IGNORECASE,
)


def advise(resolved: Resolved, blobs: BlobStore) -> list[Problem]:
    results = {
        lesson.files.name: blobs.fetch(lesson.run.results, Results)
        for lesson in resolved.lessons
        if lesson.run and lesson.run.results
    }
    used, advice = places_of_use(resolved, blobs), list[Problem]()
    for lesson in resolved.lessons:
        advice += lesson.advice
        own = results.get(lesson.files.name)
        has_images = any(mention.kind == "image" for mention in lesson.card.mentions)
        if not (own or lesson.front.uses or has_images):
            continue
        body = blobs.fetch(lesson.body, tuple[Node, ...])
        advice += _typed_numbers(lesson, body, _values(lesson, results))
        advice += _unclaimed_comparisons(lesson, body)
        advice += _undescribed_images(lesson, body)
        if own:
            keys = {key for key in own.records if (lesson.files.name, key) in used}
            advice += (*own.warnings, *own.advice)
            advice += _unused(own, keys, blobs.get(lesson.body))
    return unsilenced(advice, blobs.root)


def _values(lesson: Lesson, results: Mapping[str, Results]) -> dict[str, Any]:
    sources = {"": lesson.files.name} | {
        f"{alias}.": lesson_name(name, lesson.files.course)
        for alias, name in lesson.front.uses.items()
    }
    return {
        prefix + key: record.value
        for prefix, name in sources.items()
        for key, record in results.get(name, Results()).records.items()
    }


def _typed_numbers(
    lesson: Lesson, body: tuple[Node, ...], values: dict[str, Any]
) -> Iterator[Problem]:
    known, front = KnownNumbers(values), lesson.front
    texts = [(p.text, p.line) for one in sentences(body) for p in one if p.kind == "text"]
    for key, text in (("title", front.title), ("summary", front.summary)):
        texts.append((re.sub("<<.*?>>", "", text), lesson.lines.get(key, 1)))
    for text, line in texts:
        for match, placeholder in known.typed_in(text):
            yield lesson.origin.problem(
                line + text.count("\n", 0, match.start()),
                f"{match[0]} is typed by hand, and matches a recorded value",
                f"write {placeholder}",
            )


def _unclaimed_comparisons(lesson: Lesson, body: tuple[Node, ...]) -> Iterator[Problem]:
    found = list(sentences(body))
    for sentence, following in zip(found, [*found[1:], ()], strict=False):
        kinds = {piece.kind for piece in (*sentence, *(() if plain(following) else following))}
        if "value" not in kinds or "claim" in kinds:
            continue
        for piece in sentence:
            if piece.kind == "text" and (word := _COMPARING.search(piece.text)):
                yield lesson.origin.problem(
                    piece.line + piece.text.count("\n", 0, word.start()),
                    f'"{word[0]}" compares values, and nothing checks that it stays true',
                    "end the sentence with a claim, such as << assert tree > baseline >>",
                )
                break


def _undescribed_images(lesson: Lesson, body: tuple[Node, ...]) -> Iterator[Problem]:
    for node in walk(body):
        if node.kind == "image" and not plain(node.children):
            hint = "say what it shows between the [ ]"
            yield lesson.origin.problem(node.line, "this image has no description", hint)


def _unused(results: Results, used: set[str], body: bytes) -> Iterator[Problem]:
    # What `record_tree` returns is often used only from a slider's rows.
    tables = [results.records[key].value for key in used]
    rows = [row for table in tables if isinstance(table, list) for row in table]
    inside = [
        v for row in rows if isinstance(row, dict) for v in row.values() if isinstance(v, dict)
    ]
    for key, record in results.records.items():
        if key not in used and not (isinstance(record.value, dict) and record.value in inside):
            hint = f"write << {key} >> in the lesson, or remove it"
            yield Problem.at(record.place, f'the record "{key}" is not used', hint)
    for name, figure in results.figures.items():
        if figure.light.digest.encode() not in body:
            hint = f'show it with "::: figure {name}", or remove it'
            yield Problem.at(figure.place, f'the figure "{name}" is not shown', hint)
