"""What a project's block template is given as `options`."""

from typing import Any

from jinja2 import Undefined

from lessonpress.model.problems import listed


class _Absent(Undefined):
    """It may be tested, compared and given a default, but never printed as nothing."""

    def __str__(self) -> str:
        return str(self + "")  # arithmetic on an undefined value raises


class Options(dict[str, Any]):
    """Adds each name that the template reads to `asked`, so that a misspelt option is found."""

    def __init__(self, given: dict[str, str], place: str, asked: list[str]) -> None:
        super().__init__(given)
        self._place, self._asked = place, asked

    def __contains__(self, name: object) -> bool:
        self._asked.append(str(name))
        return super().__contains__(name)

    def __getitem__(self, name: str) -> Any:
        if name in self:
            return super().__getitem__(name)
        has = listed(self) or "none"
        return _Absent(f'the block at {self._place} has no option "{name}" (it has {has})')

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default

    def items(self) -> Any:
        return [(name, self[name]) for name in self]

    def values(self) -> Any:
        return [self[name] for name in self]
