"""Keeps, between builds, the answers of small pure functions whose libraries are slow to start.

After an edit to one sentence, its page is made again, but not its formulas, listings or templates.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from hashlib import sha256
from pathlib import Path
from typing import Any

from msgspec import msgpack

from lessonpress.cache.engine import engine_stamp
from lessonpress.cache.tables import read_table, write_table

_MOST = 600  # the most recently used are kept
_LARGEST = 100_000


class _Answers:
    def __init__(self) -> None:
        self.answers: dict[bytes, Any] = {}
        self.unread: Path | None = None  # a build that makes no page never opens the file
        self.changed = False

    def answer[R: (str, bytes)](self, key: bytes, work: Callable[[], R]) -> R:
        if self.unread:
            self.answers = (read_table(self.unread, dict[bytes, Any]) or {}) | self.answers
            self.unread = None
        answer: R | None = self.answers.pop(key, None)
        if answer is None:
            answer, self.changed = work(), True
        if len(answer) <= _LARGEST:
            self.answers[key] = answer
        while len(self.answers) > _MOST:
            del self.answers[next(iter(self.answers))]
        return answer


_answers = _Answers()


def disk_cached[**P, R: (str, bytes)](function: Callable[P, R]) -> Callable[P, R]:
    name = f"{function.__module__}.{function.__name__}"

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        key = sha256(msgpack.encode((engine_stamp(), name, args, kwargs))).digest()
        return _answers.answer(key, lambda: function(*args, **kwargs))

    return call


@contextmanager
def answers_in(path: Path) -> Iterator[None]:
    _answers.unread, _answers.changed = path, False
    yield
    if _answers.changed:
        write_table(path, _answers.answers)
