"""Definitions are invisible, and serve the formulas after them."""

from support.formulas import readings

DEFINED = [
    (r"\newcommand{\a}{x}", r"\a", "x"),
    (r"\newcommand*\b [2] {#2#1}", r"\b x{yz}", "yzx"),
    (r"\newcommand{\c}[2][n]{#2_{#1}}", r"\c{x} \c[k]{y}", "x_(n)y_(k)"),
    (r"\newcommand\d\alpha", r"\d x", "αx"),
    (r"\renewcommand{\vec}[1]{\mathbf{#1}}", r"\vec v", "𝐯"),
    (r"\providecommand{\a}{no} \providecommand{\e}{y}", r"\a\e", "xy"),
    (r"\DeclareRobustCommand{\1}{\mathbb{1}}", r"\1", "𝟙"),
    (r"\def\f(#1,#2){#2/#1}", r"\f(a,bc)", "bc/a"),
    (r"\gdef\g{1} \edef\h{\g} \global\long\def\g{2}", r"\g+\h", "2+1"),
    (r"\let\old=\phi \let\phi\varphi \let\varphi\old", r"\phi\varphi", "φϕ"),
    (r"\DeclareMathOperator*{\am}{arg\,min}", r"\am_w", "under(arg min, w)"),
    (r"\DeclareMathOperator\tr{tr}", r"\tr_w", "tr_(w)"),
    (r"\DeclarePairedDelimiter\abs{\lvert}{\rvert}", r"\abs{x}\abs*{y}\abs[\big]{z}", "|x||y||z|"),
    (r"\NewDocumentCommand{\p}{O{2} m}{#2^{#1}}", r"\p{x}\p[3]{y}", "x^(2)y^(3)"),
    (r"\newenvironment{m}{\begin{matrix}}{\end{matrix}}", r"\begin{m} a & b \end{m}", "«a&b»"),
    ("\\newcommand{\\q}{% why\n\\ensuremath{q}}", r"\text{a }\q", "a q"),
]


def test_each_form_of_definition(project):
    for name, around in (("01-one", "$$"), ("02-two", "")):
        definitions = "\n\n".join(f"{around}{written}{around}" for written, _, _ in DEFINED)
        project.lesson(definitions + "".join(f"\n\n${use}$" for _, use, _ in DEFINED), name=name)
    project.lesson(r"\newcommand{\x}{y} defines a macro.", name="03-three")
    project.build()
    for page in ("trees/one", "trees/two"):
        assert readings(project.prose(page)) == [reading for _, _, reading in DEFINED]
        assert "\\" not in project.text(page)
    assert project.text("trees/three") == r"\newcommand{\x}{y} defines a macro."


def test_a_definition_ends_with_its_private_section(project):
    project.lesson(r"""
        ::: instructor
        $\global\let\key\alpha \gdef\mark{7} \newenvironment{hint}{8}{}$
        :::
        $\key$

        $\mark$

        $\begin{hint}\end{hint}$
    """)
    printed = project.fails()
    assert [line for line in (5, 7, 9, 11) if f"one.md:{line}:" in printed] == [7, 9, 11]


def test_mistakes_in_definitions(project):
    project.lesson(r"""
        $\def\a{\a\a} \a$

        $\newcommand{\b}{#1} \b$

        $\newcommand{c}{x}$
    """)
    printed = " ".join(project.fails().split())
    assert "one.md:4: the macro \\a makes this formula too long" in printed
    assert "one.md:6: the macro \\b uses #1" in printed
    assert "one.md:8: \\newcommand must name a command" in printed
