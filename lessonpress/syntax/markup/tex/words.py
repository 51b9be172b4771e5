"""What commands mean inside `\\text`, where the converter would print their backslashes."""

import re
import unicodedata

from lessonpress.model.problems import Mistake
from lessonpress.syntax.markup.tex.tokens import Reader

# The `mathvariant` of each command that takes text, and of each switch inside text.
TEXT = dict.fromkeys(r"\text \mbox \hbox \textrm \textup \textmd \textnormal \textsc".split(), "")  # noqa: SIM905
TEXT |= {r"\textbf": "bold", r"\textit": "italic", r"\textsl": "italic"}
TEXT |= {r"\textsf": "sans-serif", r"\texttt": "monospace"}
SWITCHES = {r"\rm": "", r"\bf": "bold", r"\it": "italic", r"\sf": "sans-serif", r"\tt": "monospace"}

_CHARACTERS = {f"\\{character}": character for character in "%_$#&{} "}
_CHARACTERS |= {"~": " ", r"\,": "\u2009", r"\;": " ", r"\:": " ", r"\!": "", r"\quad": "\u2003"}
_CHARACTERS |= {r"\textbackslash": "\\", r"\textasciitilde": "~", r"\textasciicircum": "^"}
_CHARACTERS |= {r"\textless": "<", r"\textgreater": ">", r"\textbar": "|", r"\textunderscore": "_"}
_CHARACTERS |= {r"\textdegree": "°", r"\textmu": "µ", r"\textendash": "–", r"\textemdash": "—"}
_CHARACTERS |= {r"\ss": "ß", r"\o": "ø", r"\O": "Ø", r"\aa": "å", r"\AA": "Å", r"\ae": "æ"}
_ACCENTS = {
    f"\\{command}": chr(0x300 + mark)
    for command, mark in zip("`'^~=u.\"rHvc", (0, 1, 2, 3, 4, 6, 7, 8, 10, 11, 12, 39), strict=True)
}
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”"}


def character(token: str, reader: Reader) -> str | None:
    """What a token of text stands for, or None if it is more than a character."""
    if token in _ACCENTS:
        letter = reader.word(token).replace(r"\i", "i")
        if len(letter) > 1:
            raise Mistake(f"the accent {token} takes one letter", "or type the accented letter")
        return unicodedata.normalize("NFC", letter + _ACCENTS[token]) if letter else token[1]
    if token == r"\unicode":
        return by_number(reader.word(token))
    if token in "-`'":
        run = token
        while len(run) < 3 and (after := reader.take()):
            if run + after not in _LIGATURES:
                reader.put_back([after])
                break
            run += after
        return _LIGATURES.get(run, run)
    return _CHARACTERS.get(token, None if token[0] in "\\{$" else token)


def by_number(written: str) -> str:
    if found := re.fullmatch(r"x([0-9A-Fa-f]{1,6})|([0-9]{1,7})", written):
        code = int(found[1], 16) if found[1] else int(found[2])
        if 0 < code < 0x110000 and not 0xD800 <= code < 0xE000:
            return chr(code)
    raise Mistake("\\unicode in this formula names no character", "write \\unicode{x20AC} for €")
