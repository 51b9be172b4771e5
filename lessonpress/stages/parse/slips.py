"""Slips of typing that are valid Markdown, and would quietly give the wrong page."""

import re

from lessonpress.model.diagnostics import Diagnostics

_SIGN = r"(#{1,6}|[-*+]|\d{1,9}\.)"
_SPACED_SIGN = re.compile(rf"^[ \t]*+(?:{_SIGN}\xa0|\xa0[ \t\xa0]*+{_SIGN}\s)", re.MULTILINE)
_HIDING = re.compile(r"\s*<(?:!(?=--)|(script|style|textarea)\b)", re.IGNORECASE)


def check_spaces(paragraph: str, line: int, report: Diagnostics) -> None:
    if found := _SPACED_SIGN.search(paragraph):
        side = f'follows "{found[1]}"' if found[1] else f'comes before "{found[2]}"'
        report.add(
            line + paragraph.count("\n", 0, found.start()),
            f"a non-breaking space {side}, so it is not Markdown",
            "type an ordinary space there",
        )


def check_html_is_closed(html: str, line: int, report: Diagnostics) -> None:
    found = _HIDING.match(html)
    if not found or report.origin.cell_starts:  # in a notebook, it ends with its cell
        return
    name = (found[1] or "").lower()
    closer = f"</{name}>" if name else "-->"
    if closer not in html.lower():
        message = f"this {f'<{name}>' if name else 'comment'} is not closed, and hides all after it"
        report.add(line, message, f"end it with {closer}")
