"""Markdown, maths and the syntax of blocks."""

import pytest


@pytest.mark.parametrize(
    ("written", "formulas", "words"),
    [
        ("Plans cost $9 or $15, and $k=3$.", 1, "Plans cost $9 or $15, and k=3."),
        ("From $5-$10, or $5/$10.", 0, "From $5-$10, or $5/$10."),
        ("It is 5$ here and 6$ there.", 0, "It is 5$ here and 6$ there."),
        ("Pay $9 ($k$ seats).", 1, "Pay $9 (k seats)."),
        ("At $20^\\circ$C, $1$s and $0$s, $5-$fold.", 4, "At 20∘C, 1s and 0s, 5−fold."),
        ("$9/$k$, or $5 in US$s and $10.", 1, "$9/k, or $5 in US$s and $10."),
        ("Pay $9 for `$x`.", 0, "Pay $9 for $x."),
        ("Price ($) and tip ($).", 0, "Price ($) and tip ($)."),
        ("$p = 50%$ or $\\operatorname*{max} x$", 2, "p=50% or maxx"),
        ("::: note With max_depth=2\n:::", 0, "Note With max_depth=2"),
        ("A literal \\$x\\$.", 0, "A literal $x$."),
        ("Padded $ x^2 $ and $2x$ and \\(y\\).", 3, "Padded x2 and 2x and y."),
        ("So:\n$$\na\n- b\n$$\n; \\[ c \\], \\[sic\\].", 2, "So: a−b; c, [sic]."),
        ("$a*b*c$ and $a_1, b_2$", 2, "a*b*c and a1,b2"),
        ("$a < b$ $\\text{<b>}$", 2, "a<b <b>"),
    ],
)
def test_prices_stay_prices_and_formulas_become_mathml(project, written, formulas, words):
    project.lesson(written)
    project.build()
    assert project.prose().count("<math") == formulas
    assert project.text().replace("∗", "*") == words


def test_extensions_and_highlighting(project):
    project.lesson("""
        ~~old~~ new[^why]

        | a | b |
        |---|--:|
        | 1 | 2 |

        ```python
        def f(): return "<b>"
        ```

        [^why]: Because.
    """)
    project.build()
    prose = project.prose()
    assert "<s>old</s>" in prose
    assert '<td class="right">2</td>' in prose
    assert '<span class="k">def</span>' in prose
    assert "&lt;b&gt;" in prose
    assert "Because." in prose


def test_parts_and_examples_are_numbered_across_a_wall(project):
    project.lesson("""
        ## First
        ::: example One
        ::: note
        Nested.
        :::
        :::
        ::: pro
        ## Second
        Paid words.
        :::
        ## Third
        ::: example Two
        See [](#example-one) and [](#second).
        :::
    """)
    project.build()
    text = project.text()
    assert "Example 1.1 One" in text
    assert "Part 3 Third Example 3.1 Two See Example 1.1 and Part 2." in text
    assert "Second" in text
    assert "Paid words" not in text


@pytest.mark.parametrize(
    ("written", "line", "said"),
    [
        ("::: figrue gap\n:::", 4, 'did you mean "figure"?'),
        ("Text.\n\n::: note\nOpen.", 6, '"::: note" is not closed'),
        ("- item\n  ::: note\n  Open.\n\nText.", 5, '"::: note" is not closed'),
        ("Text.\n:::", 5, "closes no block"),
        ("```python\nx = 1", 4, "fence is not closed"),
        ('::: figure gap atl="x"\n:::', 4, 'did you mean "alt"?'),
        ("::: exercise Grow it minuts=5\n:::", 4, 'did you mean "minutes"?'),
        ("::: exercise Grow it minutes=soon\n:::", 4, "whole number"),
        ("::: figure\n:::", 4, "needs the name"),
        ("::: slider sweep\n:::", 4, "by=depth"),
        ("Text.\nA $\\frac{1}{2$ slip.", 5, "braces"),
        ("A $\\frca{1}{2}$ slip.", 4, "unknown command, \\frca"),
        ("$$\nx\n\nText.", 4, "formula is not closed"),
        ("| a |\n|---|\n| 1 | << assert 1 > 2 >>", 6, "more cells than its header"),
        ("::: note\n    Indented << 1 >>\n:::", 5, "indented four spaces"),
        ("A note.[^gone]", 4, "is not defined"),
        ("##\xa0Heading", 4, "non-breaking space"),
        ("::: quiz\nWhich?\n\n- [ ] A\n- [ ] B\n:::", 4, "no right answer"),
        ("::: quiz\nWhich?\n\n- [x] << 1 + 1 >>\n- [ ] 2\n:::", 8, 'both read "2"'),
        ("An [[unheard of]] term.", 4, "is not defined"),
        ("> " * 60 + "deep", 4, "nested more than"),
    ],
)
def test_a_mistake_names_its_line_and_cause(project, written, line, said):
    project.lesson(written)
    printed = project.fails()
    assert f"content/trees/01-one.md:{line}: " in printed
    assert said in printed


def test_syntax_errors_come_before_training_and_one_run_reports_all(project):
    project.lesson("::: nope\n:::", "open('trained', 'w').close()")
    project.lesson("<< typo >> and [gone](03-gone.md)", "record('type', 1)", "02-two")
    printed = project.fails()
    assert not (project.root / "trained").exists()
    assert printed.index("unknown block") < printed.index("02-two.py")
    assert 'no value named "typo"' in printed
    assert "03-gone.md" in printed
    assert "3 problems" in printed


def test_a_table_picks_renames_and_formats_columns(project):
    script = """record("rows", [
        dict(depth=1, n=1200, test=0.8653, note="a|b", gap=0.5),
        dict(depth=2, n=30, test=0.9, note=None, gap=0.125),
    ])"""
    options = 'columns="n:, as People, test:.1% as Test score, note, gap"'
    project.lesson(f"::: table rows {options}\nScores.\n:::\n::: table rows rows=1\n:::", script)
    project.build()
    text = project.text()
    assert "Table 1 Scores. People Test score note gap 1,20086.5%a|b0.500 3090.0%–0.125" in text
    assert text.endswith("The first 1 of 2 rows.")
    project.lesson('::: table rows columns="dept"\n:::', script)
    assert 'did you mean "depth"?' in project.fails()


def test_a_terms_bar_does_not_end_a_cell(project):
    project.lesson("::: definition leaf\nEnd.\n:::\n\na | b\n--|--\n[[leaf|leaves]] | << 3 >>")
    project.build()
    assert ">leaves</a></td><td>3</td>" in project.prose()


def test_a_table_shows_infinities_and_settings(project):
    script = "record('rows', [dict(cut=float('inf'), params={'depth': 3}), dict(cut=0.5)])"
    project.lesson("::: table rows\n:::", script)
    project.build()
    assert project.text().endswith("∞depth: 3 0.5–")


def test_a_lesson_of_too_many_lines_is_refused(project):
    project.lesson("-\n" * 300_000)
    assert "limit of 200,000 lines" in project.fails()
