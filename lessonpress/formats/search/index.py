"""Lists the rows that each word is in, with SQLite's full-text engine.

`theme/assets/search-words.js` reads a query in the same way that `searchable` reads a text.
"""

import re
import sqlite3
import unicodedata
from collections.abc import Iterable
from contextlib import closing

from msgspec import Raw, Struct

# Accents in Latin, Greek and Cyrillic, and the optional vowels of Hebrew and Arabic.
_ACCENTS = re.compile("[\u00ad\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670]")
# Thai, Lao, kana, Han and Hangul, whose words are not set apart by spaces.
_UNSPACED = re.compile("[\u0e01-\u0eff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3]+")
_THOUSANDS = re.compile(r",(?<=[0-9],)(?=[0-9]{3}(?![0-9]))")
_POINT = re.compile(r"\.(?<=[0-9]\.)(?=[0-9])")

_TABLES = """
CREATE VIRTUAL TABLE rows USING fts5(
    text, content='', columnsize=0, tokenize="unicode61 remove_diacritics 0 categories 'L* N* M*'"
);
CREATE VIRTUAL TABLE words USING fts5vocab(rows, row);
CREATE VIRTUAL TABLE uses USING fts5vocab(rows, instance);
"""
# Both tables come in the order of their words. Two plain scans take half as long as a GROUP BY.
_LISTS = """
SELECT group_concat(term, ' '), group_concat(cnt), (SELECT group_concat(doc) FROM uses) FROM words
"""


class Inverted(Struct, frozen=True):
    words: str  # with spaces between
    counts: Raw  # how often each is used
    rows: Raw  # word after word, the row of each use


def invert(rows: Iterable[str]) -> Inverted:
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(_TABLES)
        numbered = enumerate(map(searchable, rows))
        with database:
            database.executemany("INSERT INTO rows(rowid, text) VALUES (?, ?)", numbered)
        words, counts, uses = (text or "" for text in database.execute(_LISTS).fetchone())
    return Inverted(words, Raw(f"[{counts}]"), Raw(f"[{uses}]"))


def searchable(text: str) -> str:
    if not text.isascii():
        bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
        text = _UNSPACED.sub(_pairs, unicodedata.normalize("NFC", bare.upper().lower()))
    # A number is one word: 1,500 is 1500, and 86.5 is 86p5.
    return _POINT.sub("p", _THOUSANDS.sub("", text))


def _pairs(run: re.Match[str]) -> str:
    """Each character with the next, so that any stretch of the run can be found."""
    return f" {' '.join(run[0][at : at + 2] for at in range(len(run[0])))} "
