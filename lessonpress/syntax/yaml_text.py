"""Reads YAML as keys with text, lists of text or pairs of text, keeping the line of each key."""

import re
from typing import Any

import yaml

from lessonpress.model import limits
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.problems import Mistake

QUOTE = 'put text that holds ": " or starts with a symbol in quotes: title: "Trees: a start"'

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# Where YAML needs ordinary spaces: the indent, and after a dash or a key.
_LAYOUT = re.compile(r"^[ \xa0]*+(?:-[ \xa0]++)?(?:[\w-]++[ \xa0]*+:\xa0)?", re.MULTILINE)
_PROSE = ("title", "summary", "description", "objectives")
_HASH_WORD = re.compile(r" +(#[^\s#]+)")
_HINTS = {
    r"\s*\t": "indent with spaces, not tabs",
    r"\s*[\w-]+:\S": "put a space after the colon",
    r"\s*(```|~~~)": "remove the lines of the code fence",
    r"={7}": "finish the merge that left this line",
    r".*[\0-\x08\x0b-\x1f\x7f-\x9f]": "this line holds an unseen character; type it again",
}


def read_mapping(
    text: str, report: Diagnostics, first_line: int = 1
) -> dict[str, tuple[int, Any]] | None:
    """Each key with its line and value, or None if the text is not such YAML."""
    if "\xa0" in text:
        text = _LAYOUT.sub(lambda layout: layout[0].replace("\xa0", " "), text)
    try:
        with report.at(first_line):
            _check_events(text, report, first_line)
            return _entries(_document(text), text, report, first_line)
    except yaml.YAMLError as error:
        line = _line_of(error, text)
        written = "".join(text.split("\n")[line : line + 1])
        hint = next((hint for slip, hint in _HINTS.items() if re.match(slip, written)), QUOTE)
        cause = getattr(error, "problem", None) or getattr(error, "reason", "")
        report.add(first_line + line, f"this is not valid YAML: {cause}", hint)
    return None


def _line_of(error: yaml.YAMLError, text: str) -> int:
    if isinstance(error, yaml.reader.ReaderError) and isinstance(error.character, int):
        return text.count("\n", 0, max(text.find(chr(max(error.character, 0))), 0))
    # The scanner is at fault where its word began; the parser, at the word that it did not expect.
    begun, met = getattr(error, "context_mark", None), getattr(error, "problem_mark", None)
    is_layout = "block" in (getattr(error, "context", "") or "") or "\t" in text
    mark = (met or begun) if is_layout else (begun or met)
    return int(mark.line) if mark else 0


def _check_events(text: str, report: Diagnostics, first_line: int) -> None:
    if len(text) > limits.SETTINGS_BYTES:
        raise Mistake(f"these settings are over the limit of {limits.SETTINGS_BYTES:,} characters")
    aliases = depth = 0
    dropped: dict[str, int] = {}  # first words that YAML takes for a tag or an unused anchor
    for event in yaml.parse(text, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent):
            aliases += 1
            dropped.pop(f"&{event.anchor}", None)
        elif isinstance(event, yaml.ScalarEvent) and event.start_mark:
            word = f"&{event.anchor}" if event.anchor else event.tag or ""
            if word.startswith(("&", "!")):
                dropped[word] = event.start_mark.line
        if aliases > limits.YAML_ALIASES:
            raise Mistake(f"over {limits.YAML_ALIASES} YAML aliases", "write the values out")
        if depth > limits.NESTING:
            raise Mistake(f"YAML nested over {limits.NESTING} deep", "settings need two levels")
    for word, line in dropped.items():
        report.add(first_line + line, f'YAML would leave out "{word}"', QUOTE)


def _document(text: str) -> yaml.Node | None:
    """People close a .yml file with `---` too, as they do front matter."""
    documents = [root for root in yaml.compose_all(text, _LOADER) if root.value]
    if len(documents) > 1:
        raise Mistake('a "---" line divides these settings in two', "remove it")
    return documents[0] if documents else None


def _entries(
    root: yaml.Node | None, text: str, report: Diagnostics, first_line: int
) -> dict[str, tuple[int, Any]]:
    if root is None:
        return {}
    if not isinstance(root, yaml.MappingNode):
        raise Mistake('expected lines of "key: value"', "put a space after each colon")
    entries: dict[str, tuple[int, Any]] = {}
    for key, value in root.value:
        line = first_line + key.start_mark.line
        with report.at(line):
            name = _new_key(key, entries)
            entries[name] = line, _value(value)
            if name in _PROSE:
                _check_not_cut_short(value, text)
    return entries


def _new_key(node: yaml.Node, taken: dict[str, Any]) -> str:
    name = _scalar(node)
    if name in taken:
        raise Mistake(f'"{name}" is given twice', "keep one")
    return name


def _value(node: yaml.Node) -> Any:
    if isinstance(node, yaml.SequenceNode):
        return [_scalar(item) for item in node.value]
    if not isinstance(node, yaml.MappingNode):
        return _scalar(node)
    pairs: dict[str, str] = {}
    for key, value in node.value:
        pairs[_new_key(key, pairs)] = _scalar(value)
    return pairs


def _scalar(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise Mistake("YAML finds a list or a key here, where text should be", QUOTE)
    return str(node.value).strip()


def _check_not_cut_short(node: yaml.Node, text: str) -> None:
    """`title: Lesson #1` would be published as "Lesson"."""
    for item in node.value if isinstance(node, yaml.SequenceNode) else [node]:
        is_unquoted = isinstance(item, yaml.ScalarNode) and not item.style
        if is_unquoted and (rest := _HASH_WORD.match(text, item.end_mark.index)):
            hint = "put the whole text in quotes; for a comment, put a space after the #"
            raise Mistake(f'YAML would drop "{rest[1]}" and the rest of its line', hint)
