"""Reads the `#|` options and the `# hide` at the top of a cell, as Quarto and nbdev mean them."""

import re
from collections.abc import Iterable, Iterator
from textwrap import dedent

from msgspec import Struct
from msgspec.structs import replace

from lessonpress.model.problems import Mistake, nearest
from lessonpress.model.results import CellOptions
from lessonpress.syntax.cells.tags import TAGS, listed_tags, marker_tags, near_misses, options_for
from lessonpress.syntax.privacy import CellProblem

_TEXTS = {"label": "label", "fig-alt": "alt", "code-summary": "summary"}
_TEXTS |= dict.fromkeys(("caption", "fig-cap", "tbl-cap", "lst-cap"), "caption")
# The tag that each value stands for. Warnings go to the terminal, so a page never has any.
_CHOICES = {
    "include": {"true": "", "false": "remove-cell"},
    "echo": {"true": "", "false": "remove-input"},
    "output": {"true": "", "false": "remove-output"},
    "eval": {"true": "", "false": "skip-execution"},
    "error": {"true": "raises-exception", "false": ""},
    "code-fold": {"true": "hide-input", "false": "", "show": ""},
    "warning": {"false": ""},
    "message": {"false": ""},
    **{tag: {"": tag, "true": tag, "false": ""} for tag in TAGS},
    "hide": {"": "remove-cell", "true": "remove-cell", "false": ""},
}
_EXPORTS = {"export": "remove-cell", "exporti": "remove-cell", "default-exp": "remove-cell"}
_EXPORTS |= {"exports": "", "exec-doc": ""}
_KNOWN = (*_TEXTS, *_CHOICES, *_EXPORTS, "tags")
_INSTEAD = {
    r"fig-(width|height|asp|dpi)|out-": "size the figure in the code, with figsize=",
    r"(fig|tbl)-|layout|column|class|panel|code-": "remove it: the theme lays cells out",
    r"cache|freeze": "remove it: every run is cached",
    r"hide-line": "put it at the end of the line to hide",
}

_BAR = re.compile(r"\s*#+\s*\|(\s*)(.*)")
_NAME = re.compile(r"([A-Za-z][\w.-]*)\s*([:=]?)\s*(.*)")
_HIDE_LINE = re.compile(r"\S.*#\s*\|\s*hide[_-]line\s*$")
_HIDE = re.compile(r"#+\s*(?:(?i:hide(?:[ _-](?:this[ _-])?cell)?)|HIDDEN)\s*")
# nbgrader's and Otter's marks, and plain words to the same effect.
_SOLUTION = re.compile(
    r"#+\s*(?:(?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS)\b.*"
    r"|(?i:(?:for (?:the )?)?(?:instructors?|(?:instructor|teacher)s?[ -]only)))\s*"
)
_SOLUTION_LINE = re.compile(r"# ?SOLUTION\b")
# A cell marker: `# %%`, one that lost a `%`, or the `# +` of Jupytext's light format.
_MARKER = re.compile(r"#\s*(?:%\s*%|[%+](?=.*\btags=))(.*)")
_STRING_OR_COMMENT = re.compile(
    r"""('{3}|"{3})(?:\\.|[^\\])*?\1|(['"])(?:\\.|[^\\\n])*?\2|(#[^\n]*)""", re.DOTALL
)


class Header(Struct, frozen=True):
    """A cell's options, label and caption, and its code without them."""

    code: str  # without the options at its top
    shown: str  # nor the lines that end in `#| hide_line`
    label: str
    caption: str
    options: CellOptions
    lines: dict[str, int]  # of the label and the caption: from 0, within the cell
    problems: tuple[CellProblem, ...]


def read_header(source: str, tags: Iterable[str] = ()) -> Header:
    lines = source.split("\n")
    end = next((n for n, line in enumerate(lines) if _is_code(line)), len(lines))
    top = _Options(lines[:end], tags)
    code = dedent("\n".join(top.comments + lines[end:])).strip("\n").rstrip()
    if re.match(r"\s*#\s?hide", code) or any(_HIDE.fullmatch(c.strip()) for c in top.comments):
        top.tags.append("remove-cell")
    for index, comment, is_alone in _comments(source):
        if _SOLUTION.fullmatch(comment) if is_alone else _SOLUTION_LINE.match(comment):
            top.tags.append("solution")
        elif is_alone and _is_ineffective_marker(comment):
            hint = 'tag a cell in Jupyter, or with "# %%" outside any function or loop of a script'
            top.problems.append((index, "no cell starts here, so this hides nothing", hint))
        elif index >= end and _is_misplaced(comment, is_alone):
            hint = 'move it to the top of the cell, or start a new cell here ("# %%" in a script)'
            top.problems.append((index, f'"{comment.strip()}" has no effect below code', hint))
    shown = "\n".join(line for line in code.split("\n") if "|" not in line or _is_shown(line))
    label, caption, alt, summary = map(top.text, ("label", "caption", "alt", "summary"))
    options = replace(options_for(top.tags), alt=alt, summary=summary)
    return Header(code, shown, label, caption, options, top.places, tuple(top.problems))


def prose_options(text: str, tags: Iterable[str]) -> tuple[str, CellOptions, list[CellProblem]]:
    """For a Markdown or raw cell, which nbdev hides with `#| hide`. Its options become blank."""
    lines = text.split("\n")
    end = next((n for n, line in enumerate(lines) if line.strip() and not _BAR.match(line)), None)
    top = _Options(lines[:end], tags)
    kept = [line if line in top.comments else "" for line in lines[:end]]
    return "\n".join(kept + lines[len(kept) :]), options_for(top.tags), top.problems


