"""Puts values into a formula so that each reads as one quantity, on a page and in a notebook."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from lessonpress.syntax.markup.tex.tokens import HOLE, Tokens, tokenize
from lessonpress.syntax.numbers import FORMATTED


class Value(NamedTuple):
    text: str
    is_number: bool = False
    always_signed: bool = False  # its format has a `+`, so its sign may join it to a term


# Writes words as TeX. It is told the command whose text they are in, if any.
Words = Callable[[str, str], Tokens]

_TEXT = re.compile(r"\\(?:text(?!color|style)[a-z]*|[mhf]box|emph|tag)")
_INVISIBLE = re.compile(
    r"[ ~]|\\(?:[ ,:;>!]|(?:neg)?(?:thin|med|thick)space|en(?:space|skip)|(?:nobreak)?space"
    r"|(?:math)?(?:bf|rm|it|sf|tt)|boldsymbol|left|right|[bB]igg?[lr]?|[a-z]+style)"
)
# These are invisible, and so is the colour or length that follows them.
_WITH_SETTING = re.compile(r"\\(?:(?:text)?color|[hm](?:space|skip)|m?kern)")
_SETTING = re.compile(r"[^{]*\{.*\}|[^a-z\[{]*[a-z]{2}")
_MARKING = re.compile(r"\\(?:(?:under|over)(?:brace|bracket)|underline|[bx]?cancel)")
_TERMS = ("digit", "value", "operand")
_TWO_ARGUMENTS = re.compile(r"\\(?:[cdt]?(?:frac|binom)|overset|underset|stackrel)")
_ONE_ARGUMENT = re.compile(r"[\^_]|\\(?:sqrt|boxed|[a-z]*(?:line|brace|cancel|hat)|bar|p?mod)")
_NOT_AN_OPERAND = re.compile(r"\\(?:begin|[hv]?phantom|overset|underset|stackrel|x.*arrow)")
_CLOSING = re.compile(r"[)\]!']|\\(?:[}%]|r(?:angle|vert|Vert|floor|ceil|brace|brack))")
_OPERATOR = re.compile(r"[-−+*/×·±]|\\(?:times|cdot|div|pm|mp|ast|bmod)")
_FUNCTION = re.compile(r"\\(?:(?:arc)?(?:sin|cos|tan)h?|sec|csc|cot|log|ln|lg|exp|sum|prod|int)")
_LETTER = re.compile(
    r"[^\W\d_]|\\(?i:(?:var)?(?:alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda"
    r"|mu|nu|xi|pi|rho|sigma|tau|upsilon|phi|chi|psi|omega)|ell|hbar)"
)
_NOT_A_POWER = (r"\circ", "*", r"\ast", r"\star", r"\dagger", r"\text")


class _Visible(NamedTuple):
    """A visible token of the formula, or the edge of an argument."""

    kind: str  # digit, value, operand, operator, function, or other
    token: str = ""
    at: int = -1
    within: str = ""  # the command whose argument this is in


def with_values(tokens: Tokens, values: Mapping[str, Value | None], words: Words) -> Tokens:
    if not values:
        return tokens
    # A claim, which has no value, shows nothing.
    tokens = [token for token in tokens if values.get(token, True) is not None]
    seen = _visible(tokens)
    written: dict[int, Tokens] = {}
    for index, one in enumerate(seen):
        if not (value := values.get(one.token)):
            continue
        number = FORMATTED.fullmatch(value.text.strip())
        if _TEXT.fullmatch(one.within):
            minus = value.is_number and value.text.startswith("-")
            written[one.at] = words(f"−{value.text[1:]}" if minus else value.text, one.within)
        elif number and (value.is_number or not (number[3] or "_" in number[2])):
            written[one.at] = tokenize(_number(number, value, seen, index))
        else:
            written[one.at] = ["{", *words(value.text, ""), "}"]
    return [one for at, token in enumerate(tokens) for one in written.get(at, [token])]


def _number(number: re.Match[str], value: Value, seen: list[_Visible], index: int) -> str:
    sign, digits, power_sign, power, percent = number.groups("")
    sign = sign.replace("−", "-")
    tex = digits.replace(",", "{,}").replace("_", r"\,") + percent.replace("%", r"\%")
    if power:
        tex += rf"\times10^{{{power_sign.strip('+')}{power}}}"
    before, within = seen[index - 1], seen[index].within
    after = [one for one in seen[index + 1 : index + 4] if one.token != "{"]
    if before.token == "argument":
        return f"{{{sign}{tex}}}"
    follows_term = before.kind in _TERMS
    is_raised = after[0].token == "!" or (
        after[0].token == "^" and after[1].token not in _NOT_A_POWER
    )
    if value.always_signed and sign and follows_term and not is_raised:
        return f"{sign}{{{tex}}}"
    is_divisor = before.token in ("/", r"\div")
    runs_on = (
        before.kind in ("digit", "value") or after[0].kind == "digit" or "frac" in after[0].token
    )
    misreads = (
        (is_raised and (sign or power or percent))
        or (sign and (follows_term or before.kind in ("operator", "function")))
        or (power and (follows_term or is_divisor or before.kind == "function"))
        or (runs_on and within != "_")  # subscripts stand side by side, as in a₁₂
    )
    return f"{{({sign}{tex})}}" if misreads else f"{{{sign}{tex}}}"


def _visible(tokens: Tokens) -> list[_Visible]:
    """The visible tokens: without spaces, styling and grouping braces, which separate nothing."""
    seen = [_Visible("other")]
    # For each open brace: the command that takes it, the one it is within, what is still owed,
    # and how much was seen before it.
    opened: list[tuple[str, str, list[str], int]] = []
    owed: list[str] = []  # commands that still expect an argument
    within, around, bars = "", "", set[str]()
    setting: str | None = None  # as much of it as has been read
    for at, token in enumerate(tokens):
        if setting is not None:
            setting = None if _SETTING.fullmatch(setting + token) else setting + token
        elif _WITH_SETTING.fullmatch(token):
            setting = ""
        elif token in (r"\quad", r"\qquad"):
            seen.append(_gap(seen[-1]))
        elif token == "$":
            within, around = around, within
            seen.append(_Visible("other"))
        elif _INVISIBLE.fullmatch(token) or (token == "*" and owed == [r"\tag"]):
            pass
        elif token == "{":
            owner = owed.pop() if owed else ""
            opened.append((owner, within, owed, len(seen)))
            owed, within = [], owner or within
            if _MARKING.fullmatch(owner):
                seen.pop()  # what it marks still follows what came before
            elif owner:
                seen.append(_Visible("other", "{"))
        elif token == "}" and opened:
            owner, within, owed, start = opened.pop()
            if owner.endswith("phantom"):
                seen += [_Visible("other"), _gap(seen[start - 2])]
            elif owner:
                is_operand = not (_TEXT.fullmatch(owner) or _NOT_AN_OPERAND.fullmatch(owner))
                seen += [_Visible("other"), _Visible("operand" if is_operand else "other")]
        elif owed and token[0] != "\\":
            owner = owed.pop()
            kind = "value" if HOLE.match(token) else "other"
            seen += [_Visible("other", "argument")] * (kind == "value")
            seen += [_Visible(kind, token, at, owner), _Visible("operand")]
        else:
            was_owed, owed = bool(owed), owed[:-1]
            seen.append(_Visible(_kind(token, bars), token, at, within))
            if _TEXT.fullmatch(within):
                owed = [token] * bool(_TEXT.fullmatch(token))
            elif _TWO_ARGUMENTS.fullmatch(token):
                owed += [token, token]
            elif any(kind.fullmatch(token) for kind in (_ONE_ARGUMENT, _TEXT, _NOT_AN_OPERAND)):
                owed.append(token)
            elif was_owed:
                seen.append(_Visible("operand"))
    return [*seen, *[_Visible("other")] * 3]


def _gap(before: _Visible) -> _Visible:
    """A wide space keeps two numbers apart, but a minus after it still reads as a subtraction."""
    return _Visible("operand" if before.kind in _TERMS else before.kind)


def _kind(token: str, open_bars: set[str]) -> str:
    if token in ("|", r"\|"):
        open_bars ^= {token}
        return "other" if token in open_bars else "operand"
    kinds = {"value": HOLE, "operator": _OPERATOR, "function": _FUNCTION}
    if _LETTER.fullmatch(token) or _CLOSING.fullmatch(token):
        return "operand"
    found = (kind for kind, pattern in kinds.items() if pattern.fullmatch(token))
    return "digit" if token.isdigit() else next(found, "other")
