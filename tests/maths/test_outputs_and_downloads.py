"""Formulas in a cell's output and in the notebook download mean what they do in a lesson."""

from support.downloads import downloaded, sources
from support.formulas import readings

CELLS = r"""
from IPython.display import Latex, Markdown, Math
# %%
#| label: good
Markdown("$\\def\\w{\\|w\\|}$\n\n| $P(D|T)$ | $\\w$ |\n|-|-|")
# %%
#| label: stray
Math("a & b")
# %%
#| label: raw
Latex(r"\textbf{a}")
"""


def test_a_cells_output(project):
    project.lesson("::: cell good\n:::", CELLS)
    project.build()
    assert readings(project.prose()) == ["P(D|T)", "‖w‖"]
    project.lesson("::: cell stray\n:::\n::: cell raw\n:::")
    printed = " ".join(project.fails().split())
    assert """one.md:4: in this cell's output, "&" cannot stand here""" in printed
    assert "one.md:6: in this cell's output, \\textbf is in no formula" in printed


def test_macros_are_written_out_with_their_values(project):
    lesson = r"""
        $$\newcommand{\sq}[1]{#1^2} \def\rate{\alpha << r >>}$$

        ::: instructor
        $\def\rate{secret}$
        :::

        So $\sq{<< r >>}$ and $\bm x << y$.

        $$\rate$$

        | a |
        |---|
        | **$P(D|T)$** |
    """
    project.lesson(lesson, 'record("r", -3)', front="title: One\ndownload: true")
    project.build()
    assert readings(project.prose()) == ["(−3)^(2)", "𝒙<<y", "α(−3)", "P(D|T)"]
    prose = "\n".join(sources(downloaded(project), "markdown"))
    assert "So ${(-3)}^2$ and $\\boldsymbol x << y$.\n\n$$\n\\alpha{(-3)}\n$$" in prose
    assert r"**$P(D\vert T)$**" in prose
    assert "secret" not in prose
    assert "newcommand" not in prose
