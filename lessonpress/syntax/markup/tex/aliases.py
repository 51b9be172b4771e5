"""Commands that are aliases of simpler ones, defined as macros."""

from functools import cache

from lessonpress.syntax.markup.tex.macros import Macros, expanded
from lessonpress.syntax.markup.tex.tokens import Tokens, tokenize

# Jupyter lacks these, so a notebook download gets the plain spellings too.
_FROM_PACKAGES = r"""
\let\bm\boldsymbol \let\bold\mathbf \let\mathbbm\mathbb \let\mathds\mathbb \let\emph\textit
\def\R{\mathbb{R}} \def\N{\mathbb{N}} \def\Z{\mathbb{Z}} \def\degree{{}^\circ}
\def\argmax{\operatorname*{arg\,max}} \def\argmin{\operatorname*{arg\,min}}
\def\plim{\operatorname*{plim}} \def\coloneqq{\mathrel{≔}} \def\eqqcolon{\mathrel{≕}}
\def\nicefrac#1#2{{}^{#1}/_{#2}} \let\sfrac\nicefrac \def\ensuremath#1{#1} \def\xspace{}
"""
_FOR_THE_CONVERTER = r"""
\def\label#1{} \def\nonumber{} \def\notag{} \def\require#1{} \def\relax{} \def\-{} \def\/{}
\def\allowbreak{} \def\nobreak{} \def\hfil{} \def\hfill{} \def\centering{} \def\displaybreak{}
\def\leftroot#1{} \def\uproot#1{} \def\skew#1{} \def\vspace#1{} \def\noalign#1{}
\def\href#1#2{{#2}} \let\class\href \let\style\href \let\cssId\href \def\mathchoice#1#2#3#4{#2}
\def\shoveleft#1{#1} \let\shoveright\shoveleft \def\vcenter#1{{#1}} \let\mathclap\vcenter
\let\mathllap\vcenter \let\mathord\vcenter \let\mathinner\vcenter \def\mathopen#1{#1}
\let\mathclose\mathopen \def\mathrel#1{\;{#1}\;} \def\mathbin#1{\:{#1}\:} \def\mathpunct#1{{#1}\,}
\let\llap\text \let\clap\text \def\rlap#1{\mathrlap{\text{#1}}} \def\fbox#1{\boxed{\text{#1}}}
\def\underbar#1{\underline{\text{#1}}} \def\fcolorbox#1#2#3{\boxed{\colorbox{#2}{#3}}}
\def\textsuperscript#1{{}^{\text{#1}}} \def\textsubscript#1{{}_{\text{#1}}}
\def\cancelto#1#2{\cancel{#2}^{{\nearrow}#1}} \def\root#1\of{\sqrt[#1]}
\newcommand\cfrac[1][]{\dfrac} \def\arg{\operatorname{arg}} \let\mathnormal\mathit
\def\operatornamewithlimits{\operatorname*} \def\colon{{:}\;} \def\iff{\;⟺\;}
\def\implies{\;⟹\;} \def\impliedby{\;⟸\;} \let\thinspace\, \let\medspace\: \let\thickspace\;
\let\enskip\enspace \let\cr\\ \let\newline\\ \let\tabularnewline\\ \def\intertext#1{\text{#1}\\}
\let\toprule\hline \let\midrule\hline \let\bottomrule\hline \let\cmidrule\cline
\newcommand\multirow[4][]{#4} \def\substack#1{\begin{subarray}{c}#1\end{subarray}}
\def\matrix#1{\begin{matrix}#1\end{matrix}} \def\pmatrix#1{\begin{pmatrix}#1\end{pmatrix}}
\let\array\matrix \def\bmatrix#1{\begin{bmatrix}#1\end{bmatrix}}
\def\cases#1{\begin{cases}#1\end{cases}} \def\displaylines#1{\begin{gather}#1\end{gather}}
\def\eqalign#1{\begin{aligned}#1\end{aligned}} \let\eqalignno\eqalign
\def\bra#1{\langle#1|} \def\ket#1{|#1\rangle} \def\braket#1{\langle#1\rangle}
\let\setminus∖ \let\sim∼ \let\lang⟨ \let\rang⟩ \let\dag† \let\ddag‡ \let\P¶ \let\copyright©
\let\overbar\overline \let\mathbfit\boldsymbol \let\mathbold\boldsymbol
\def\mathsfbf#1{\boldsymbol{\mathsf{#1}}} \def\mathsfbfit#1{\boldsymbol{\mathsfit{#1}}}
\def\LaTeX{\text{LaTeX}} \def\TeX{\text{TeX}} \let\hdots\ldots
\def\idotsint{\int\cdots\int} \def\protect{}
"""


def portable(tokens: Tokens) -> Tokens:
    return expanded(tokens, dict(_defined(_FROM_PACKAGES)))


def simplest(tokens: Tokens) -> Tokens:
    return expanded(tokens, dict(_defined(_FROM_PACKAGES + _FOR_THE_CONVERTER)))


@cache
def _defined(definitions: str) -> Macros:
    macros: Macros = {}
    expanded(tokenize(definitions), macros)
    return macros
