"""Ties lessons to each other: links, terms, prerequisites and outcomes."""

from collections import defaultdict
from collections.abc import Sequence

from lessonpress.cache.memo import Memo
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Audience, walk
from lessonpress.model.lessons import Card
from lessonpress.model.problems import Mistake, Problem, listed, nearest
from lessonpress.model.references import (
    Connections,
    Destination,
    Entry,
    link_key,
    mentions_in,
    term_key,
)
from lessonpress.stages.load.names import lesson_name
from lessonpress.stages.parse import Parsed, ParsedLesson
from lessonpress.stages.resolve.links import Links


def connect(
    parsed: Parsed, cards: Sequence[Card], memo: Memo
) -> tuple[list[Connections], dict[str, dict[str, Entry]], list[Problem]]:
    """Each lesson's connections, and each course's glossary."""
    lessons = [
        (lesson, card, Diagnostics(lesson.text.origin))
        for lesson, card in zip(parsed.lessons, cards, strict=True)
    ]
    links = Links({lesson.files.name: card for lesson, card, _ in lessons}, memo)
    followed = [_follow(lesson, card, links, report) for lesson, card, report in lessons]
    glossaries: dict[str, dict[str, Entry]] = defaultdict(dict)
    for (lesson, card, report), destinations in zip(lessons, followed, strict=True):
        _define(lesson, card, destinations, glossaries[lesson.files.course], report)
    connections = []
    for (lesson, card, report), destinations in zip(lessons, followed, strict=True):
        _check_outcomes(lesson, parsed, report)
        terms = _terms(card, glossaries[lesson.files.course], report)
        connections.append(Connections(destinations, terms, _prerequisites(lesson, links, report)))
    return connections, glossaries, [p for _, _, report in lessons for p in report.problems]


def _follow(
    lesson: ParsedLesson, card: Card, links: Links, report: Diagnostics
) -> dict[str, Destination]:
    found = {}
    for mention in card.mentions:
        if mention.kind != "term" and link_key(mention) not in found:
            with report.at(mention.line):
                found[link_key(mention)] = links.follow(
                    mention, lesson.files.name, lesson.files.source.path
                )
    return found


def _define(
    lesson: ParsedLesson,
    card: Card,
    links: dict[str, Destination],
    glossary: dict[str, Entry],
    report: Diagnostics,
) -> None:
    for definition in card.definitions:
        mentions = (m for n in walk(definition.body) for m in mentions_in(n, definition.audience))
        own = {key: links[key] for key in map(link_key, mentions) if key in links}
        entry = Entry(definition, lesson.files.name, card.title, own)
        first = glossary.setdefault(term_key(definition.term), entry)
        if first is not entry:
            message = f'"{definition.term}" is already defined in {first.lesson}'
            report.add(definition.line, message, f"refer to it with [[{definition.term}]]")


def _terms(card: Card, glossary: dict[str, Entry], report: Diagnostics) -> dict[str, Entry]:
    found = {}
    for mention in card.mentions:
        if mention.kind == "term":
            with report.at(mention.line):
                found[term_key(mention.text)] = _look_up(mention.text, mention.audience, glossary)
    return found


def _look_up(term: str, audience: Audience, glossary: dict[str, Entry]) -> Entry:
    entry = glossary.get(term_key(term))
    if entry is None:
        otherwise = f'define it in this course with "::: definition {term}"'
        close = nearest(term_key(term), glossary)
        hint = f"{close} [[term|{term}]] shows other words for a term" if close else otherwise
        raise Mistake(f'the term "{term}" is not defined', hint)
    if entry.definition.audience == "instructor" != audience:
        raise Mistake(f'"{term}" is defined in an instructor section', "move its definition out")
    return entry


def _prerequisites(lesson: ParsedLesson, links: Links, report: Diagnostics) -> tuple[str, ...]:
    found = []
    for written in lesson.text.front.prerequisites:
        with report.at(lesson.text.lines["prerequisites"]):
            name = lesson_name(written, lesson.files.course)
            if name not in links.cards:
                hint = nearest(name, links.cards, "name a lesson as <slug> or <course>/<slug>")
                raise Mistake(f'the prerequisite "{written}" is not a published lesson', hint)
            found.append(name)
    return tuple(found)


def _check_outcomes(lesson: ParsedLesson, parsed: Parsed, report: Diagnostics) -> None:
    declared = parsed.courses[lesson.files.course].outcomes
    for code in lesson.text.front.outcomes:
        if code not in declared:
            hint = (
                f'declare it under "outcomes:" in course.yml, beside {listed(declared) or "none"}'
            )
            message = f'the course has no outcome "{code}"'
            report.add(lesson.text.lines["outcomes"], message, nearest(code, declared, hint))
