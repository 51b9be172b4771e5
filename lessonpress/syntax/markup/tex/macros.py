"""Reads definitions, in each form that LaTeX has for them, and expands what they define."""

import re
from collections.abc import Callable
from typing import NamedTuple

from lessonpress.model import limits
from lessonpress.model.problems import Mistake
from lessonpress.syntax.markup.tex.tokens import Reader, Tokens, tokenize


class Macro(NamedTuple):
    body: Tokens
    ends: tuple[Tokens, ...] = ()  # of each argument; empty for a group or a single token
    default: Tokens | None = None  # with one, the first argument is optional
    prefix: tuple[str, ...] = ()  # what `\def` requires before the first argument
    starred: Tokens | None = None  # the body after a star


Macros = dict[str, Macro]

# It passes arguments to an author's macro, so it must be expanded before `aliases` are.
_BUILT_IN = {r"\mathpalette": Macro(list("#1{}{#2}"), ([], []))}
_MOST_ADDED = 2 * limits.FORMULA_CHARACTERS
_EXAMPLE = r"define it as in \newcommand{\norm}[1]{\lVert #1 \rVert}"


class _Original(str):
    """A command as `\\let` saved it, which later definitions of its name do not reach."""


def expanded(tokens: Tokens, macros: Macros, defining: bool = True) -> Tokens:
    """Moves the definitions into `macros`, and replaces each use of one."""
    reader, added = Reader(tokens), 0
    done: Tokens = []
    while token := reader.take():
        name = token
        if token in (r"\begin", r"\end") and reader.peek() == "{":
            environment = reader.argument(token)
            name = f"{token}{{{''.join(environment).strip()}}}"
            if name not in macros:
                reader.put_back(["{", *environment, "}"])
        if (macro := macros.get(name) or _BUILT_IN.get(name)) and not isinstance(token, _Original):
            body = _applied(macro, name, reader)
            reader.put_back(body)
            added += len(body) + 1
            if added > _MOST_ADDED:
                hint = "see whether it uses itself; \\let\\old\\name keeps a command's old meaning"
                raise Mistake(f"the macro {name} makes this formula too long", hint)
        elif defining and token in DEFINERS:
            DEFINERS[token](token, reader, macros)
        else:
            done.append(token)
    return done


def _applied(macro: Macro, name: str, reader: Reader) -> Tokens:
    body = macro.starred if macro.starred and reader.skip("*") else macro.body
    if not all(reader.skip(token) for token in macro.prefix):
        raise Mistake(f"{name} is not used as it was defined", "compare it with its \\def")
    arguments: list[Tokens] = []
    for end in macro.ends:
        if macro.default is not None and not arguments:
            given = reader.optional(name)
            arguments.append(macro.default if given is None else given)
        else:
            arguments.append(reader.until(end, name) if end else reader.argument(name))
    filled: Tokens = []
    tokens = iter(body)
    for token in tokens:
        after = next(tokens, "#") if token == "#" else ""
        if after.isdecimal() and 0 < int(after) <= len(arguments):
            filled += arguments[int(after) - 1]
        elif after.isdecimal() and not any(t.endswith("color") for t in filled[-2:]):
            raise Mistake(f"the macro {name} uses #{after}, but has no such argument", _EXAMPLE)
        else:
            filled += [token, after] if after not in ("", "#") else [token]
        if len(filled) > _MOST_ADDED:
            break
    return filled


def _name(definer: str, reader: Reader) -> str:
    name = reader.word(definer)
    if not re.fullmatch(r"\\(?:[A-Za-z]+|.)", name):
        raise Mistake(f"{definer} must name a command, in letters alone", _EXAMPLE)
    return name


def _with_arguments(definer: str, reader: Reader) -> Macro:
    count = "".join(reader.optional(definer) or "0").strip()
    if not re.fullmatch("[0-9]", count):
        raise Mistake(f"{definer} takes from 0 to 9 arguments", _EXAMPLE)
    default = reader.optional(definer)
    return Macro(reader.argument(definer), ([],) * int(count), default)


def _command(definer: str, reader: Reader, macros: Macros) -> None:
    reader.skip("*")
    name, macro = _name(definer, reader), _with_arguments(definer, reader)
    if name not in macros or definer != r"\providecommand":
        macros[name] = macro


def _environment(definer: str, reader: Reader, macros: Macros) -> None:
    reader.skip("*")
    name = reader.word(definer)
    macros[rf"\begin{{{name}}}"] = _with_arguments(definer, reader)
    macros[rf"\end{{{name}}}"] = Macro(reader.argument(definer))


def _def(definer: str, reader: Reader, macros: Macros) -> None:
    name = _name(definer, reader)
    marks: list[Tokens] = [[]]
    pattern = iter(reader.until(["{"], definer))
    for token in pattern:
        if token == "#" and next(pattern, ""):
            marks.append([])
        elif token != " ":
            marks[-1].append(token)
    body = reader.until(["}"], definer)
    if definer in (r"\edef", r"\xdef"):
        body = expanded(body, macros, defining=False)
    macros[name] = Macro(body, tuple(marks[1:]), prefix=tuple(marks[0]))


def _let(definer: str, reader: Reader, macros: Macros) -> None:
    name = _name(definer, reader)
    reader.skip("=")
    meaning = reader.argument(definer)
    macros[name] = macros.get("".join(meaning)) or Macro(
        [_Original(token) if token[0] == "\\" else token for token in meaning]
    )


def _operator(definer: str, reader: Reader, macros: Macros) -> None:
    star = ["*"] if reader.skip("*") else []
    name = _name(definer, reader)
    macros[name] = Macro([r"\operatorname", *star, "{", *reader.argument(definer), "}"])


def _delimiters(definer: str, reader: Reader, macros: Macros) -> None:
    name, left, right = _name(definer, reader), reader.argument(definer), reader.argument(definer)
    sized = ["#", "1", *left, "#", "2", "#", "1", *right]
    macros[name] = Macro(sized, ([], []), [], starred=[r"\left", *left, *"#2", r"\right", *right])


def _document_command(definer: str, reader: Reader, macros: Macros) -> None:
    name = _name(definer, reader)
    found = re.fullmatch(r"\s*(?:O\s*\{(.*)\})?([m\s]*)", " ".join(reader.argument(definer)))
    if not found:
        hint = "give at most one O{default}, then an m for each other argument"
        raise Mistake(f"{definer} has a kind of argument that is not supported", hint)
    default = None if found[1] is None else [t for t in tokenize(found[1]) if t != " "]
    count = found[2].count("m") + (default is not None)
    macro = Macro(reader.argument(definer), ([],) * count, default)
    if name not in macros or definer != r"\ProvideDocumentCommand":
        macros[name] = macro


def _prefix(definer: str, reader: Reader, macros: Macros) -> None:
    """Ignored: every definition is global and long already."""


DEFINERS: dict[str, Callable[[str, Reader, Macros], None]] = {
    f"\\{name}": read
    for names, read in {
        "newcommand renewcommand providecommand DeclareRobustCommand": _command,
        "newenvironment renewenvironment": _environment,
        "def gdef edef xdef": _def,
        "let NewCommandCopy RenewCommandCopy DeclareCommandCopy": _let,
        "DeclareMathOperator": _operator,
        "DeclarePairedDelimiter": _delimiters,
        "NewDocumentCommand RenewDocumentCommand": _document_command,
        "ProvideDocumentCommand DeclareDocumentCommand": _document_command,
        "global long protected": _prefix,
    }.items()
    for name in names.split()
}
