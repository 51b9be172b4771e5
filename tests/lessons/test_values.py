"""Values in prose."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.project import Project

from lessonpress.syntax.expressions.evaluator import evaluate

SCRIPT = """
    record("baseline_pct", "86.5%")
    record("baseline", 0.86533)
    record("n_people", 1500)
    record("one", 1)
    record("max", 7)
    record("train", 0.3)
    record("test", 0.1)
    record("sweep", [{"depth": d, "test": d / 8, "items": "three", "class": 2} for d in (1, 2, 3)])
    record("by_depth", {1: "stump", 2: "twig"})
    record("by_price", {1.0: 5, 2.5: 7})
    record("tests", [{"(0, 18]": 1470.0}, {"(0, 18]": 6502.93}, {"(0, 18]": 7e-10}])
    record("limits", [{"depth": 1, "n": 2}, {"depth": None, "n": 9}])
    record("mixed", {"year": 1912, "age": 29.7})
    record("framed", [{"depth": 1.0, "c": 0.1}, {"depth": float("nan"), "c": 1.0}])
    record("spaced", {"year group": 1, "fare": 2})
    record("odd", "R&D \\\\ *new* <b> a|b << one >> $x$")
    record("cm", [[5, 1], [2, 7]])
    record("crossed", [{"true \\ pred": 0, "a 1": 3}])
    record("small", [{"a": 0.00012, "p": 0.04996, "q": 1 / 700}, {"a": 0.5, "p": 1e-30, "q": 0.5}])
    record("nothing", None)
    record("unknown", float("nan"))
    record("lambda", 4)
    record("µ", 6)
    record("lo", 9)
    record("hi", 15)
    record("attack", "javascript:alert(1)")
