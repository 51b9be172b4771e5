"""Markdown and TeX that a cell displays. As output, they hold no placeholders or blocks."""

import re
from contextlib import suppress
from typing import Any

from markdown_it import MarkdownIt

from lessonpress.model import limits
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Node
from lessonpress.model.problems import Failed, Mistake, Origin
from lessonpress.syntax.markup.mathml import typeset, with_macros
from lessonpress.syntax.markup.maths import maths_plugin
from lessonpress.syntax.markup.tables import table_rule
from lessonpress.syntax.markup.tex.macros import Macros
from lessonpress.syntax.safe_html import safe_html

HOLE = "\U000f0000"  # keeps a formula's place while the rest is cleaned


def rich_text(text: str, is_tex: bool = False) -> str:
    formulas: list[str] = []
    macros: Macros = {}

    def hold(_: Any, tokens: Any, index: int, *__: Any) -> str:
        tex, display = tokens[index].content, tokens[index].meta["display"]
        pieces = with_macros((Node("text", text=tex),), macros)
        formulas.append(typeset(pieces, display) if pieces else "")
        return f"{HOLE}{len(formulas) - 1}{HOLE}"

    md = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(maths_plugin)
    md.add_render_rule("maths", hold)
    md.block.ruler.at("table", table_rule, {"alt": ["paragraph", "reference"]})
    report = Diagnostics(Origin(""))
    with suppress(Failed):  # past the limit on problems; the first is told below
        html = safe_html(md.render(text.replace(HOLE, ""), {"report": report}))
    if report.problems:
        raise Mistake(report.problems[0].message, report.problems[0].hint)
    if is_tex and (raw := re.search(r"\\[A-Za-z]+", html)):
        hint = f"put it between $$, within {limits.FORMULA_CHARACTERS:,} characters; or print() it"
        raise Mistake(f"{raw[0]} is in no formula, so it would be shown as text", hint)
    return re.sub(f"{HOLE}(\\d+){HOLE}", lambda hole: "".join(formulas[int(hole[1]) :][:1]), html)
