"""A formula keeps its bars in a pipe table, and prices keep their cells."""

import re

from support.formulas import readings

ROWS = {
    r"| $P(D|T)$ | $\|w\|_2$ | c |": ["P(D|T)", "‖w‖_(2)", "c"],
    r"|---|---|---|": None,
    r"| $P(D|T)$ | b |": ["P(D|T)", "b", ""],
    r"| $|x|$ | $ P(A | B) $ | \(a|b\) |": ["|x|", "P(A|B)", "a|b"],
    r"|$2|x|$|a\|b|`$a\|b$`|": ["2|x|", "a|b", "$a|b$"],
    r"| $\begin{array}{c|c} a & b \end{array}$ |": ["«a&b»", "", ""],
    r"| $5 | $10 | 15$ |": ["$5", "$10", "15$"],
    r"|5$|6$|US$|": ["5$", "6$", "US$"],
    r"| $$ | cheap | $$ |": ["$$", "cheap", "$$"],
    r"| Price ($) | Tip ($) | $x$ |": ["Price ($)", "Tip ($)", "x"],
}


def test_bars_and_prices(project):
    project.lesson("\n".join(ROWS))
    project.build()
    rows = re.findall(r"<tr>(.*?)</tr>", project.prose(), re.DOTALL)
    cells = [re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row, re.DOTALL) for row in rows]
    shown = [["".join(readings(one)) or re.sub("<.*?>", "", one) for one in row] for row in cells]
    assert shown == list(filter(None, ROWS.values()))
