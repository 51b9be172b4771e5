"""Rewrites IPython's `%magic` and `!command` lines as Python, each on the line where it stood."""

import ast
import re
from textwrap import dedent

from IPython.core.inputtransformer2 import TransformerManager

from lessonpress.syntax.python import SHELL, TIMERS

TIMER_OPTIONS = re.compile(r"(?:-[nrplsTD]\s*\S+\s+|-[qotc]\s+|--[\w-]+\s+)*")
CELL_MAGIC = re.compile(r"((?:[ \t]*(?:#.*)?\n)*[ \t]*)%%(\w+)(.*)")


class _Transformer(TransformerManager):
    def do_one_token_transform(self, lines: list[str]) -> tuple[bool, list[str]]:
        changed, result = super().do_one_token_transform(lines)  # type: ignore[no-untyped-call]
        if lost := len(lines) - len(result):  # a command that was continued with backslashes
            at = next(n for n, line in enumerate(result) if line != lines[n]) + 1
            result[at:at] = ["\n"] * lost
        return changed, result


def parse_with_magics(text: str, in_notebook: bool) -> ast.Module:
    if in_notebook:
        text = _without_cell_magic(dedent(text))
        text = re.sub(r"(?m)^(?=(?:pip|conda) install )", "%", text)
    lines = [f"{line}\n" for line in text.split("\n")]
    transformed = _Transformer().do_token_transforms(lines)  # type: ignore[no-untyped-call]
    module: ast.Module = _Calls().visit(ast.parse("".join(transformed)))
    return module


def _without_cell_magic(text: str) -> str:
    match = CELL_MAGIC.match(text)
    if not match:
        return text
    before, name, line, body = match[1], match[2], match[3].strip(), text[match.end() :]
    if name in TIMERS:
        setup = TIMER_OPTIONS.sub("", f"{line} ", count=1).strip()
        return _without_cell_magic(f"{before.rstrip(' ')}{setup}{body}")
    if name == "capture":
        indented = "".join(f"\n {line}" for line in body.split("\n")[1:])
        if '"""' not in body and "'''" not in body:
            return f"{before}with {SHELL}.capturing({line!r}):{indented}\n pass"
        # Indenting would change the text of a long string.
        return f"{before}with {SHELL}.capturing({line!r}): {SHELL}.run_cell({body!r})"
    return f"{before}{SHELL}.run_cell_magic({name!r}, {line!r}, {body[1:]!r})"


class _Calls(ast.NodeTransformer):
    """Puts timed code in its magic's place, so that it has the scope in which it was written."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        return _timed(node.value) or self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        timed = _timed(node)
        if timed and isinstance(timed[-1], ast.Expr):
            return timed[-1].value
        if getattr(node.func, "id", "") == "get_ipython":
            return ast.copy_location(ast.Name(SHELL, ast.Load()), node)
        return self.generic_visit(node)


def _timed(call: ast.expr) -> list[ast.stmt]:
    match call:
        case ast.Call(
            ast.Attribute(_, "run_line_magic"), [ast.Constant(name), ast.Constant(str(line))]
        ) if name in TIMERS:
            code = TIMER_OPTIONS.sub("", line, count=1)
            body = ast.parse("\n" * (call.lineno - 1) + code).body
            if name != "time" or not body:  # only %time shows its value
                body.append(ast.copy_location(ast.Pass(), call))
            return body
    return []
