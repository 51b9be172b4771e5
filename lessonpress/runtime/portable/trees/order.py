"""Detects names that were given by position, but in another order than the data's own."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

MOST_COMPARED = 300  # names, each with every other
CONVINCING = 2  # one name that spells another's, or two that each share a word with another
FILLERS = {"a", "an", "the", "of", "in", "on", "at", "to", "by", "per", "is", "as", "for", "with"}
NEGATIONS = {"no", "not", "non", "never", "without", "t"}  # as in "doesn't"
ANSWERS = {"yes": "1", "true": "1", "no": "0", "false": "0"}
ENDING = re.compile(r"(?<=\w{3})(ies|ied|ings?|[eo]rs?|e[sd]?|y|(?<!s)s)$")

Words = frozenset[str]


def better_order(own: Sequence[str], names: Sequence[str], opposites: bool = False) -> list[int]:
    """For each of the data's own names, the position of the name that is meant for it.

    Empty if the given order looks right. With `opposites`, "no churn" does not match "churn".
    """
    keys: list[Callable[[str], Any]] = [_plain, _stems, _numbers]
    if all(len(name) == 1 for name in own):
        keys.append(lambda name: _plain(name)[:1])
    for key in keys:
        places = {key(name): place for place, name in enumerate(names)}
        if len(places) == len(names) and places.keys() == set(map(key, own)):
            order = [places[key(name)] for name in own]
            return [] if order == sorted(order) else order

    pairs = [(_words(mine), _words(name)) for mine, name in zip(own, names, strict=True)]
    doubted = [i for i, (mine, name) in enumerate(pairs) if opposites or not mine <= name]
    if not 1 < len(doubted) <= MOST_COMPARED:
        return []
    scores = np.array(
        [[_score(pairs[i][0], pairs[j][1], opposites) for j in doubted] for i in doubted]
    )
    # Among equals, a name stays where it is.
    rows, best = linear_sum_assignment(scores + np.eye(len(doubted)) / 1000, maximize=True)
    if scores[rows, best].sum() - scores.trace() < CONVINCING:
        return []
    moved = {doubted[row]: doubted[place] for row, place in zip(rows, best, strict=True)}
    return [moved.get(place, place) for place in range(len(own))]


def resembles(own: str, name: str) -> bool:
    """Whether all the words of one are in the other."""
    mine, words = _words(own), _words(name)
    return _plain(own) == _plain(name) or _shared(mine, words) >= min(len(mine), len(words)) > 0


def _score(mine: Words, words: Words, opposites: bool) -> int:
    sign = 1
    if opposites and bool(mine & NEGATIONS) != bool(words & NEGATIONS):
        sign, mine, words = -1, mine - NEGATIONS, words - NEGATIONS
    shared = _shared(mine, words)
    return shared and sign * (shared + (shared >= len(mine)) + (shared >= len(words)))


def _shared(mine: Words, words: Words) -> int:
    """The data's word may be inflected in the name, or be short for it."""
    stems = set(map(_stem, words))
    return sum(
        _stem(word) in stems or (len(word) > 2 and any(other.startswith(word) for other in words))
        for word in mine
    )


def _plain(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.strip().casefold())
    text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return ANSWERS.get(text, text)


def _words(name: str) -> Words:
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    # Numbers are left out, since "Class 1" may well be the name of class 0.
    return frozenset(re.findall(r"[^\W\d_]+", _plain(f"{parted}."))) - FILLERS


def _stem(word: str) -> str:
    return re.sub(r"(\w)\1$", r"\1", ENDING.sub("", word))


def _stems(name: str) -> tuple[Words, tuple[str, ...]]:
    return frozenset(map(_stem, _words(name))), _numbers(name)


def _numbers(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"-?\d+", name))
