"""What a project's block template is given as `options`."""

from collections.abc import Iterator, Mapping
from typing import Any

from jinja2 import Undefined


class _Absent(Undefined):
    """It may be tested, compared and given a default, but never printed as nothing."""

    def __str__(self) -> str:
        return str(self + "")  # arithmetic on an undefined value raises


class Options(Mapping[str, Any]):
    """Adds each name that the template reads to `asked`, so that a misspelt option is found."""

    def __init__(self, given: Mapping[str, str], place: str, asked: list[str]) -> None:
        self._given, self._place, self._asked = given, place, asked

    def __contains__(self, name: object) -> bool:
        self._asked.append(str(name))
        return name in self._given

    def __getitem__(self, name: str) -> Any:
        if name in self:
            return self._given[name]
        return _Absent(f'the block at {self._place} has no option "{name}"')

    def __iter__(self) -> Iterator[str]:
        return iter(self._given)

    def __len__(self) -> int:
        return len(self._given)

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default
