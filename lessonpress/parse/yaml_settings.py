"""Reads YAML against a schema, keeping the line of each key.

Scalars are read as text and converted by the schema, so `title: 1.10` or `title: No` is kept.
"""

from functools import cache
from typing import Any, TypeVar

import msgspec
import yaml
from msgspec import Struct, inspect

from lessonpress import limits
from lessonpress.notes import Notes
from lessonpress.problems import Mistake, listed, nearest

S = TypeVar("S", bound=Struct)

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_QUOTE = 'put text that holds ": " or starts with a symbol in quotes: title: "Trees: a start"'
_SWITCHES = {"yes": "true", "on": "true", "no": "false", "off": "false"}


def read_mapping(text: str, notes: Notes, first_line: int = 1) -> dict[str, tuple[int, Any]] | None:
    """Each key with its line and value, or None if the text is not such YAML."""
    try:
        with notes.at(first_line):
            _check_size(text)
            return _entries(yaml.compose(text, _LOADER), notes, first_line)
    except yaml.YAMLError as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        line = mark.line if mark else 0
        cause = getattr(error, "problem", None) or getattr(error, "reason", "")
        hint = "indent with spaces, not tabs" if "\t" in text else _QUOTE
        notes.add(first_line + line, f"this is not valid YAML: {cause}", hint)
    return None


def read_settings(
    text: str, schema: type[S], notes: Notes, first_line: int = 1, title: str = ""
) -> tuple[S, dict[str, int]]:
    """Whatever is valid in `text`, and each key's line. `title` is used if the text has none."""
    entries = read_mapping(text, notes, first_line)
    fields = _fields(schema)
    values, lines = {"title": title or "Untitled"}, {}
    for key, (line, value) in (entries or {}).items():
        with notes.at(line):
            if key not in fields:
                hint = nearest(key.lower(), fields, f"the keys are {listed(fields)}")
                raise Mistake(f'unknown key "{key}"', hint)
            # An empty value counts as absent, but an empty `access:` must not mean "free".
            if value != "" or isinstance(fields[key][1], inspect.LiteralType):
                lines[key] = line
                values[key] = _convert(key, value, *fields[key])
    if entries is not None and "title" not in lines and not title:
        notes.add(1, 'there is no "title"', "add a line such as: title: Reading a tree")
    return schema(**values), lines


def _check_size(text: str) -> None:
    if len(text) > limits.SETTINGS_BYTES:
        raise Mistake(f"these settings are over the limit of {limits.SETTINGS_BYTES:,} characters")
    aliases = depth = 0
    for event in yaml.parse(text, _LOADER):
        aliases += isinstance(event, yaml.AliasEvent)
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if aliases > limits.YAML_ALIASES:
            raise Mistake(f"over {limits.YAML_ALIASES} YAML aliases", "write the values out")
        if depth > limits.NESTING:
            raise Mistake(f"YAML nested over {limits.NESTING} deep", "settings need two levels")


def _entries(root: yaml.Node | None, notes: Notes, first_line: int) -> dict[str, tuple[int, Any]]:
    if root is None:
        return {}
    if not isinstance(root, yaml.MappingNode):
        raise Mistake('expected lines of "key: value"', "put an ordinary space after each colon")
    entries = {}
    for key, value in root.value:
        line = first_line + key.start_mark.line
        with notes.at(line):
            name = _scalar(key)
            if name in entries:
                raise Mistake(f'"{name}" is given twice', "keep one")
            entries[name] = line, _value(value)
    return entries


def _value(node: yaml.Node) -> Any:
    if isinstance(node, yaml.SequenceNode):
        return [_scalar(item) for item in node.value]
    if isinstance(node, yaml.MappingNode):
        return {_scalar(key): _scalar(value) for key, value in node.value}
    return _scalar(node)


def _scalar(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise Mistake("YAML finds a list or a key here, where text should be", _QUOTE)
    return str(node.value).strip()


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
        hint = _QUOTE if isinstance(kind, inspect.StrType) else f"it is {str(value)[:60]!r} now"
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