def is_option(line: str) -> bool:
    name, colon, value = _option(line) or ("", "", "")
    return name in _KNOWN and (bool(colon) or _is_switch(name, value))


class _Options:
    def __init__(self, lines: list[str], tags: Iterable[str]) -> None:
        self.tags: list[str] = []
        self.problems: list[CellProblem] = []
        self.comments: list[str] = []
        self.places = {"label": 0, "caption": 0}
        self._texts: dict[str, str] = {}
        self._tag(-1, list(tags))
        last = ""
        for index, line in enumerate(lines):
            bar, option = _BAR.match(line), _option(line)
            if bar and _continues(last, bar, option):
                if last == "tags":
                    self._tag(index, listed_tags(bar[2]))
                elif last in _TEXTS:
                    self._texts[_TEXTS[last]] += f" {bar[2].strip()}"
            elif option:
                last = option[0]
                try:
                    self._read(index, last, option[2])
                except Mistake as mistake:
                    self.problems.append((index, mistake.message, mistake.hint))
            elif re.fullmatch(r"\s*#\|[^|\w]*+\w[^|]*", line):
                hint = 'write "#| name: value", or remove the "|"'
                self.problems.append((index, "this cell option cannot be read", hint))
            elif not bar or bar[2]:
                self.comments.append(line)

    def text(self, name: str) -> str:
        value = re.sub(r"^[|>][+-]?\s", "", self._texts.get(name, "")).strip()
        quoted = re.fullmatch(r'"([^"]*)"|\'([^\']*)\'', value)
        return value[1:-1] if quoted else value

    def _read(self, index: int, name: str, value: str) -> None:
        if text := _TEXTS.get(name):
            if text in self._texts:
                hint = 'keep one, or start a new cell here ("# %%" in a script)'
                raise Mistake(f"this cell has a {text} already", hint)
            self._texts[text], self.places[text] = value, index
        elif name == "tags":
            self._tag(index, listed_tags(value.partition("#")[0]))
        elif name in _EXPORTS:
            self.tags.append(_EXPORTS[name])
        elif choices := _CHOICES.get(name):
            if (word := _word(value)) not in choices:
                hint = "write " + " or ".join(f'"#| {name}: {one}"' for one in choices if one)
                raise Mistake(f'the cell option "{name}" cannot be "{value}"', hint)
            self.tags.append(choices[word])
        else:
            instead = (hint for names, hint in _INSTEAD.items() if re.match(names, name))
            hint = next(instead, "") or nearest(name, _KNOWN, 'remove it, or the "|" before it')
            raise Mistake(f'unknown cell option "{name}"', hint)

    def _tag(self, index: int, tags: list[str]) -> None:
        self.tags += tags
        self.problems += [(index, *miss) for miss in near_misses(tags)]


def _option(line: str) -> tuple[str, str, str] | None:
    """Its name, its `:` and its value. A row of a table in a comment is no option."""
    found = (bar := _BAR.match(line)) and _NAME.fullmatch(bar[2].strip())
    if not found:
        return None
    name = re.sub(r"[_.]", "-", found[1].lower())
    colon, value = found[2], found[3]
    is_row = "|" in value and not (colon and name in _KNOWN)
    return None if is_row else (name, colon, value)


def _continues(last: str, bar: re.Match[str], option: tuple[str, str, str] | None) -> bool:
    """Whether a `#|` line is more of the option above it. One that could hide a cell never is."""
    if not last or last == "label" or (option and _is_switch(option[0], option[2])):
        return False
    if last == "tags":
        return bar[2].startswith("-") or len(bar[1]) > 1
    is_indented = len(bar[1]) > 1 and not (option and option[0] in _TEXTS and option[1])
    if last in _TEXTS:
        return is_indented or not (option and option[1])
    return is_indented and last not in _KNOWN  # which is refused already


def _is_switch(name: str, value: str) -> bool:
    if name in _EXPORTS:
        return not value or name == "default-exp"
    return value.startswith("[") if name == "tags" else _word(value) in _CHOICES.get(name, ())


def _word(value: str) -> str:
    word = value.partition("#")[0].strip(" \t\xa0\"'").lower()
    return {"yes": "true", "no": "false"}.get(word, word)


def _is_code(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(("#", "%%"))


def _is_shown(line: str) -> bool:
    return not _HIDE_LINE.match(line.lstrip())


def _is_misplaced(comment: str, is_alone: bool) -> bool:
    option = _option(comment)
    if not option:
        return is_alone and bool(_HIDE.fullmatch(comment))
    if option[0] == "hide-line":
        return is_alone or bool(option[2])
    return is_option(comment) or (comment.startswith("#|") and bool(option[1]))


def _is_ineffective_marker(comment: str) -> bool:
    """Real markers are not in a cell's source, so one found here is a comment and hides nothing."""
    tags = marker_tags(marker[1]) if (marker := _MARKER.match(comment)) else ()
    kept = options_for(tags)
    hides = kept.hidden or kept.no_code or kept.no_output or kept.solution
    return hides or kept.audience != "free" or any(near_misses(tags))


def _comments(source: str) -> Iterator[tuple[int, str, bool]]:
    """Each with its line from 0, and whether it has the line to itself.

    A pattern and not the tokeniser, since a cell need not be whole or valid Python.
    """
    index = at = 0
    for found in _STRING_OR_COMMENT.finditer(source) if "#" in source else ():
        if found[3]:
            index, at = index + source.count("\n", at, found.start()), found.start()
            yield index, found[3], not source[source.rfind("\n", 0, at) + 1 : at].strip()
