"""Reads YAML against a schema, keeping the line of each key.

Scalars are read as text and converted by the schema, so `title: 1.10` or `title: No` is kept.
"""

from collections.abc import Collection
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct, inspect

from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.problems import Mistake, listed, nearest
from lessonpress.syntax.privacy import private_setting, sections_in
from lessonpress.syntax.yaml_text import QUOTE, read_mapping

_SWITCHES = {"yes": "true", "on": "true", "no": "false", "off": "false"}


def read_settings[S: Struct](
    text: str, schema: type[S], report: Diagnostics, first_line: int = 1
) -> tuple[S, dict[str, int]]:
    """Whatever is valid in `text`, and each key's line."""
    before = len(report.problems)
    entries = read_mapping(text, report, first_line)
    fields = _fields(schema)
    values, lines = {"title": "Untitled"}, {}
    for key, (line, value) in (entries or {}).items():
        with report.at(line):
            if key not in fields:
                hint = nearest(key.lower(), fields, f"the keys are {listed(fields)}")
                raise Mistake(f'unknown key "{key}"', hint)
            # An empty value counts as absent, but an empty `access:` must not mean "free".
            if value != "" or isinstance(fields[key][1], inspect.LiteralType):
                lines[key] = line
                values[key] = _convert(key, value, *fields[key])
    if entries is not None and "title" not in lines:
        report.add(1, 'there is no "title"', "add a line such as: title: Reading a tree")
    if len(report.problems) == before:
        _check_idle_marks(text, lines, fields, first_line, report)
    return schema(**values), lines


def _check_idle_marks(
    text: str, read: Collection[str], known: Collection[str], first: int, report: Diagnostics
) -> None:
    """Settings are public; and YAML can take `access: pro` for the last words of a summary."""
    for line, written in enumerate(text.split("\n"), first):
        is_plain = "#" not in written and not written.rstrip().endswith(("'", '"'))
        ending = " ".join(written.split()[-2:]) if is_plain else ""
        key = private_setting(written) or private_setting(ending)
        if key and key not in read:
            hint = "give it a line of its own, with no indent, and close any quotes above it"
            hint = hint if key.lower() in known else "put it in the front matter of each lesson"
            report.add(line, f'"{key}" is read as part of the setting above it', hint)
        for _, name in sections_in(f" {written}".partition(" # ")[0], mid_line=True):
            hint = "move that text into the lesson; to mention the marker, use `backticks`"
            report.add(line, f'"::: {name}" hides nothing in a setting', hint)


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