"""
ODD = "R&amp;D \\ *new* &lt;b&gt; a|b &lt;&lt; one &gt;&gt; $x$"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """One project for all, so that its script runs once."""
    return Project(tmp_path_factory.mktemp("values"))


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("<< baseline_pct >>", "86.5%"),
        ("<< baseline:.1% >> of <<n_people:,>>", "86.5% of 1,500"),
        ("<< sweep[2].test >> << sweep[-1].depth >>", "0.375 3"),
        ("<< sweep[0].items >> << sweep[0].class >> << by_depth[2] >>", "three 2 twig"),
        ("<< 2 in by_depth >> << 2 not in by_depth >> << 3 in by_depth >>", "True False False"),
        ("<< 1 in by_price >> << by_price[1] >> << 2 in sweep.depth >>", "True 5 True"),
        ("<< 1 < lo < hi >> << 1 < hi < lo >> << sweep.depth == [1, 2, 3] >>", "True False True"),
        ('<< sweep[1] in sweep >> << "year" not in spaced >>', "True True"),
        ('<div data="sales">\nAccess: Private\n</div>', "Access: Private"),
        ("<< .5 + train >> << '.5' >> << sum(by_price) >>", "0.8 .5 12"),
        ("Access: Pro members get all. `<!--`\n\n`-->`", "Access: Pro members get all. <!-- -->"),
        ("```yaml\naccess: pro\n```", "access: pro"),
        ("<< cm[0, 1] >> << sum(cm[:, 1]) >> << sum(crossed['a', 1]) >>", "1 8 3"),
        ("<< crossed[0].true >>", "0"),
        ("<< (train - test) * 100:.1f >>", "20.0"),
        ("<< 0.1 + 0.2 >> << train / train >> << train - test >>", "0.3 1.0 0.2"),
        ("<< len(sweep) >> << max(max, 2) >> << sum(sweep.depth) >>", "3 7 6"),
        ("<< min(lo, hi) >> << abs(test - train) >> << round(baseline, 2) >>", "9 0.2 0.87"),
        ('<< plural(one, "person", "people") >>', "1 person"),
        ('<< plural(n_people, "person", "people") >>', "1,500 people"),
        ("<< -2**2 >> << 2**3**2 >> << 2**-1 >>", "-4 512 0.5"),
        ("<< -0.0001:.1% >> << -0.0:.1e >> << -0.001:+06.2f >>", "0.0% 0.0e+00 +00.00"),
        ("<< lambda >> << µ >> << by_depth.2 >> << sweep.0.depth\xa0+ 1 >>", "4 6 twig 2"),
        ('<< nothing or "no limit" >> << nothing == none >> << "\\d#" >>', "no limit True \\d#"),
        ("<< 0.125:.2f >> << round(0.125, 2) >> << 2.5:.0f >> << round(3.5) >>", "0.12 0.12 2 4"),
        ("<< 2.675:.2f >> << round(2.675, 2) >> << 0.125:.0% >>", "2.67 2.67 12%"),
        ('<< ">>" if one else "no" >>', ">>"),
        ("Yes. << assert baseline > test >>", "Yes."),
        ("\\<< one >> and n << N", "<< one >> and n << N"),
        ("p<<< one >> and a <<< b", "p<1 and a <<< b"),
        ("n << N, and << one >>", "n << N, and 1"),
        ("over << n_people +\n1 >> lines", "over 1501 lines"),
        ("`<< one >>`", "<< one >>"),
        ("```\nmask = 1 << k >> 2\n```", "mask = 1 << k >> 2"),
        ("```python fill\nn = << n_people >>\n```", "n = 1500"),
        ("$<< lo >>-$<< hi >>", "$9-$15"),
        ("<div>\n<< one >> <!-- << gone >> -->\n</div>", "1"),
    ],
)
def test_a_placeholder_shows(project, written, shown):
    project.lesson(written, SCRIPT)
    project.build()
    assert project.text() == shown


@pytest.mark.parametrize(
    "place",
    [
        "{}",
        "## {}",
        "| a |\n|---|\n| {} |",
        "[{}](https://example.com)",
        "::: note {}\nText.\n:::",
        "::: quiz\nWhich?\n\n- [x] {}\n- [ ] No\n:::",
        "$\\text{{{}}}$",
        "$x = {}$",
        '<span title="{}">x</span>',
        "::: table sweep\n{}\n:::",
        '::: table sweep columns="depth as {}"\n:::',
        "Note.[^1]\n\n[^1]: {}",
    ],
)
def test_a_value_is_only_ever_text(project, place):
    project.lesson(place.format("<< odd >>"), SCRIPT)
    project.build()
    assert ODD in project.prose().replace("\xa0", " ")  # MathML would drop plain spaces


def test_values_fill_link_targets_and_alt_text(project):
    project.write("content/trees/1500.svg", "<svg viewBox='0 0 4 3'/>")
    project.lesson(
        "[go](https://example.com/<< lo + 1 >>) ![<< hi >> rows](<< n_people >>.svg)", SCRIPT
    )
    project.build()
    assert 'href="https://example.com/10"' in project.prose()
    assert '<img src="files/1500.svg" alt="15 rows" width="4" height="3"' in project.prose()


def test_a_title_and_heading_are_filled_and_the_anchor_survives(project):
    front = 'title: "<< n >> customers"\nsummary: All << n >> of them'
    for n in (20, 30):
        project.lesson("## The << n >> rows", f"record('n', {n})", "02-two", front)
        project.lesson("Text.", SCRIPT)
        project.build()
        assert f"<title>{n} customers" in project.page("trees/two")
        assert re.search(f'<h2 id="the-rows".*The {n} rows</h2>', project.page("trees/two"))
        assert f"{n} customers" in project.page("trees/one")
        assert f"All {n} of them" in project.page("trees")


def test_uses_reads_another_lessons_records(project):
    project.lesson("Text.", SCRIPT)
    project.lesson("<< last.lo >>", name="03-three", front="title: T\nuses: {last: one}")
    project.build()
    assert project.text("trees/three") == "9"


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("<< basline >>", 'did you mean "baseline"?'),
        ("<< sweep[0].tset >>", 'did you mean "test"?'),
        ("<< sweep[3].test >>", "the list has 3 items"),
        ("<< sweep.test[1] >>", "a position or a label"),
        ("<< sweep.test >>", "pick a row first, as in sweep[0].test"),
        ("<< sweep.test.max() >>", "write max(values)"),
        ("<< sum(limits[0]) >>", "would take in its label"),
        ("<< assert 2 not in by_depth >>", "claim is false"),
        ("<< nothing >>", "nothing is None"),
        ("<< unknown >>", "unknown is NaN"),
        ("<< max(1, unknown) >>", "NaN"),
        ("<< sweep >>", "::: table sweep"),
        ("<< by_depth >>", "whole dict"),
        ("<< baseline is high", '"<< baseline" is not closed'),
        ("<< baseline_pct:.1% >>", "record the number itself"),
        ("<< baseline:.1q >>", "is not a format"),
        ("<< baseline + >>", "cannot read"),
        ("<< one # two >>", "cannot read"),
        ("<< one / 0 >>", "division by zero"),
        ("<< odd.__class__ >>", "single value"),
        ("<< odd.upper() >>", 'cannot call "upper"'),
        ("<< odd | safe >>", "more than a placeholder can do"),
        ("<< 9**9**9 >>", "limit"),
        ("<< odd * 10**12 >>", "needs a number"),
        ("<< one:999999999999 >>", "limit"),
        ("<< assert unknown != 1 >>", "compares NaN"),
        ("<< assert not -unknown < 1 >>", "compares NaN"),
        ("<< assert sweep.depth > sweep.test >>", "several values cannot be compared"),
        ("<< assert sweep.depth != 2 >>", "several values cannot be compared"),
        ("<< assert baseline_pct != 0.865 >>", "is compared with a number"),
        ("<< max(sweep.depth + sweep.test) >>", "cannot work on several values"),
        ('<< assert "depth" not in sweep >>', "claim is false"),
        ('<< assert "(0," not in tests >>', "only the start of the label"),
        ('<< assert (one < 0, "why") >>', "checks nothing"),
        ('<< assert baseline_pct < "9%" >>', "orders text"),
        ("[click](<< attack >>)", "a link cannot lead to"),
        ('<a href="<< attack >>">click</a>', "a link cannot lead to"),
    ],
)
def test_a_bad_placeholder_names_its_line_and_cause(project, written, said):
    project.lesson(f"A first line,\nthen `code\nover two` and {written}", SCRIPT)
    printed = project.fails()
    assert "content/trees/01-one.md:6: " in printed
    assert said in printed


@pytest.mark.parametrize(
    ("table", "cells"),
    [
        ('tests columns="(0, 18] as Child"', ["Child", "1470.00", "6502.93", "7e-10"]),
        ("small", ["a", "p", "q", "0.00012", "0.04996", "0.00143", "0.50000", "1e-30", "0.50000"]),
        ('crossed columns="true as Truth"', ["Truth", "0"]),
        ("mixed", ["name", "value", "year", "1912", "age", "29.7"]),
        ('by_depth columns="name as Depth, value"', ["Depth", "value", "1", "stump", "2", "twig"]),
    ],
)
def test_a_table_shows(project, table, cells):
    project.lesson(f"::: table {table}\n:::", SCRIPT)
    project.build()
    assert re.findall(r"<t[hd]\b[^>]*>(.*?)</t[hd]>", project.prose()) == cells


def test_a_slider_may_stop_at_none_and_knows_its_rows(project):
    project.lesson("::: slider limits by=depth start=None\n<< row.n >> leaves\n:::", SCRIPT)
    project.build()
    assert "9 leaves" in project.text()
    project.lesson("::: slider limits by=depth\n<< max(row) >>\n:::", SCRIPT)
    assert "would take in its label" in project.fails()


@pytest.mark.parametrize("options", ["by=depth start=None", "by=c start=1"])
def test_a_slider_reads_floats_as_they_were_typed(project, options):
    project.lesson(f"::: slider framed {options}\nAt << row.c >>.\n:::", SCRIPT)
    project.build()
    assert "At 1.0." in project.text()


def test_rounding_noise_does_not_decide_a_quiz(project):
    project.lesson('::: quiz answer="0.07 * 10000"\nHow many?\n:::', SCRIPT)
    project.build()
    assert re.search(r'data-tolerance="0(\.0)?"', project.prose())
    project.lesson('::: quiz answer="0.1 + 0.2 - 0.3"\nHow much?\n:::', SCRIPT)
    assert "zero with rounding noise" in project.fails()


def test_a_false_claim_quotes_its_sentence_and_values(project):
    body = (
        "Unrelated. The tree beats << baseline:.0% >>. << assert sweep[0].test > baseline >> More."
    )
    project.lesson(body, SCRIPT)
    printed = project.fails()
    assert "“The tree beats 87%.”" in printed
    assert "sweep[0].test = 0.125" in printed
    assert "baseline = 0.86533" in printed


def test_a_lesson_with_no_script_has_no_values(tmp_path):
    project = Project(tmp_path)
    project.lesson("<< acuracy >>")
    assert '01-one.md:4: no value named "acuracy"' in project.fails()


def test_numpy_values_read_as_plain_numbers(tmp_path):
    project = Project(tmp_path)
    script = """
        import numpy as np
        record("f", np.float64(0.25)); record("i", np.int64(7)); record("b", np.bool_(True))
    """
    project.lesson("<< f >> << i >> << b >> << f:.0% >> << assert b and i > f >>", script)
    project.build()
    assert project.text() == "0.25 7 True 25%"


_operand = st.builds("{}{}".format, st.sampled_from(["", "-"]), st.sampled_from("123ab"))
_step = st.builds(" {} {}".format, st.sampled_from(["+", "-", "*", "/", "//", "%", "**"]), _operand)


@settings(max_examples=200)
@given(_operand, st.lists(_step, max_size=2))
def test_arithmetic_agrees_with_python(first, steps):
    expression, values = first + "".join(steps), {"a": 2, "b": 5}
    if expression.count("**") < 2:
        assert evaluate(expression, values) == eval(expression, values.copy())
