"""A claim is true or false, and the numbers beside it do not contradict it."""

import re

import pytest
from bad_input.press import press
from hypothesis import given, settings
from hypothesis import strategies as st

RECORDS = {
    "tree": 0.8653,
    "base": 0.8648,
    "twin": 0.8653,
    "poor": 0.61,
    "slope": -0.8653,
    "gap": 0.8653 - 0.8648,
    "tree_pct": "86.5%",
    "base_pct": "86.5%",
    "tree_rounded": 0.865,
    "base_rounded": 0.865,
    "noisy": 0.1 + 0.2,
    "clean": 0.3,
    "p": 0.0496,
    "depth": 1,
    "none_left": 0,
    "deep": 2,
    "right": {"tree": 8653, "base": 8648, "of": 10_000},
    "groups": [{"right": 50, "n": 100}, {"right": 100, "n": 200}],
    "flag": True,
    "rows": [{"k": 1, "a": 0.9, "b": 0.8, "ok": True}, {"k": 2, "a": 0.804, "b": 0.8, "ok": False}],
}
BEATS = "<< tree:.1% >> beats << base:.1% >>"


def said(body, **options):
    return press(body, RECORDS, **options).said


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("assert tree - base", "neither true nor false"),
        ("assert depth", "depth, which is 1, is neither true nor false"),
        ("assert depth == 1 or 2", "2 is neither true nor false"),
        ("assert depth == (1 or 2)", "1 is neither true nor false"),
        ("assert tree and base > 0.75", "tree, which is 0.8653, is neither"),
        ("assert (tree or base) > 0.75", "neither true nor false"),
        ("assert not none_left", "neither true nor false"),
        ("assert rows.ok", "neither true nor false"),
        ("assert tree > base if depth else flag", "neither true nor false"),
        ('"up" if tree - base else "down"', "neither true nor false"),
        ('"up" if depth == 2 or 3 else "down"', "neither true nor false"),
        ("assert abs(tree - base < 0.01)", "abs() needs a number, and was given True"),
        ("assert tree - (base < 0.01) > 0", "was given False"),
        ("assert round(tree > base) == 1", "was given True"),
        ("assert -flag < 0", "was given True"),
        ("assert (tree > base) > poor", "as if it were a number"),
        ("assert max(tree, base > 0.9) > 0.5", "mixes numbers with true or false"),
        ("tree > base:.1%", "is for numbers"),
        ("max(tree_pct, base_pct)", "digits that are text"),
        ("assert tree >> base", '">>" ends a placeholder'),
        ("assert flag and tree > 0 >> 2 * max(base, poor)", '">>" ends a placeholder'),
    ],
)
def test_what_is_merely_truthy_is_refused(written, cause):
    problems = said(f"Words. << {written} >>")
    assert problems.startswith("content/trees/01-one.md:4: ")
    assert cause in problems


@pytest.mark.parametrize(
    "body",
    [
        "<< assert flag and not rows[1].ok and flag == 1 >>",
        "<< assert sum(rows.ok) == 1 and max(rows.ok) and sum(flag, tree > base) == 2 >>",
        "<< assert none_left == 0 or depth / none_left > 1 >>",
        '<< assert "x" not in right or right.x > 1 >>',
        '<< "some" if none_left else "none" >> << "odd" if depth % 2 else "even" >>',
        "<< assert flag >> So << depth >> and << assert flag >> we have n >> k.",
        "<< tree:.2% >> beats << base:.2% >>. << assert tree > base >>",
        "<< tree:.1% >> and << base:.1% >> are about the same. << assert abs(tree - base) < .01 >>",
        "<< tree:.2% >> and << base:.2% >> tie. << assert round(tree, 3) == round(base, 3) >>",
        "<< tree:.1% >> is no worse than << base:.1% >>. << assert tree >= base >>",
        "<< tree:.1% >> is near << base:.1% >>. << assert base - 0.01 < tree < base + 0.01 >>",
        "<< tree:.1% >>, << base:.1% >> beat << poor:.1% >>. << assert min(tree, base) > poor >>",
        "<< tree:.1% >> wins, and << tree:.1% >> is good. << assert tree > base >>",
        "Best is << max(tree, base):.1% >>, the tree's << tree:.1% >>. << assert tree > base >>",
        "Just << tree - base:.1f >> apart, about the same. << assert abs(tree - base) < 0.01 >>",
        "Both read alike: << tree:.1% >>, << base:.1% >>. "
        "One leads by << gap * 100:.2f >> points. << assert tree > base >>",
        "<< groups[0].right / groups[0].n:.0% >> and << groups[1].right / groups[1].n:.0% >>, "
        "in groups of unlike size. << assert groups[0].n < groups[1].n >>",
        "Twice the depth, << depth * 2 >>, is << deep >>. << assert depth < deep >>",
        "Depth << depth >>, with 1 question, wins. << assert tree > poor >>",
        "It misses << none_left / deep:.0% >>. << assert deep > 0 and none_left < deep >>",
        "It scores << tree:.1% >>. << assert tree > 0.865 >>",
        "<< tree:.2% >>, or << tree:.0% >>, ties << twin:.2% >>. << assert tree == twin >>",
        "<< tree:.1% >> ties << twin:.3f >>. << assert tree == twin >>",
        "<< noisy:.17f >> is more than << clean:.17f >>. << assert noisy > clean >>",
        "<< slope:.4f >> outweighs << base:.4f >>. << assert abs(slope) > abs(base) >>",
        "<< slope:.1f >> is under << base:.1f >>. << assert slope < base >>",
        "Floats are not exact. << assert noisy != clean >>",
    ],
)
def test_a_sound_claim_passes(body):
    assert said(body) == ""


