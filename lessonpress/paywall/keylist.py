"""A list of keys that a shop made: one to a line, and only ones that cannot be guessed.

Anyone can try guesses against the published slots at full speed, and one hit opens the course.
"""

import re
from itertools import pairwise
from pathlib import Path

from lessonpress.paywall.files import read_text
from lessonpress.paywall.licence import SEPARATORS, normalise
from lessonpress.problems import Failed, Problem

MOST_KEYS = 100_000  # in one command; every reader downloads 76 bytes for each
LONGEST = 128
LARGEST_FILE = MOST_KEYS * 2 * LONGEST
MOST_PROBLEMS = 10

_MINT = "let the shop sell from a list that `lessonpress keys new` makes instead"
_ONE_A_LINE = "the file should hold one key on each line, with no heading and no other columns"


def read_key_list(path: Path, shown: str) -> list[str]:
    too_many = Failed(Problem(shown, 1, f"a list can hold at most {MOST_KEYS:,} keys", "split it"))
    if path.stat().st_size > LARGEST_FILE:
        raise too_many
    lines = read_text(path, shown).splitlines()
    found: dict[str, int] = {}
    problems = []
    for number, line in enumerate(lines, 1):
        # A spreadsheet saves one column with quotes, and with commas for its empty neighbours.
        typed = line.strip().strip(",;").strip().strip('"')
        if not (licence := normalise(typed)):
            continue
        if fault := _fault(typed, licence):
            problems.append(Problem(shown, number, *fault))
        else:
            found.setdefault(licence, number)
        if len(found) > MOST_KEYS:
            raise too_many
        if len(problems) == MOST_PROBLEMS:
            break
    if problems:
        raise Failed(*problems)
    if not found:
        raise Failed(Problem(shown, 1, "there are no keys in this file", _ONE_A_LINE))
    if pair := _near_twins(list(found)):
        first, second = sorted(found[licence] for licence in pair)
        message = f"this key is nearly the same as the one on line {first}, so they are not random"
        raise Failed(Problem(shown, second, message, _MINT))
    return list(found)


def _fault(typed: str, licence: str) -> tuple[str, str] | None:
    if stray := re.search(r"[^A-Z0-9_+/=]", licence):
        return f"this line is not just a key: it holds {stray[0]!r}", _ONE_A_LINE
    if len(licence) > LONGEST:
        return f"this line is longer than a key can be ({LONGEST} symbols)", _ONE_A_LINE
    if "\t" in typed or re.search(r"-\w+\s+\w+-", typed):
        return "this line holds more than one key or column", _ONE_A_LINE
    # About 90 bits, whichever symbols the shop draws from.
    shortest = 27 if licence.isdigit() else 23 if re.fullmatch("[0-9A-F]+", licence) else 20
    if len(licence) < shortest:
        message = f"this is too short to be a safe key: {len(licence)} symbols, not {shortest}"
        return message, f"if it is a heading, delete the line; otherwise {_MINT}"
    if _is_words(typed) or _is_pattern(licence):
        return "this key is not random, so it could be guessed", _MINT
    return None


def _is_words(typed: str) -> bool:
    """Shops cut their keys into even groups; people join words and numbers."""
    groups = SEPARATORS.split(typed)
    uneven = len({len(group) for group in groups[:-1]}) > 1
    if re.fullmatch("[0-9A-Fa-f]+", "".join(groups)):  # a UUID's groups are uneven
        return False
    return uneven and all(re.fullmatch("[A-Z]?[a-z]+|[A-Z]+|[0-9]+", group) for group in groups)


def _is_pattern(licence: str) -> bool:
    """Most symbols count on from the last one or repeat an earlier run. Chance: under 1 in 10⁷."""
    fresh = sum(
        abs(ord(licence[at]) - ord(licence[at - 1])) > 1
        and (at < 2 or licence[at - 2 : at + 1] not in licence[:at])
        for at in range(1, len(licence))
    )
    return fresh < len(licence) * 0.3


def _near_twins(licences: list[str]) -> tuple[str, str] | None:
    """Serial numbers inside a fixed text sort next to each other."""
    for one, other in pairwise(sorted(licences)):
        if len(one) == len(other) and sum(a != b for a, b in zip(one, other, strict=True)) < 8:
            return one, other
    return None
