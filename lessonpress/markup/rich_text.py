"""Markdown and TeX that a cell displays. As output, they hold no placeholders or blocks."""

import re
from html import escape
from typing import Any

from markdown_it import MarkdownIt

from lessonpress.cells.safe_html import safe_html
from lessonpress.document import Node
from lessonpress.markup.mathml import typeset
from lessonpress.markup.maths import maths_plugin
from lessonpress.notes import Notes
from lessonpress.problems import Mistake, Origin

HOLE = "\U000f0000"  # keeps a formula's place while the rest is cleaned


def rich_text(text: str) -> str:
    formulas: list[str] = []

    def hold(_: Any, tokens: Any, index: int, *__: Any) -> str:
        tex, display = tokens[index].content, tokens[index].meta["display"]
        try:
            formulas.append(typeset([Node("text", text=tex)], display))
        except Mistake:
            formulas.append(f"<code>{escape(tex)}</code>")
        return f"{HOLE}{len(formulas) - 1}{HOLE}"

    md = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(maths_plugin)
    md.add_render_rule("maths", hold)
    html = safe_html(md.render(text.replace(HOLE, ""), {"notes": Notes(Origin(""))}))
    return re.sub(f"{HOLE}(\\d+){HOLE}", lambda hole: "".join(formulas[int(hole[1]) :][:1]), html)
