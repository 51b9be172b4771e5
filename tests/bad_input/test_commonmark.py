"""Our Markdown is CommonMark, but for the differences that docs/limits.md lists."""

import json
import os
import re
from pathlib import Path

import pytest
from bad_input.commonmark import normal, ours
from bad_input.pieces import joined
from hypothesis import assume, given, settings
from markdown_it import MarkdownIt

PLAIN = MarkdownIt("commonmark")
PIECES = [
    *"\n\n\n  \t*_`[]()!\"'=.&aé1>-",
    *["word", "\n\n", "    ", "**", "``", "\n## ", "\n### ", "\n- ", "\n1. ", "\n7) ", "\n> "],
    *["\n---\n", "\n```\n", "\n```py\na\n```\n", "  \n", "\\\n", "\\*", "\\_", "&amp;", "&#35;"],
    *[
        "[a](/b)",
        '[a](/b "c")',
        "[r]",
        "[a][r]",
        "\n\n[r]: /s\n",
        "![a](/b)",
        "<https://a.example>",
    ],
    *["<b>", "</b>", "<i class='a'>", "\n<div>\n", "\n</div>\n", "$5", " > "],
]
# The numbers of the examples in CommonMark 0.31.2 that differ, apart from those with an h1.
SPEC_DIFFERENCES = {
    "maths": {12},
    "addresses in HTML": {21, 31, 344, 630, 631, 642, 643},
    "comments": {177, 179, 183, 308, 309, 625, 626},
    "empty links": {484},
    "terms": {548, 590},
    "unclosed": {126, 127, 128, 137, 139, 173, 237},
    "non-breaking spaces": {353},
    "broken tags": {156, 157, 158},
}


def with_h2(html):
    return normal(re.sub("(</?)h1>", r"\1h2>", html))


@settings(max_examples=500)
@given(joined(PIECES, 12))
def test_the_same_html_as_plain_markdown_it(markdown):
    assume(not re.search(r"\[\[|\[\]\(|\[\]\[", markdown))
    html, problems = ours(markdown + "\n")
    assume(not any("fence is not closed" in problem.message for problem in problems))
    assert problems == []
    assert normal(html) == with_h2(PLAIN.render(markdown + "\n"))


@pytest.mark.parametrize(
    ("markdown", "ours_has"),
    [
        ("# Title", "<h2>Title</h2>"),
        ("Seen <!-- unseen -->too", "<p>Seen too</p>"),
        ('<a href="ü">a</a>', 'href="%C3%BC"'),
        ('<div class="a"\nb', "&lt;div"),
        ("[](/plans)", ">/plans</a>"),
        ("\\[a_b\\] and \\(c\\) and $d$", "<math"),
        ("[[leaf]]", "<p>leaf</p>"),
        ("<< 1 + 1 >>", "<p>2</p>"),
        ("a\n\xa0\nb", "<p>a</p>\n<p>b</p>"),
        ("a | b\n--|--", "<table>"),
        ("~~a~~", "<s>a</s>"),
    ],
)
def test_each_kind_of_difference(markdown, ours_has):
    html, problems = ours(markdown)
    assert ours_has in html
    assert ours_has not in PLAIN.render(markdown)
    assert problems == []


@pytest.mark.skipif("COMMONMARK_SPEC" not in os.environ, reason="needs the spec's examples as JSON")
def test_every_difference_from_the_spec_is_accounted_for():
    differing = set()
    for example in json.loads(Path(os.environ["COMMONMARK_SPEC"]).read_text("utf-8")):
        html, problems = ours(example["markdown"].replace("→", "\t"))
        if problems or with_h2(html) != with_h2(example["html"].replace("→", "\t")):
            differing.add(example["number"])
    assert differing == set().union(*SPEC_DIFFERENCES.values())
