"""Lists the sentences whose values changed since the last build."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from lessonpress.cache.blobs import BlobStore, digest, replace_file
from lessonpress.cache.memo import Memo
from lessonpress.cache.tables import read_table, write_table
from lessonpress.model.document import Node
from lessonpress.model.lessons import Lesson, Resolved
from lessonpress.model.payloads import Value
from lessonpress.model.problems import Problem
from lessonpress.proofread import MOVED_LIST
from lessonpress.stages.resolve.sentences import Sentence, sentences

_WORDS_AROUND = 6


class _Quote(Struct, frozen=True, array_like=True):
    line: int
    pieces: list[tuple[str, bool]]  # its text, and whether each piece is a value


def moved_sentences(resolved: Resolved, memo: Memo) -> tuple[Problem, ...]:
    computed = {lesson.files.name: lesson for lesson in resolved.lessons if lesson.asked}
    now = {
        name: f"{one.body.digest} {one.card.title} {one.card.summary}"
        for name, one in computed.items()
    }
    folder = memo.folder / "quoted"
    before = read_table(folder / "index", dict[str, str]) or {}
    if now == before:
        return ()
    folder.mkdir(exist_ok=True)
    moved: list[Problem] = []
    for name, lesson in computed.items():
        if now[name] != before.get(name):
            path, quotes = folder / digest(name.encode()), _quotes(lesson, memo.blobs)
            moved += _differences(lesson, read_table(path, dict[str, _Quote]) or {}, quotes)
            write_table(path, quotes)
    write_table(folder / "index", now)
    if moved:
        replace_file(memo.root / MOVED_LIST, "".join(f"{one}\n" for one in moved).encode())
    return tuple(moved)


def _quotes(lesson: Lesson, blobs: BlobStore) -> dict[str, _Quote]:
    """Each sentence with a value, by its wording, so that it is found again if it changes line."""
    quotes = {
        f"{key}: {written}": _Quote(lesson.lines[key], [(shown, True)])
        for key, written, shown in (
            ("title", lesson.front.title, lesson.card.title),
            ("summary", lesson.front.summary, lesson.card.summary),
        )
        if written != shown
    }
    repeats: Counter[str] = Counter()
    for sentence in sentences(blobs.fetch(lesson.body, tuple[Node, ...])):
        if values := [piece for piece in sentence if piece.kind == "value"]:
            wording = _wording(sentence)
            repeats[wording] += 1
            pieces = [(p.text, p.kind == "value") for p in sentence if p.kind != "comment"]
            quotes[f"{repeats[wording]} {wording}"] = _Quote(values[0].line, pieces)
    return quotes


def _wording(sentence: Sentence) -> str:
    pieces = (p.payload_as(Value).expression if p.kind == "value" else p.text for p in sentence)
    return " ".join("".join(pieces).split())


def _differences(
    lesson: Lesson, before: dict[str, _Quote], now: dict[str, _Quote]
) -> Iterator[Problem]:
    last = None
    for wording, quote in now.items():
        old = [text for text, is_value in before.get(wording, quote).pieces if is_value]
        new = [text for text, is_value in quote.pieces if is_value]
        # A slider repeats its sentence for every row; the first that moved stands for all.
        place = quote.line, wording.partition(" ")[2]
        if old != new and len(old) == len(new) and place != last:
            last = place
            yield lesson.origin.problem(quote.line, _with_changes(quote, iter(old)))


def _with_changes(quote: _Quote, old: Iterator[str]) -> str:
    text = ""
    for piece, is_value in quote.pieces:
        was = next(old) if is_value else piece
        text += piece if was == piece else f"{was} → {piece}"
    words = text.split()
    arrows = [index for index, word in enumerate(words) if word == "→"]
    first, last = max(arrows[0] - _WORDS_AROUND - 1, 0), arrows[-1] + _WORDS_AROUND + 2
    return " ".join(["…"][:first] + words[first:last] + ["…"][: len(words[last:])])
