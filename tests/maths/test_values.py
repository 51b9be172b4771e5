"""A value in a formula reads as one quantity, on the page and in the notebook."""

from support.downloads import downloaded, sources
from support.formulas import readings

from lessonpress.syntax.markup.rich_text import rich_text

SCRIPT = r"""
record("r", -3), record("k", 4), record("tiny", 3e-5), record("n", 1234567), record("p", 0.865)
record("code", "3e+5"), record("odd", r"a_b} \frac & 5%"), record("name", "tree")
"""
RIGHT = {
    "<< r >>^2": "(−3)^(2)",
    "<< k >>^2 + << r >>!": "4^(2)+(−3)!",
    r"{<< r >>}^2 \mathbf{<< r >>}^2 ": "(−3)^(2)(−𝟑)^(2)",
    r"\textcolor{red}{<< r >>}^{2}": "(−3)^(2)",
    r"<< r >>^\circ": "−3^(∘)",
    "<< tiny >>": "3×10^(−5)",
    "<< tiny >>^2": "(3×10^(−5))^(2)",
    "1 / << tiny >>": "1/(3×10^(−5))",
    "<< n:.1e >>": "1.2×10^(6)",
    "<< n:, >> + << p:.1% >>^2": "1,234,567+(86.5%)^(2)",
    "x - << r >>": "x−(−3)",
    r"x << r >> \times << r >>": "x(−3)×(−3)",
    r"\beta_1 << r >> + \alpha << r >>": "β_(1)(−3)+α(−3)",
    "2 << k >>": "2(4)",
    r"<< k >> << k >> = 2\,<< k >>": "4(4)=2(4)",
    r"2\;<< r >> = 2\ << k >> = 2\hspace{1pt}<< k >> = 2\mkern3mu<< k >>": "2(−3)=2 (4)=2(4)=2(4)",
    r"2 \quad << k >> \phantom{1} << r >> = \phantom{1} << r >>": "241(−3)=1−3",
    r"x \cancel{<< r >>} = \cancel{<< r >>}": "x(−3)=−3",
    r"x<<< k >> \begin{matrix}<< k >>\\<< r >>\end{matrix}": "x<4«4; −3»",
    r"<< k >>\frac12": "(4)frac(1, 2)",
    "y = << r >> x << r:+ >> z << k:+d >>": "y=−3x−3z+4",
    "x << -tiny:+.2f >> z": "x+0.00z",
    r"[<< r >>, << r >>] \le << r >> < |<< r >>|": "[−3,−3]≤−3<|−3|",
    r"\frac{<< r >>}{<< r >>} e^<< r >> x_{<< r >>}^2": "frac(−3, −3)e^(−3)x_(−3)^(2)",
    r"a_{<< k >><< k >>} \log_2 << k >>": "a_(44)log_(2)4",
    r"\text{at << r >>, a << name >>: } << r >>": "at −3, a tree: −3",
    "<< code >> << assert r < 0 >>": "3e+5",
}


def test_values_do_not_misread(project):
    lesson = "\n\n".join(f"So ${tex.strip()}$.\n\n$${tex}$$" for tex in RIGHT)
    project.lesson(lesson, SCRIPT, front="title: One\ndownload: true")
    project.build()
    expected = [reading for reading in RIGHT.values() for _ in range(2)]
    assert readings(project.prose()) == expected
    prose = sources(downloaded(project), "markdown")
    assert readings(rich_text("\n\n".join(prose))) == expected


def test_a_text_is_never_tex(project):
    project.lesson(r"$<< odd >>^2 + \text{is << odd >>}$", SCRIPT)
    project.build()
    assert readings(project.prose()) == [r"a_b} \frac & 5%^(2)+is a_b} \frac & 5%"]
