"""Matrices, cases and aligned equations. latex2mathml loses rows, so it gets a cell at a time."""

import re
from collections.abc import Callable
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from lessonpress.model import limits
from lessonpress.model.problems import Mistake, nearest
from lessonpress.syntax.markup.tex.environments import ENVIRONMENTS, Environment
from lessonpress.syntax.markup.tex.tokens import LENGTH, Reader, Tokens, divided, trimmed

_ALIGN = {"l": "left", "r": "right", "c": "center", "S": "right"} | dict.fromkeys("pmbX", "left")
_RULES = {"|": "solid", ":": "dashed", r"\hline": "solid", r"\hdashline": "dashed"}


class _Columns(NamedTuple):
    aligns: list[str]
    rules: dict[int, str]  # by how many columns lie to the left


class _Row(NamedTuple):
    cells: list[Tokens]
    rules: dict[int | None, str]  # above it, by column; None is every column
    tag: Tokens


def read_environment(reader: Reader) -> tuple[Environment, Tokens]:
    """What follows a `\\begin`, as its kind and its body."""
    name = reader.word(r"\begin")
    kind = ENVIRONMENTS.get(name.removesuffix("*"))
    if not kind:
        hint = nearest(name, ENVIRONMENTS, "use aligned, gathered, cases, array or a matrix")
        raise Mistake(f'this formula has an unknown environment, "{name}"', hint)
    hint = f"end it with \\end{{{name}}}, inside the same braces"
    body = Reader(reader.closed(r"\begin", r"\end", hint))
    if (end := reader.word(r"\end")) != name:
        raise Mistake(f"\\begin{{{name}}} is ended by \\end{{{end}}}", hint)
    if name.endswith("matrix*"):
        kind = kind._replace(columns="".join(body.optional(name) or "c"))
    elif "matrix" not in name and "cases" not in name:
        _skip_option(body, re.compile("[tbc]"))
    if kind.argument:
        argument = "".join(body.argument(f"\\begin{{{name}}}"))
        kind = kind._replace(columns=kind.columns or argument)
    return kind, body.rest()


def table(kind: Environment, body: Tokens, convert: Callable[[Tokens], Element]) -> Element:
    columns, rows = _columns(kind.columns), _rows(body)
    below = rows.pop().rules if len(rows) > 1 and _is_empty(rows[-1]) else {}
    cells = [[_spanning(cell) for cell in row.cells] for row in rows]
    widths = [sum(span for span, _, _ in row) for row in cells]
    width = max(widths)
    if width * len(rows) > limits.FORMULA_CHARACTERS:
        raise Mistake("this formula's array has too many cells", "show a part of it")
    element = Element("mtable", {"data-layout": kind.layout})
    if kind.display:
        element.set("displaystyle", "true")
    if kind.layout == "small":
        element.set("scriptlevel", "1")
    for row, spans, filled in zip(rows, cells, widths, strict=True):
        line, at = SubElement(element, "mtr"), 0
        for span, own, tokens in spans + [(1, None, [])] * (width - filled):
            aligns = own.aligns if own else columns.aligns
            cell = SubElement(line, "mtd", columnalign=aligns[at % len(aligns)])
            cell.extend(convert(_in_column(kind, at, trimmed(tokens))))
            attributes = {
                "columnspan": str(span) if span > 1 else "",
                "data-left": own.rules.get(0) if own else columns.rules.get(0) if not at else "",
                "data-right": own.rules.get(1) if own else columns.rules.get(at + 1),
                "data-top": row.rules.get(None) or row.rules.get(at),
                "data-bottom": (below.get(None) or below.get(at)) if row is rows[-1] else "",
            }
            cell.attrib |= {name: value for name, value in attributes.items() if value}
            at += span
        if row.tag:
            SubElement(line, "mtd").extend(convert(row.tag))
    return element


def without_tag(tokens: Tokens) -> tuple[Tokens, Tokens]:
    """A line without its `\\tag`, and the tag, which goes at the end wherever it is written."""
    first, *tagged = divided(tokens, r"\tag")
    tags: Tokens = []
    for reader in map(Reader, tagged):
        star = ["*"] if reader.skip("*") else []
        tags += [r"\tag", *star, "{", *reader.argument(r"\tag"), "}"]
        first += reader.rest()
    return first, tags


def _rows(body: Tokens) -> list[_Row]:
    rows = []
    for index, reader in enumerate(map(Reader, divided(body, "\\\\"))):
        if index:
            _skip_option(reader, LENGTH)
        rules: dict[int | None, str] = {}
        while (command := reader.peek()) in (r"\hline", r"\hdashline", r"\cline"):
            reader.skip(command)
            if command != r"\cline":
                rules[None] = "double" if None in rules else _RULES[command]
                continue
            if reader.skip("("):
                reader.until([")"], command)
            if not (ends := re.fullmatch(r"(\d\d?)-(\d\d?)", reader.word(command))):
                raise Mistake("\\cline in this formula lacks its columns", "write \\cline{2-3}")
            rules |= dict.fromkeys(range(int(ends[1]) - 1, int(ends[2])), "solid")
        tokens, tag = without_tag(reader.rest())
        rows.append(_Row(divided(tokens, "&"), rules, tag))
    return rows


def _skip_option(reader: Reader, pattern: re.Pattern[str]) -> None:
    """Only a setting: a row may well start with an interval."""
    tokens = reader.rest()
    found = re.match(r" ?\[([^\]\\]*)\]", "".join(tokens[:20]))
    is_setting = found and pattern.fullmatch(found[1].replace(" ", ""))
    reader.put_back(tokens[found.end() :] if found and is_setting else tokens)


def _is_empty(row: _Row) -> bool:
    return len(row.cells) == 1 and not trimmed(row.cells[0] + row.tag)


def _columns(written: str) -> _Columns:
    def repeated(found: re.Match[str]) -> str:
        return found[2] * int(found[1])

    letters = re.sub(r"(?<=[@!<>pmb])\{[^{}]*\}|\s", "", written)
    letters = re.sub(r"\*\{?(\d\d?)\}?\{([^{}]{1,20})\}", repeated, letters)
    columns = _Columns([], {})
    for letter in re.sub("[@!<>]", "", letters) or "c":
        at = len(columns.aligns)
        if letter in _RULES:
            columns.rules[at] = "double" if at in columns.rules else _RULES[letter]
        elif letter in _ALIGN:
            columns.aligns.append(_ALIGN[letter])
        else:
            hint = "give l, c or r for each column, as in \\begin{array}{l|cc}"
            raise Mistake(f'"{letter}" is not a kind of column in an array', hint)
    return columns if columns.aligns else columns._replace(aligns=["center"])


def _spanning(cell: Tokens) -> tuple[int, _Columns | None, Tokens]:
    reader, command = Reader(cell), r"\multicolumn"
    if not reader.skip(command):
        return 1, None, cell
    if not re.fullmatch(r"[1-9]\d?", span := reader.word(command)):
        raise Mistake(f"{command} lacks its number of columns", "write \\multicolumn{2}{c}{x}")
    return int(span), _columns(reader.word(command)), reader.argument(command) + reader.rest()


def _in_column(kind: Environment, at: int, cell: Tokens) -> Tokens:
    if cell and kind.layout == "text":
        return [r"\text", "{", *cell, "}"]
    # As in TeX, an empty group makes the sign that starts a continued line a binary one.
    return ["{", "}", *cell] if cell and kind.layout == "pairs" and at % 2 else cell