@pytest.mark.parametrize(
    "claim",
    [
        "tree > base",
        "base < twin",
        "tree != base",
        "not tree <= base",
        "tree - base > 0",
        "tree / base > 1",
        "tree * 100 > base * 100",
        "tree >= base + 0.0001",
        "poor < base < tree",
        "abs(tree - base) > 0 and flag",
        "max(tree, poor) > base",
    ],
)
def test_any_claim_that_they_differ_needs_them_shown_apart(claim):
    problems = said(f"{BEATS}. << assert {claim} >>")
    assert "shows 86.5% and 86.5% for numbers that this claim says differ" in problems
    assert '".2%" gives 86.53% and 86.48%' in problems


@pytest.mark.parametrize(
    "place",
    [
        "{} CLAIM.",
        "CLAIM {}.",
        "{}.\n\nCLAIM",
        "**{}.** So it wins. CLAIM",
        "- {}.\n  CLAIM",
        "## {} CLAIM",
        "| a | b |\n|---|---|\n| {} | CLAIM |",
        "::: table rows\n{}. CLAIM\n:::",
        "::: note {} CLAIM\n:::",
        "::: pro\n{}. CLAIM\n:::",
        "Note.[^1]\n\n[^1]: {}. CLAIM",
        "<p>{}. CLAIM</p>",
    ],
)
def test_in_any_place(place):
    assert "says differ" in said(place.format(BEATS).replace("CLAIM", "<< assert tree > base >>"))


@pytest.mark.parametrize(
    ("words", "claim", "hint"),
    [
        ("<< tree * 100:.1f >> beats << base * 100:.1f >>", "tree > base", "86.53 and 86.48"),
        ("<< tree * 100:.1f >>% beats << base:.1% >>", "tree > base", '".2%"'),
        ("<< tree:.1% >> beats << base:.3f >>", "tree > base", "says differ"),
        ("<< 1 - tree:.1% >> is under << 1 - base:.1% >>", "tree > base", "13.47% and 13.52%"),
        ("<< round(tree, 3) >> beats << round(base, 3) >>", "tree > base", "0.8653 and 0.8648"),
        ("<< tree_pct >> beats << base_pct >>", "tree > base", "86.53% and 86.48%"),
        ("<< tree_rounded >> beats << base_rounded >>", "tree > base", "0.8653 and 0.8648"),
        ("$<< tree:.3f >> > << base:.3f >>$", "tree > base", '".4f"'),
        ("<< tree:.1f >> beats << base:.1f >>", "tree > base", '".2f" gives 0.87 and 0.86'),
        ("<< tree:.4f >> beats << base:.1f >>", "tree > base", "shows 0.8653 and 0.9"),
        (
            "<< right.tree / right.of:.1% >> beats << right.base / right.of:.1% >>",
            "right.tree > right.base",
            "86.53% and 86.48%",
        ),
        ("<< noisy >> beats << clean >>", "noisy > clean", '".17f" gives 0.30000000000000004'),
        ("<< slope:.3f >> outweighs << base:.3f >>", "abs(slope) > base", "0.8653 and 0.8648"),
        ("It wins", "noisy > clean", "only by the rounding noise"),
        ("p = << p:.2f >>, under 0.05", "p < 0.05", '".4f"'),
        ("It is << (tree - base) * 100:.0f >> points better", "tree > base", "hides a gap"),
        ("It is << gap:.2f >> better", "tree > base", '".4f" gives 0.0005'),
        ("It is << round(gap, 2) >> better", "gap > 0", "hides a gap"),
        ("It is << tree / base:.1f >> times as good", "tree > base", '".3f" gives 1.001'),
        ("<< tree:.1% >> ties << twin:.0% >>", "tree == twin", "give both the same format"),
    ],
)
def test_however_the_numbers_are_shown(words, claim, hint):
    assert hint in said(f"{words}. << assert {claim} >>")


def test_a_slider_reports_its_first_bad_row():
    body = "<< row.a:.0% >> beats << row.b:.0% >>. << assert row.a > row.b >>"
    (problem,) = press(f"::: slider rows by=k\n{body}\n:::", RECORDS).problems
    assert (problem.line, "“80% beats 80%.”" in problem.detail) == (5, True)


def test_in_front_matter_through_uses(project):
    project.lesson("Text.", "record('tree', 0.8653)")
    summary = "<< last.tree:.1% >> beats << base:.1% >>. << assert last.tree > base >>"
    front = f'title: Two\nsummary: "{summary}"\nuses: {{last: one}}'
    project.lesson("Text.", "record('base', 0.8648)", "02-two", front)
    printed = project.fails()
    assert "02-two.md:3: the page shows 86.5% and 86.5%" in printed
    assert "last.tree = 0.8653" in printed


@settings(max_examples=60)
@given(st.floats(0.01, 0.9), st.floats(1e-9, 0.05), st.sampled_from([".0%", ".1%", ".2f", ".3g"]))
def test_it_is_an_error_just_when_they_read_alike_and_the_hint_mends_it(low, gap, spec):
    records = {"a": low + gap, "b": low}
    body = "<< a:{0} >> beats << b:{0} >>. << assert a > b >>"
    problems = press(body.format(spec), records).said
    assert bool(problems) == (format(low + gap, spec) == format(low, spec))
    if problems:
        assert press(body.format(re.search('format "(.*?)"', problems)[1]), records).said == ""
