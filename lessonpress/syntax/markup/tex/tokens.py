"""Reads TeX as TeX does: as commands and single characters, taken an argument at a time."""

import re
from collections.abc import Iterable
from itertools import accumulate

from lessonpress.model.problems import Mistake

Tokens = list[str]

# A private-use character stands for something that must never be read as TeX.
FIRST_HOLE = 0xF0000
HOLE = re.compile("[\U000f0000-\U000fffff]")
LENGTH = re.compile(r"([-+]?(?:\d{1,9}(?:\.\d*)?|\.\d+))(in|mm|cm|pt|em|ex|pc|bp|dd|cc|sp|mu|px)")

_TOKEN = re.compile(r"(\\verb([^A-Za-z\s]).*?\2|\\[A-Za-z]+)\s*|(\\?\s)\s*|\\?.")
_WORD = re.compile(r"\\[A-Za-z]+")
_REST_OF_LINE = re.compile(r".{0,200}")
_UNITS = {"mu": (1 / 18, "em"), "bp": (1, "pt"), "dd": (1.07, "pt"), "cc": (12.84, "pt")}
_UNITS |= {"sp": (2**-16, "pt")}
_DEPTH = {"{": 1, "}": -1}
_NESTING = _DEPTH | {r"\begin": 1, r"\end": -1, r"\left": 1, r"\right": -1}


def tokenize(tex: str) -> Tokens:
    tokens: Tokens = []
    at = 0
    while found := _TOKEN.match(tex, at):
        token, at = found[1] or found[0], found.end()
        if found[3]:
            token = found[3][:-1] + " "
        elif token == "%" and (rest := _REST_OF_LINE.match(tex, at)):
            if _is_percent(tokens[-2:], rest[0]):
                token = r"\%"
            elif (end := tex.find("\n", at)) >= 0:
                at = end
                continue
            elif rest[0].strip():
                hint = "write \\% for a percent sign, or \\bmod for a remainder"
                raise Mistake('the "%" in this formula would hide the rest of it', hint)
            else:
                token = r"\%"
        tokens.append(token)
    return tokens


def _is_percent(before: Tokens, rest: str) -> bool:
    """To TeX every % starts a comment, but authors also type it after a number and in text."""
    is_number = [token.isdigit() or bool(HOLE.match(token)) for token in ["", "", *before]]
    bare = re.sub(r"\\(?:[A-Za-z]+|.)", "", rest)
    spaced = is_number[-2] and before[-1] in (" ", r"\,", r"\ ", "~")
    words = re.search("[A-Za-z]{2}", re.sub(r"\{[^{}]*\}", "", bare))
    return is_number[-1] or (spaced and not words) or bare.count("}") > bare.count("{")


def joined(tokens: Iterable[str]) -> str:
    """Tokens as TeX that reads back as the same tokens."""
    pieces = [""]
    for token in filter(None, tokens):
        if (token[0].isalpha() or HOLE.match(token)) and _WORD.fullmatch(pieces[-1]):
            pieces.append(" ")
        pieces.append(token)
    return "".join(pieces)


def trimmed(tokens: Tokens) -> Tokens:
    solid = [at for at, token in enumerate(tokens) if token != " "]
    return tokens[solid[0] : solid[-1] + 1] if solid else []


def check_braces(tokens: Tokens) -> None:
    depths = [0, *accumulate(_DEPTH[token] for token in tokens if token in _DEPTH)]
    if depths[-1] or min(depths) < 0:
        raise Mistake("this formula's braces do not match", "close each { with a }")


def divided(tokens: Tokens, separator: str) -> list[Tokens]:
    """Split where the separator is inside no group, environment or `\\left` bracket."""
    parts: list[Tokens] = [[]]
    depth = 0
    for token in tokens:
        depth += _NESTING.get(token, 0)
        if token == separator and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


class Reader:
    def __init__(self, tokens: Tokens) -> None:
        self._waiting = tokens[::-1]

    def __contains__(self, token: str) -> bool:
        return token in self._waiting

    def take(self) -> str:
        return self._waiting.pop() if self._waiting else ""

    def put_back(self, tokens: Tokens) -> None:
        self._waiting += tokens[::-1]

    def rest(self) -> Tokens:
        rest, self._waiting = self._waiting[::-1], []
        return rest

    def peek(self) -> str:
        """The next token that is not a space."""
        return next((token for token in reversed(self._waiting) if token != " "), "")

    def skip(self, token: str) -> bool:
        """Take this token, if it comes next."""
        found = self.peek() == token
        while found and self.take() == " ":
            pass
        return found

    def argument(self, command: str) -> Tokens:
        token = self.peek()
        if token in ("", "}"):
            raise lacks_argument(command)
        self.skip(token)
        return self.until(["}"], command) if token == "{" else [token]

    def word(self, command: str) -> str:
        """An argument that is a name or a setting, not maths."""
        return "".join(self.argument(command)).strip()

    def optional(self, command: str) -> Tokens | None:
        return self.until(["]"], command) if self.skip("[") else None

    def until(self, end: Tokens, command: str) -> Tokens:
        taken: Tokens = []
        depth, backwards = 0, end[::-1]
        while depth or self._waiting[-len(end) :] != backwards:
            taken.append(self.take())
            depth += _DEPTH.get(taken[-1], 0)
            if depth < 0 or not taken[-1]:
                message = f'{command} in this formula lacks its "{joined(end)}"'
                raise Mistake(message, "add it, inside the same braces")
        del self._waiting[-len(end) :]
        return taken

    def closed(self, opener: str, closer: str, hint: str) -> Tokens:
        """What lies before the `closer` of an `opener` that was just taken."""
        taken: Tokens = []
        depth = 1
        while token := self.take():
            depth += (token == opener) - (token == closer)
            if not depth:
                return taken
            taken.append(token)
        raise Mistake(f"{opener} in this formula has no {closer}", hint)

    def length(self, command: str) -> str:
        """With or without braces, in a unit that browsers know."""
        written = self.word(command) if self.peek() == "{" else ""
        while len(written) < 20 and self.peek() and not re.search("[A-Za-z]{2}", written):
            written += self.word(command)
        if not (found := LENGTH.fullmatch(written.replace(" ", ""))):
            hint = "give one such as 1em or 4pt"
            raise Mistake(f"{command} in this formula lacks a length", hint)
        scale, unit = _UNITS.get(found[2], (1, found[2]))
        return f"{round(float(found[1]) * scale, 3):g}{unit}"


def lacks_argument(command: str) -> Mistake:
    return Mistake(f"{command} in this formula lacks an argument", "give each one in braces")
