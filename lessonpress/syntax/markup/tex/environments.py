"""The environments that a formula may use. A starred name means the same as the plain one."""

from typing import NamedTuple


class Environment(NamedTuple):
    columns: str  # repeated as far as needed; if empty, its argument gives them
    layout: str = "grid"  # how the stylesheet spaces the cells
    display: bool = False
    brackets: tuple[str, str] = (".", ".")
    argument: bool = False


LINES = Environment("c", "lines", display=True)
_PAIRS = Environment("rl", "pairs", display=True)
_BRACKETS = {"": (".", "."), "p": ("(", ")"), "b": ("[", "]"), "B": (r"\{", r"\}")}
_BRACKETS |= {"v": ("|", "|"), "V": (r"\|", r"\|")}

ENVIRONMENTS = {
    **dict.fromkeys(("equation", "displaymath", "gather", "gathered", "multline"), LINES),
    **dict.fromkeys(("align", "aligned", "flalign", "split"), _PAIRS),
    **dict.fromkeys(("alignat", "alignedat"), _PAIRS._replace(argument=True)),
    "eqnarray": Environment("rcl", "lines", display=True),
    "array": Environment("", argument=True),
    "darray": Environment("", display=True, argument=True),
    "subarray": Environment("", "small", argument=True),
    "tabular": Environment("", "text", argument=True),
    "cases": Environment("l", "cases", False, (r"\{", ".")),
    "dcases": Environment("l", "cases", True, (r"\{", ".")),
    "rcases": Environment("l", "cases", False, (".", r"\}")),
    "drcases": Environment("l", "cases", True, (".", r"\}")),
    **{
        f"{letter}{size}matrix": Environment("c", size or "grid", False, brackets)
        for letter, brackets in _BRACKETS.items()
        for size in ("", "small")
    },
}
