"""A course with every construct both paid for and kept for the instructor.

`canary` starts each private word. With another `edition`, every private word, value and figure
differs, and the free text and the `##` headings stay the same.
"""

import re

from support.notebook import code, notebook, prose

CANARY = "canary"

SCRIPT = """
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

def record_all(who):
    record(f"{who}_word", f"@{who}value")
    record(f"{who}_number", 1000 * EDITION + 17)
    record(f"{who}_rows", [{"k": k * EDITION, "word": f"@{who}row{k}"} for k in (1, 2, 3)])
    record(f"{who}_tree", {
        "q": f"@{who}question?",
        "yes": {"leaf": f"@{who}yes", "note": f"@{who}note"},
        "no": {"leaf": f"@{who}no"},
    })
    save_fig(f"{who}_plot", lambda ax: ax.bar([f"@{who}bar"], [EDITION]), figsize=(4, EDITION + 1))
    rows = pd.DataFrame({f"@{who}feature": [1, 2, 3, 4 + EDITION], "b": [1, 1, 1, 1]})
    classes = [f"@{who}stays"] * 3 + [f"@{who}leaves"]
    record_tree(f"{who}_model", DecisionTreeClassifier().fit(rows, classes), rows, classes)
record("free_count", 7)
record_all("paid")
save_fig("free_plot", lambda ax: ax.plot([1, 2]))
record("free_rows", [{"k": 1}, {"k": 2}])

# %%
#| label: paid-cell
#| caption: A cell @paidcellcaption
print("@paidprinted".upper())

# %%
#| label: teach-cell
#| caption: A cell @teachcellcaption
print("@teachprinted".upper())

# %%
record_all("teach")
"""

CONSTRUCTS = """
Words @WHOprose, `@WHOcode`, << WHO_word >>, << WHO_number >> and $x_{\\text{@WHOmaths}}$.
A note,[^WHO] a shared note,[^shared] a [[leaf]], a [[@WHOterm]] and a [link][WHO-link].
<!-- @WHOcomment --> <span id="@WHOid" title="@WHOtitle">@WHOhtml</span>

[^WHO]: The note @WHOfootnote.

[WHO-link]: https://example.com/@WHOtarget "@WHOtip"

### Small heading @WHOheading

![@WHOalt](@WHOpicture.svg) [The data](@WHOdata.csv) [The plot](#figure-WHO_plot)

| @WHOcolumn |
|---|
| @WHOcell |

```python
@WHOfence = 1
```

::: definition @WHOterm
Means @WHOmeaning.
:::

::: figure WHO_plot alt="@WHOfigurealt"
Caption @WHOcaption.
:::

::: table WHO_rows
Caption @WHOtable.
:::

::: slider WHO_rows by=k label="@WHOlabel"
State << row.word >> @WHOstate.
:::

::: tree WHO_tree
1. {root} First @WHOstep.
2. {yes, no} Then @WHOnextstep.
:::

::: tree WHO_model trace
:::

::: cell WHO-cell
:::

$\\renewcommand{\\size}{\\text{@WHOmacro}} \\size$

::: example @WHOexample
Body @WHOexamplebody.
:::

::: warning @WHOwarning
Body @WHOwarningbody.
:::

::: quiz
Question @WHOquiz?

- [x] @WHOright
- [ ] @WHOwrong

  Feedback @WHOfeedback.

Because @WHOexplanation.
:::

::: quiz answer="WHO_number"
Typed @WHOtyped?
:::

::: exercise @WHOexercise minutes=5
Task @WHOtask.

::: answer
Answer @WHOanswer.
:::
:::
"""

MIXED = """
## Free part

Free words, << free_count >> of them,[^shared] about a [[leaf]] and [](#paid-part).

[^shared]: A free note on $\\newcommand{\\size}{n} \\size$.

::: definition leaf
The end of a branch.
:::

::: quiz
A free question?

- [x] Yes
- [ ] No

  ::: instructor
  Aside @teachinoption.
  :::

::: instructor
Aside @teachinquiz.
:::
:::

::: instructor @teachtitle
## Heading @teachpart
TEACH
:::

::: pro
## Paid part
PAID
::: instructor
Aside @teachinpaid.
:::

::: definition pruning
Cutting @paidpruning.
:::

## Second paid part

::: pro
Nested @paidnested.
:::
:::

## Last part

Free again,[^last] with [[pruning]] and $\\size$.

::: figure free_plot
Drawn after the paid figures.
:::

::: slider free_rows by=k
Free state << row.k >>.
:::

[^last]: A last note.

::: exercise A free task
Try it.

::: pro
::: answer
Answer @paidsolution.
:::
:::
:::

> - In a list in a quotation:
>
>   ::: pro
>   Item @paidquoted.
>   :::
"""

FREE = """
Plain [link][paid-link], [teach-link] and [[pruning]].

::: instructor
Aside @teachinfree.

::: cell solution
:::
:::
"""

FREE_SCRIPT = """
print("free")

# %%
#| label: solution
print("@teachsolution")
"""

PICTURE = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 SIZE">
<text y="20">@WHOdrawn</text>
<script>localStorage.setItem("ran", "yes")</script></svg>"""


def write_course(project, edition=1):
    def marked(text, who=""):
        return re.sub(r"@(?=paid|teach|\{who)", f"{CANARY}{edition}", text.replace("WHO", who))

    project.write("content/site.yml", "title: Shop\nurl: https://example.com/ml/autumn/\n")
    project.write("content/trees/course.yml", "title: Trees\ndownload: true\n")
    project.write("templates/pages/plans.html", '{% extends "base.html" %}')
    for who in ("paid", "teach"):
        picture = PICTURE.replace("SIZE", str(30 * edition))
        project.write(marked("content/trees/@WHOpicture.svg", who), marked(picture, who))
        project.write(marked("content/trees/@WHOdata.csv", who), marked("@WHOdatum", who))
    body = MIXED.replace("TEACH", marked(CONSTRUCTS, "teach"))
    body = body.replace("PAID", marked(CONSTRUCTS, "paid"))
    project.lesson(marked(body), marked(SCRIPT).replace("EDITION", str(edition)))
    # The same labels as in the lesson before: a parser that kept its state would fill them in.
    project.lesson(marked(FREE), marked(FREE_SCRIPT), name="02-two", front="title: Two")
    whole = "Opening @paidopening.\n\n## Wholly paid part\n\nWords @paidwhole and [[pruning]]."
    project.lesson(marked(whole), name="03-three", front="title: Three\naccess: pro")
    cells = [prose("---\ntitle: Four\n---\nFree words."), code("print('free')")]
    for who, block in (("paid", "pro"), ("teach", "instructor")):
        pasted = {"a.svg": {"image/svg+xml": marked(PICTURE, who).replace("SIZE", "30")}}
        cells += [
            prose(marked(f"::: {block}\n\n@WHOnotebook ![](attachment:a.svg)", who), pasted),
            code(marked("print('@WHOnotebookcell')", who)),
            prose(":::"),
        ]
    project.write("content/trees/04-four.ipynb", notebook(*cells))
