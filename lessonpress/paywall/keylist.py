"""A list of keys that a shop made: one to a line, and only ones that cannot be guessed.

Anyone can try guesses against the published slots at full speed, and one hit opens the course.
"""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

from lessonpress.model.problems import Failed, Problem
from lessonpress.paywall.files import read_text
from lessonpress.paywall.licence import SEPARATORS, normalise, passes_check

MOST_KEYS = 100_000  # in one command; every reader downloads 76 bytes for each
LONGEST = 128
LARGEST_FILE = MOST_KEYS * 2 * LONGEST
MOST_PROBLEMS = 10

_AROUND = " ,;\"'“”‘’"
_WORDS = "([a-z]*([A-Z][a-z]{2,})*|[A-Z]*)[0-9]*"  # as in productKey2
_MINT = "let the shop sell from a list that `lessonpress keys new` makes instead"
_ONE_A_LINE = "the file should hold one key on each line, with no heading and no other columns"


def read_key_list(path: Path, shown: str) -> list[str]:
    too_many = Failed(Problem(shown, 1, f"a list can hold at most {MOST_KEYS:,} keys", "split it"))
    if path.stat().st_size > LARGEST_FILE:
        raise too_many
    lines = read_text(path, shown).splitlines()
    # A spreadsheet saves one column with quotes, and with commas for its empty neighbours.
    cells = [" ".join(line.split()).strip(_AROUND) for line in lines]
    shapes = Counter(map(_shape, cells))
    found: dict[str, int] = {}
    problems = []
    for number, typed in enumerate(cells, 1):
        if not (licence := normalise(typed)):
            continue
        if fault := _fault(typed, licence, is_odd=shapes[_shape(typed)] == 1):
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
    if pair := _near_duplicates(list(found)):
        first, second = sorted(found[licence] for licence in pair)
        message = f"this key is nearly the same as the one on line {first}, so they are not random"
        raise Failed(Problem(shown, second, message, _MINT))
    return list(found)


def _fault(typed: str, licence: str, is_odd: bool) -> tuple[str, str] | None:
    if invalid := re.search(r"[^A-Z0-9_+/=]|=(?!=*$)", licence):
        return f"this line is not just a key: it holds {invalid[0]!r}", _ONE_A_LINE
    if len(licence) > LONGEST:
        return f"this line is longer than a key can be ({LONGEST} symbols)", _ONE_A_LINE
    # About 90 bits, whichever symbols the shop draws from.
    shortest = 27 if licence.isdigit() else 23 if re.fullmatch("[0-9A-F]+", licence) else 20
    if len(licence) < shortest:
        message = f"this is too short to be a safe key: {len(licence)} symbols, not {shortest}"
        return message, f"if it is a heading, delete the line; otherwise {_MINT}"
    # A space may separate columns, so allow spaces only in our own keys, which have check symbols.
    if " " in typed and not (re.fullmatch(r"\w{4}( \w{4}){6}", typed) and passes_check(licence)):
        hint = f"{_ONE_A_LINE}; if the spaces are inside one key, write hyphens for them"
        return "this line holds more than one word, key or column", hint
    if _is_words(typed, is_odd) or _is_pattern(licence):
        message = "this is a heading, or a key that is not random and so could be guessed"
        return message, f"if it is a heading, delete the line; otherwise {_MINT}"
    return None


def _groups(typed: str) -> list[str]:
    return SEPARATORS.split(re.sub("[_/+]", "-", typed))


def _shape(typed: str) -> tuple[int, bool]:
    """Length and case. One shop's keys share these, so a line that differs may be a heading."""
    return len(typed), typed == typed.upper()


def _is_words(typed: str, is_odd: bool) -> bool:
    """Whether it looks like a heading: words and numbers, where a key has even groups."""
    groups = _groups(typed)
    if re.fullmatch("[0-9A-Fa-f]+", "".join(groups)):  # a UUID's groups are uneven
        return False
    sizes = {len(group) for group in groups[:-1]}
    if len(sizes) > 1 and all(re.fullmatch("[A-Z]?[a-z]+|[A-Z]+|[0-9]+", g) for g in groups):
        return True
    is_even = len(groups) > 3 and len(sizes) == 1
    return is_odd and not is_even and all(re.fullmatch(_WORDS, group) for group in groups)


def _is_pattern(licence: str) -> bool:
    """Most symbols count on from the last one or repeat an earlier run. Chance: under 1 in 10⁷."""
    fresh = sum(
        abs(ord(licence[at]) - ord(licence[at - 1])) > 1
        and (at < 2 or licence[at - 2 : at + 1] not in licence[:at])
        for at in range(1, len(licence))
    )
    return fresh < len(licence) * 0.3


def _near_duplicates(licences: list[str]) -> tuple[str, str] | None:
    """Two keys that differ in few symbols, as serial numbers do. Sorting makes them adjacent."""
    for one, other in pairwise(sorted(licences)):
        if len(one) == len(other) and sum(a != b for a, b in zip(one, other, strict=True)) < 8:
            return one, other
    return None
