"""What cannot be seen being read can still be seen in the author's code."""

import re

_ZONE = re.compile(
    r"\b(localtime|fromtimestamp|astimezone|mktime|tzlocal|get_localzone|tzname|altzone)\b"
    r"|\b(ctime|timestamp)\(|\bgettz\(\)|\btime\.(timezone|daylight)\b"
)
# Each reason holds when all of its patterns are found, in any order.
_UNSEEN = {
    "uses the compiled code of pyarrow": [r"\b(import|from) +pyarrow\b"],
    "reads the time of a file": [r"(?i)\bst_([mca]|birth)time|\bget[mca]time\b"],
    "reads the owner or permissions of a file": [r"\bst_(mode|uid|gid)\b"],
    "reads sizes from a folder's listing": [r"\bscandir\b", r"\.stat\b"],
    "loads a font through Pillow": [r"\btruetype\("],
}
_UNSEEN_BY_SQL = {"attaches a second database": [r"(?i)\battach +(database\b|['\"?:{])"]}


def uses_the_zone(code: str) -> bool:
    return bool(_ZONE.search(code))


def catches(code: str) -> bool:
    """Whether it might go on after failing to open a file."""
    return bool(re.search(r"(?m)^\s*except\b|\bsuppress\(", code))


def unseen(code: str, imports: frozenset[str]) -> str:
    """What the code does that no fact can follow, or nothing."""
    source = _UNSEEN | _UNSEEN_BY_SQL if "sqlite3" in imports else _UNSEEN
    found = (
        describe_change
        for describe_change, patterns in source.items()
        if all(re.search(p, code) for p in patterns)
    )
    return next(found, "")
