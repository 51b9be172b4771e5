"""Past a limit comes a refusal, and below it nothing hangs, under a cap on memory and time."""

import subprocess
import sys
from pathlib import Path

import pytest
from bad_input.press import press

from lessonpress.model import limits
from lessonpress.model.problems import nearest

RECORDS = {"n": 1, "long": "x" * 600_000, "rows": [{"k": k} for k in range(1_000)]}
GROWS = "grows past the limit"
SLIDER = "::: slider rows by=k\n{}\n:::\n"
BODIES = {
    "::: note\n" * 10_000: "nested more than 40",
    "> " * 10_000 + "a": "nested more than 40",
    "*" * 5_000 + "a" + "*" * 5_000: "nested more than 40",
    "[^a]: " * 1_000: "nested more than 40",
    "::: note\n" * 30 + "[^a]\n" + ":::\n" * 30 + "[^a]: a\n" + "    ::: tip\n" * 30: "nested more",
    "$" + "x^{" * 2_000 + "x" + "}" * 2_000 + "$": "formula",
    "$$\n" + "x\n" * 20_000 + "$$": "within 20,000 characters",
    "<< 9**9**9 >>": "4,096 bits",
    "<< 9**999 * 9**999 >>": "4,096 bits",
    "<< long * 10**9 >>": "needs a number",
    "<< len(long + long) >>": "longer than the limit",
    "<< n:999999999999 >>": "wider than the limit",
    "<< round(n, -10**9) >>": "at most 100 digits",
    f"<< {'n+' * 1_000}n >>": "over 1,000 characters",
    "<< long >>" * 1_000: GROWS,
    "[^a]" * 5_000 + "\n\n[^a]: " + "a" * 1_000_000: GROWS,
    "[a] " * 1_000 + "\n\n[a]: /" + "a" * 100_000: GROWS,
    SLIDER.format("::: table rows\n:::\n" * 2): GROWS,
    SLIDER.format("") * 100: GROWS,
    "".join(f"## a{n}\n[a](#b{n})\n" for n in range(1_000)): "has 500 problems",
}
FRONTS = {
    "title: &a a\nobjectives: [" + "*a," * 101 + "]": "100 YAML aliases",
    "title: " + "[" * 100 + "]" * 100: "nested over 40",
    "title: " + "a" * limits.SETTINGS_BYTES: "over the limit",
}
# Each of these once cost the square of its length, or easily could.
RUNS = [
    *(unit * (20_000 // len(unit)) for unit in ("<< ", "$1 ", "\\[\n", "$$\n", "[^a", ":::\n")),
    "\\begin{align}\n" * 5_000,
    "<div>\n" + '<a b="' * 20_000,
    "<div>\n" + "</" * 200_000,
    "::: note a" + "“" * 100_000 + "\n:::",
    "<< assert not n >> " + "." * 200_000 + "a",
    "::: pro\n```\n" + "\n" * 50_000 + "a\n```\n:::",
]


def try_them_all():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (1_000_000_000,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (60,) * 2)
    for body, said in BODIES.items():
        assert said in press(body, RECORDS).said, body[:60]
    for front, said in FRONTS.items():
        assert said in press("Text.", front=front).said, front[:60]
    for body in RUNS:
        press(body, RECORDS)


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_every_limit_under_a_cap():
    command = [sys.executable, "-c", "import bad_input.test_limits as t; t.try_them_all()"]
    result = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_a_file_past_its_size_is_not_read(project):
    project.lesson("a" * limits.LESSON_BYTES)
    project.write("content/site.yml", "#" * (limits.SETTINGS_BYTES + 1))
    with project.write("content/trees/02-two.ipynb", "").open("r+b") as file:
        file.truncate(limits.NOTEBOOK_BYTES + 1)
    assert project.fails().count("bytes, and the limit is") == 3


def test_the_deepest_lesson_that_is_allowed_is_published():
    deep = limits.NESTING - 2
    words = "*a " * deep + "[[leaf]]" + " a*" * deep
    boxes = "::: note\n" * deep + SLIDER.format(words) + ":::\n" * deep
    definition = f"::: definition leaf\n{'> ' * deep}{words}\n:::"
    assert press(boxes + definition, {"rows": [{"k": 1}]}).said == ""


@pytest.mark.parametrize("slip", ["xccuracy_500", "accracy_500", "accuracy_500x"])
def test_a_hint_is_found_among_thousands_of_names(slip):
    assert "accuracy_500" in nearest(slip, [f"accuracy_{n}" for n in range(0, 50_000, 20)])


def test_the_docs_state_each_limit():
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text("utf-8")
    for name, number in vars(limits).items():
        if name.isupper():
            spellings = (f"{number:,}", f" {number // 10**6} MB", f" {number // 10**3} kB")
            assert any(spelling in page for spelling in spellings), name


def test_a_blocks_options_count_each_time_that_its_footnote_is_cited():
    note = f"[^n]: Note.\n\n    ::: note id={'a' * 100_000}\n    Text.\n    :::"
    [problem] = press(f"{'a[^n] ' * 2_000}\n\n{note}").problems
    assert "the lesson grows past the limit" in problem.message
