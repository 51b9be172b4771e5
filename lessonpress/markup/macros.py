"""A `\\newcommand` in one formula serves the rest of the lesson, as it does in Jupyter."""

import re

_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|DeclareMathOperator\*?|def)\s*\{?(\\[A-Za-z]+)\}?(?:\[\d\]|#\d)*\s*(?=\{)"
)
_COMMAND = re.compile(r"\\[A-Za-z]+")


def with_macros(tex: str, macros: dict[str, str]) -> str:
    """Move the formula's definitions into `macros`, and put those that it uses in front of it."""
    while found := _DEFINITION.search(tex):
        end = _after_group(tex, found.end())
        macros[found[1]] = tex[found.start() : end].replace("\\renewcommand", "\\newcommand")
        tex = tex[: found.start()] + tex[end:]
    used: dict[str, str] = {}
    waiting = _COMMAND.findall(tex) if macros else []
    while waiting:
        name = waiting.pop()
        if name in macros and name not in used:
            used[name] = macros[name]
            waiting += _COMMAND.findall(macros[name])
    return "".join(reversed(used.values())) + (tex if tex.strip() else "{}")


def _after_group(tex: str, start: int) -> int:
    depth = 0
    for brace in re.finditer(r"\\.|[{}]", tex[start:]):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if depth == 0:
            return start + brace.end()
    return len(tex)
