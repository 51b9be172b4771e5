"""A site with every kind of page and block, in which every name and value looks like markup."""

import json

from support.notebook import code, notebook, prose

# Any way out of text makes a <zz> element or a zz attribute.
TEXT = """zed</script></title></textarea>--><zz>" zz="1' zz='1 &amp; \\ *a* $b$ {n} {{ 7*7 }} `c`"""
ADDRESS = "javascript:alert(1)"
NAME = "a'b&zz=1 #é%41"  # of a course, a lesson and a file; Windows allows all of these
FOLDER = NAME.replace(" ", "-")
QUOTED = json.dumps(TEXT)

SCRIPT = f"""
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

text = record("text", {TEXT!r})
record("address", {ADDRESS!r})
X = pd.DataFrame({{text: [1, 2, 3, 4, 5, 6, 7, 8], "b": [1, 9, 1, 9, 1, 9, 1, 9]}})
y = [text] * 5 + ["other", text, "other"]
record_tree("tree", DecisionTreeClassifier(random_state=0).fit(X, y), X, y, units={{"b": text}})
record("by_hand", {{"q": text, "yes": {{"leaf": text}}, "no": {{"leaf": "b", "note": text}}}})
record("rows", [{{"k": text, text: 1}}, {{"k": text + "2", text: 2}}])
save_fig("plot", lambda ax: (ax.plot([1, 2], label=text), ax.set_title(text), ax.legend()))

# %%
#| label: shown
#| caption: Of << text >>
print(text)
pd.DataFrame({{text: [text]}}, index=[text])
"""

BODY = f"""
## Part << text >>

Value: << text >> and << address >>.[^a] A [[leaf]], $x = << text >> + \\text{{<< text >>}}$,
[<< text >>](https://example.com/?q=<< text >> "<< text >>"), [](#example-box), [](02-book.ipynb)
and ![<< text >>](<{NAME.replace("%", "%25").replace("#", "%23")}.svg>).

<div title=<< text >> data-a='<< text >>' data-b="<< "" + text >>"><< text >></div>

| << text >> | b |
|---|--:|
| << text >> | 1 |

```text fill
<< text >>
```

::: definition leaf
Means << text >>.
:::

::: example << text >> id=example-box
::: note << text >>
A note.
:::
:::

::: figure plot alt="<< text >>"
Of << text >>
:::

::: table rows
Of << text >>
:::

::: cell shown
:::

::: tree tree trace id=fitted
:::

::: tree by_hand
1. {{root}} Step << text >>
:::

::: slider rows by=k label="<< text >>"
Row << row.k >>
:::

::: quiz
Is it << text >>?

- [x] << text >>
- [ ] << address >>

  Not << text >>.
:::

::: quiz answer="1 + 1"
How many << text >>?
:::

::: exercise << text >> minutes=5
Try.
::: answer
<< text >>
:::
:::

::: instructor << text >>
Say << text >>.
:::

::: pro
## Paid << text >>

Paid: << text >> and a [[stump]].

::: definition stump
<< text >>
:::
:::

[^a]: Note << text >>.
"""


def write(project):
    settings = f"title: {QUOTED}\ndescription: {QUOTED}\n"
    odd = "https://example.com/'zz='1&amp;"
    addresses = "".join(f"{key}: {odd}\n" for key in ("url", "buy_url", "feedback_url"))
    project.write("content/site.yml", settings + addresses)
    project.write(f"content/{NAME}/course.yml", f"{settings}outcomes:\n  {QUOTED}: {QUOTED}\n")
    project.write(f"content/{NAME}/{NAME}.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    front = f"title: << text >>\nsummary: {QUOTED}\nobjectives: [{QUOTED}]\noutcomes: [{QUOTED}]"
    project.lesson(BODY, SCRIPT, f"01-{NAME}", f"{front}\ndownload: true", course=NAME)
    cells = [
        prose(f"---\ntitle: {QUOTED}\ndownload: true\nprerequisites: [{json.dumps(NAME)}]\n---"),
        code(f"from lessonpress import record\ntext = record('text', {TEXT!r})\ntext"),
        prose("## Of << text >>\n\nValue: << text >>\n\n<div title='<< text >>'><< text >></div>"),
    ]
    project.write(f"content/{NAME}/02-book.ipynb", notebook(*cells))
