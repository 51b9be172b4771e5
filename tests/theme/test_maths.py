"""Formulas, as Chromium draws them."""

from playwright.sync_api import expect

LESSON = r"""
$\mathbf{Xw1} \boldsymbol{\beta} \mathbb{RN1} \mathcal{NB} \mathfrak{gC}$

$$\begin{aligned} a + b + c &= 1 \\ d &= 2 + 3 + 4 \end{aligned}$$

$$a \\ b$$

$$\arg\max_k x$$

$$A \begin{pmatrix} 1 \\ 2 \\ 3 \end{pmatrix} \mathrm{d}x$$

$$\color{red} a \color{blue} b \Big|_0^1 \widetilde{XYZ}$$
"""


def test_alphabets_alignment_lines_limits_and_brackets(reader, project):
    project.lesson(LESSON)
    project.build()
    formulas = reader.open(project.site).locator("math").all()
    alphabets, aligned, lines, limits, matrix, marked = formulas

    def boxes(formula, selector):
        return [element.bounding_box() for element in formula.locator(selector).all()]

    expect(alphabets).to_have_text("𝐗𝐰𝟏𝜷ℝℕ𝟙𝒩ℬ𝔤ℭ")
    first, second = boxes(aligned, "mo:text-is('=')")
    assert abs(first["x"] - second["x"]) < 1
    first, second = boxes(lines, "mi")
    assert second["y"] > first["y"] + first["height"]
    expect(limits.locator("munder")).to_have_text("maxk")
    expect(matrix.locator("mrow:has(> mtable) > *")).to_have_text(["(", "123", ")"])
    expect(matrix.locator("[mathvariant=normal]")).to_have_text("d")
    expect(marked.locator("mi:text-is('b')")).to_have_css("color", "rgb(0, 0, 255)")
    (letter,), (bar, tilde) = boxes(marked, "mi:text-is('X')"), boxes(marked, "mo")
    assert bar["height"] > 2 * letter["height"] and tilde["width"] > 2 * letter["width"]


def test_boxes_and_every_rule_of_an_array_are_drawn(reader, project):
    rows = r"\hline a & b & c \\ d & e & f \\ \hline g & h & i \\ \hline"
    project.lesson(rf"$$\boxed{{x}} \begin{{array}}{{|cc|c|}} {rows} \end{{array}}$$")
    project.build()
    page = reader.open(project.site)

    def ruled(side):
        found = f"all => all.filter(one => getComputedStyle(one).border{side}Width != '0px')"
        return page.locator("math *").evaluate_all(f"{found}.map(one => one.textContent).join('')")

    sides = [ruled(side) for side in ("Left", "Right", "Top", "Bottom")]
    assert sides == ["xadg", "xbcefhi", "xabcghi", "xghi"]


def test_a_formula_says_what_its_tex_says(reader, project):
    formulas = {
        r"\begin{pmatrix} a \end{pmatrix}^{-1}": ["(a)", "−1"],
        r"y^\text{$k$-NN}": ["y", "k-NN"],
        r"{\text{a ($)} = \text{b ($)}}^2": ["a ($)=b ($)", "2"],
        r"\pmod{n}^2": ["(modn)", "2"],
        r"\binom{n}{k}^2": ["(nk)", "2"],
        r"{\binom42}^{\sqrt23}": ["(42)", "23"],
        r"{\text{if $x > 0$, 95\% \{n\_obs\}}}^2": ["if x>0, 95% {n_obs}", "2"],
        r"{\Big\{ \big\langle a \\[4pt] b}^2": ["{⟨ab", "2"],
    }
    project.lesson("\n\n".join(f"$${tex}$$" for tex in formulas))
    project.build()
    powers = reader.open(project.site).locator("msup").all()
    for power, parts in zip(powers, formulas.values(), strict=True):
        expect(power.locator("> *")).to_have_text(parts)
