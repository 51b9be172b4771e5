"""Spells common TeX in the ways that the converter reads rightly."""

import re

_IGNORED = re.compile(r"\\(?:nonumber|notag|label\{[^}]*\})")
_RENAMED = {"aligned": "align*", "eqnarray": "align*", "align": "align*"}
# The converter lacks \arg, sets a lone \mathrm letter in italics, and leaves no room for a tag.
_RESPELT = {
    r"(?<=[\d\U000f0000-\U000fffff])%": r"\\%",  # right after a number it is no comment
    r"\\operatorname\*": r"\\operatorname",
    r"\\arg\s*\\(max|min)(?![A-Za-z])": r"\\operatorname{arg\1}",
    r"\\arg(?![A-Za-z])": r"\\operatorname{arg}",
    r"\\mathrm\s*\{([A-Za-z])\}": r"{\\rm \1}",
    r"\\tag\{([^{}]*)\}": r"\\qquad\\text{(\1)}",
    # It reads two digits as one argument, and prints the extra space of a line break.
    r"\\([dt]?binom)\s*(\d)\s*(\d)": r"\\\1{\2}{\3}",
    r"\\sqrt\s*(\d)": r"\\sqrt{\1}",
    r"\\\\\[\s*-?[\d.]+\s*[a-z]{2}\s*\]": r"\\\\",
}
_INNER_MATHS = r"\$(?:[^${}]|\{(?:[^${}]|\{[^${}]*+\})*+\})*+\$"
_TEXT = re.compile(
    rf"\\(text(?:rm|bf|it|tt|sf)?|mbox)\s*\{{((?:\\.|{_INNER_MATHS}|[^{{}}\\$])*+)\}}"
)
# It prints the backslash of each of these in text, so they pass through it in disguise.
_ESCAPED = "%_$#&{}"
_DISGUISES = "".join(chr(0x100000 + index) for index in range(len(_ESCAPED)))
REVEALED = str.maketrans(_DISGUISES, _ESCAPED)


def supported(tex: str) -> str:
    def environment(match: re.Match[str]) -> str:
        name = match[2]
        if name == "equation":
            return ""
        return f"\\{match[1]}{{{_RENAMED.get(name, 'matrix')}}}"

    tex = _TEXT.sub(_text, tex)
    for written, known in _RESPELT.items():
        tex = re.sub(written, known, tex)
    names = r"\\(begin|end)\{(aligned|eqnarray|align|equation|gathered|gather|multline)\*?\}"
    return re.sub(names, environment, _IGNORED.sub("", tex))


def _text(match: re.Match[str]) -> str:
    """`\\text{if $x$}` as text and maths in turn."""

    def words(text: str) -> str:
        for character, disguise in zip(_ESCAPED, _DISGUISES, strict=True):
            text = text.replace(f"\\{character}", disguise)
        return f"\\{match[1]}{{{text}}}"

    first, *rest = re.split(r"(?<!\\)\$", match[2])
    more = (words(part) if n % 2 else f"{{{part}}}" for n, part in enumerate(rest) if part)
    return f"{{{words(first)}{''.join(more)}}}" if rest else words(first)
