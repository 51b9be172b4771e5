"""Reads YAML against a schema, keeping the line of each key.

Scalars are read as text and converted by the schema, so `title: 1.10` or `title: No` is kept.
"""

from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, inspect

from lessonpress.notes import Notes
from lessonpress.parse.yaml_text import QUOTE, read_mapping
from lessonpress.problems import Mistake, listed, nearest

S = TypeVar("S", bound=Struct)

_SWITCHES = {"yes": "true", "on": "true", "no": "false", "off": "false"}


def read_settings(
    text: str, schema: type[S], notes: Notes, first_line: int = 1
) -> tuple[S, dict[str, int]]:
    """Whatever is valid in `text`, and each key's line."""
    entries = read_mapping(text, notes, first_line)
    fields = _fields(schema)
    values, lines = {"title": "Untitled"}, {}
    for key, (line, value) in (entries or {}).items():
        with notes.at(line):
            if key not in fields:
                hint = nearest(key.lower(), fields, f"the keys are {listed(fields)}")
                raise Mistake(f'unknown key "{key}"', hint)
            # An empty value counts as absent, but an empty `access:` must not mean "free".
            if value != "" or isinstance(fields[key][1], inspect.LiteralType):
                lines[key] = line
                values[key] = _convert(key, value, *fields[key])
    if entries is not None and "title" not in lines:
        notes.add(1, 'there is no "title"', "add a line such as: title: Reading a tree")
    return schema(**values), lines


@cache
def _fields(schema: type[Struct]) -> dict[str, tuple[Any, inspect.Type]]:
    return {f.name: (f.type, inspect.type_info(f.type)) for f in msgspec.structs.fields(schema)}


def _convert(key: str, value: Any, annotation: Any, kind: inspect.Type) -> Any:
    if isinstance(kind, inspect.UnionType):
        kind = kind.types[0]
    if isinstance(value, str) and isinstance(kind, inspect.VarTupleType):
        value = [value]
    if isinstance(value, str) and isinstance(kind, inspect.BoolType | inspect.LiteralType):
        value = _SWITCHES.get(value.lower(), value.lower())
    try:
        return msgspec.convert(value, annotation, strict=False)
    except msgspec.ValidationError:
        hint = QUOTE if isinstance(kind, inspect.StrType) else f"it is {str(value)[:60]!r} now"
        raise Mistake(f'"{key}" must be {_describe(kind)}', hint) from None


def _describe(kind: inspect.Type) -> str:
    match kind:
        case inspect.Metadata(extra_json_schema={"description": str(description)}):
            return description
        case inspect.LiteralType():
            return " or ".join(map(str, kind.values))
        case inspect.BoolType():
            return "true or false"
        case inspect.VarTupleType():
            return "a list of texts"
        case inspect.DictType():
            return 'indented lines of "name: value"'
    return "text"
