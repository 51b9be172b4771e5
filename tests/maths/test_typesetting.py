"""A formula is typeset as its TeX says, or the build stops at its line."""

import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.formulas import readings

from lessonpress.model.problems import Mistake
from lessonpress.syntax.markup.rich_text import rich_text
from lessonpress.syntax.markup.tex import converter

RIGHT = {
    r"\begin{align} a &= b \\ c & \end{align}": "«a&=b; c&»",
    r"\begin{pmatrix} 1 & 2 \\ 3 & \end{pmatrix}": "(«1&2; 3&»)",
    r"\begin{cases} 1 & x \\ 0 & \end{cases}": "{«1&x; 0&»",
    r"\begin{array}{cc} 1 & 2 \\ 3 & \\ \end{array}": "«1&2; 3&»",
    r"\begin{bmatrix} \color{red}{1} & 2 \\ \bf a & b \end{bmatrix}": "[«1&2; 𝐚&b»]",
    r"\begin{matrix} {c} & a \over b \\ [0,1] & \displaystyle x \end{matrix}": (
        "«c&frac(a, b); [0,1]&x»"
    ),
    r"\begin{dcases} a & b \\[4pt] c & d \end{dcases}": "{«a&b; c&d»",
    r"\begin{alignat}{2} a &= 1 & b &= 2 \end{alignat}": "«a&=1&b&=2»",
    r"\begin{aligned}[t] \tag{1} a &= 1 \label{x} \\ &= 2 \notag \end{aligned}": "«a&=1&(1); &=2»",
    r"\begin{array}{@{}*{2}{c}p{2cm}} \multicolumn{2}{c}{a} & b \end{array}": "«a&b»",
    r"\sum_{\substack{i \\ j}} \bigcup_k \int\limits_0^1": (
        "under(∑, «i; j»)under(⋃, k)limits(∫, 0, 1)"
    ),
    r"a \not= b \not\in C \not\sim d": "a≠b∉C≁d",
    r"\frac123 + x^\frac12 + 2ex + \sqrt[3]8": "frac(1, 2)3+x^(frac(1, 2))+2ex+root(8, 3)",
    r"\genfrac[]{0pt}{}nk + x": "[frac(n, k)]+x",
    r"\mathbf{ab}^2 \boldsymbol{\mathcal{X}} \mathbbm{1} {\bf w}x": "𝐚𝐛^(2)𝓧𝟙𝐰x",
    r"\operatorname*{arg\,max}_k \operatorname{F_1}": "under(arg max, k)F_(1)",
    r"\text{max_depth, {a} caf\'e 5% &amp; $\alpha$}": "max_depth, a café 5% &amp; α",
    r"\left< x \middle| y \right. \hspace{.5em} \unicode{65}": "⟨x|yA",
    r"\text{R\textsuperscript{2}} \hdots \cancelto{1}{x}": "R^(2)…x^(↗1)",
    r"\def\i#1#2{\rlap{$#1#2$}\mkern2mu{#1#2}} X \protect\mathpalette{\i}{\perp} Y": "X⟂⟂Y",
    r"50 % + 3\,%": "50%+3%",
    "a % a comment with a {\n+ b": "a+b",
    # As SymPy writes them.
    r"\displaystyle ^\circ \r{A} \left\{1\right\}": "^(∘)Å{1}",
    r"\displaystyle \left. \frac{d}{d x} f{\left(x \right)} \right|_{\substack{ x=0 }}": (
        "frac(d, dx)f(x)|_(«x=0»)"
    ),
}

WRONG = {
    r"a & b": '"&" cannot stand here',
    r"\begin{matrix} {a & b} \end{matrix}": '"&" cannot stand here',
    r"\begin{pmatrx} a \end{pmatrx}": 'did you mean "pmatrix"?',
    r"\begin{matrix} a \end{cases}": "is ended by",
    r"\begin{array} a & b \end{array}": "not a kind of column",
    r"\begin{aligned} \left( a \\ b \end{aligned}": "has no \\right",
    r"\mathbff{x}": 'did you mean "\\mathbf"?',
    r"\text{a \nothing}": "unknown command, \\nothing",
    r"\utilde{x}": "unknown command, \\utilde",
    r"x = \eqref{a}": "formulas are not numbered",
    r"\frac{1}": "\\frac in this formula lacks an argument",
    r"\big x": "lacks its bracket",
    r"\hspace{wide}": "lacks a length",
    r"a % b": "would hide the rest",
    r"}a{": "braces do not match",
}


def test_formulas_keep_their_meaning(project):
    project.lesson("\n\n".join(f"$${tex}$$" for tex in RIGHT))
    project.build()
    assert readings(project.prose()) == list(RIGHT.values())
    assert "style=" not in project.prose().replace("displaystyle=", "")


def test_what_cannot_be_typeset_stops_the_build_at_its_line(project):
    project.lesson("\n\n".join(f"$${tex}$$" for tex in WRONG))
    problems = dict(re.findall(r"one\.md:(\d+)(.*?)(?=one\.md:|\Z)", project.fails(), re.DOTALL))
    for index, words in enumerate(WRONG.values()):
        assert words in " ".join(problems[str(4 + 2 * index)].split())


def test_an_environment_without_dollars_is_never_printed_as_text(project):
    project.lesson(r"""
        \begin{align}
        a &= b

        \begin{CD} a \end{CD}

        \begin{align} starts some aligned lines.
    """)
    printed = " ".join(project.fails().split())
    assert "one.md:4: this formula is not closed" in printed
    assert 'one.md:7: this formula has an unknown environment, "CD"' in printed
    assert "one.md:9" not in printed


def test_a_frame_that_pandas_writes_as_latex_is_a_table():
    columns = pd.MultiIndex.from_tuples([("score", "a_b"), ("score", "%")])
    latex = pd.DataFrame([[1, 2]], index=["x & y"], columns=columns).to_latex(escape=True)
    assert readings(rich_text(latex)) == ["«&score; &a_b&%; x & y&1&2»"]


def test_a_converter_that_loses_a_letter_is_caught(monkeypatch):
    convert = converter.convert_to_element
    monkeypatch.setattr(converter, "convert_to_element", lambda tex: convert(tex.replace("q", "")))
    with pytest.raises(Mistake, match='would lose "q"'):
        converter.Converter(display=False).convert(list("p+q"))


CELLS = ["", "x", "{c}", "[1]", r"\color{red} 2", r"\rm a", r"\frac12", r"a \over b", r"\text{\&}"]


@settings(max_examples=60)
@given(
    st.sampled_from(["matrix", "pmatrix", "cases", "align*", "array"]),
    st.lists(st.tuples(st.sampled_from(CELLS), st.sampled_from(CELLS)), min_size=1, max_size=4),
    st.sampled_from(["", r"\\"]),
)
def test_every_row_and_cell_is_kept(name, rows, ending):
    body = r"\\".join("&".join(row) for row in rows) + ending
    html = rich_text(rf"$$\begin{{{name}}}{'{cc}' * (name == 'array')} {body} \end{{{name}}}$$")
    cells = [["".join(readings(rich_text(f"$${cell}{{}}$$"))) for cell in row] for row in rows]
    assert f"«{'; '.join(map('&'.join, cells))}»" in readings(html)[0]
