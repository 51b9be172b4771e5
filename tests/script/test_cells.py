"""What `::: cell` shows."""

import html
import re

import pytest
from support.project import Project

SCRIPT = r'''
import os, subprocess, sys, warnings
from helper import greet
# %%
#| label: order
#| caption: The *first* of << n >> cells,
#|   on two lines
record("n", 7)
greet()
subprocess.run([sys.executable, "-S", "-c", "print('child')"])
display({"b", "a"})
print("≤ → é <b>")
2 + 2
# %% A title
#| label: silent
text = """
# %%
#| label: not-a-cell
"""
def twice(x):
    # %%
    return 2 * x
twice(3);  # no output
# %%
#| label: recorded
record("m", 3)
# %%
#| label: private
warnings.warn("careful")
print(os.path.abspath("data.csv"), object(), os.__file__, "\x1b[1mbold\x1b[0m")
print("10%\r100%")
# %%
#| label: long
for n in range(5000):
    print(n)
# %%
#| label: magics
%matplotlib inline
!pip install \
    nothing
def count():
    %time n = 3
    return n
total = %time count() + 1
%timeit -n 1 -r 1 count()
total
# %%
#| label: rich
class Rich:
    def __init__(self, **forms):
        self.forms = {f"text/{kind}": text for kind, text in forms.items()}
    def _repr_mimebundle_(self, **_):
        return self.forms
display(Rich(html="<style>b{}</style><b style=top:0 onclick='go()'>Bold</b><script>go()</script>"))
display(Rich(markdown="*So* $x^2$ << n >> <img src=//a.test/x onerror=go()>"), Rich(latex="$y_1$"))
# %%
# hide
print("HIDDEN")
if __name__ == "__main__":
    # %%
    #| label: guarded
    print("inside")
'''
LABELS = ["order", "silent", "recorded", "private", "long", "magics", "rich", "guarded"]


def blocks(labels):
    return "".join(f"::: cell {label}\n:::\n\n" for label in labels)


def cell(project, label):
    return project.prose().split(f'id="cell-{label}">')[1].split("</figure>")[0]


def printed(project, label):
    return html.unescape(
        "|".join(re.findall(r"<samp>(.*?)</samp>", cell(project, label), re.DOTALL))
    )


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("cells") / "CANARY")
    project.lesson(blocks(LABELS), SCRIPT)
    project.write("lessons_compute/helper.py", "def greet():\n    print('hello')\n")
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = project.process("build", env=locale)
    project.told = done.stdout + done.stderr
    assert done.returncode == 0, project.told
    return project


def test_prints_displays_and_the_last_value_come_in_order(plain):
    assert printed(plain, "order") == "hello\nchild\n{'a', 'b'}\n≤ → é <b>\n4"


def test_a_caption_is_markdown_with_values(plain):
    assert "The <em>first</em> of 7 cells, on two lines" in cell(plain, "order")
    assert "#|" not in cell(plain, "order")


def test_a_semicolon_and_record_show_nothing(plain):
    assert printed(plain, "silent") == printed(plain, "recorded") == ""


def test_a_marker_in_a_string_or_a_function_starts_no_cell(plain):
    assert "not-a-cell" in cell(plain, "silent")
    assert "no output" in cell(plain, "silent")


def test_a_cell_may_sit_under_the_main_guard(plain):
    assert printed(plain, "guarded") == "inside"
    assert "HIDDEN" not in plain.page()


def test_the_authors_machine_stays_off_the_page(plain):
    assert re.fullmatch(
        r"\.[/\\]data\.csv <object object> …\S*os\.py bold\n100%", printed(plain, "private")
    )
    assert "UserWarning: careful" in plain.told
    assert not any(b"CANARY" in data or b"UserWarning" in data for data in plain.files().values())


def test_a_long_output_keeps_its_ends(plain):
    lines = printed(plain, "long").split("\n")
    assert (len(lines), lines[0], lines[200], lines[-1]) == (401, "0", "…", "4999")


def test_magics_run_without_timings_and_install_nothing(plain):
    assert printed(plain, "magics") == "4"
    assert "A build installs nothing" in plain.told


def test_rich_output_is_cleaned(plain):
    shown = cell(plain, "rich").partition("cell-rich")[2]
    assert "<b>Bold</b>" in shown
    assert "<em>So</em> <math" in shown
    assert "&lt;&lt; n &gt;&gt;" in shown
    assert "<msub>" in shown
    assert not re.search(r"style|go\(\)|<img", shown)


LIBRARIES = """
import matplotlib.pyplot as plt, numpy as np, pandas as pd, seaborn as sns
from IPython.display import Markdown, display
from PIL import Image
from sklearn.metrics import ConfusionMatrixDisplay
from sklearn.tree import DecisionTreeClassifier, plot_tree
table = pd.DataFrame({"x": np.arange(1500) / 4, "kind": pd.Categorical(["a|b", "<i>"] * 750)})
plt.plot([1, 2])  # left open, and no part of the next cell
# %%
#| label: table
table
# %%
#| label: grouped
table.groupby("kind", observed=True).agg({"x": ["min", "max"]})
# %%
#| label: model
model = DecisionTreeClassifier(max_depth=1).fit(table[["x"]], table.x > 9)
model
# %%
#| label: shown
plt.close("all")
print("before")
fig, axes = plt.subplots(1, 2)
sns.histplot(table, x="x", ax=axes[0])
plt.show()
display(Markdown("**after**"))
plot_tree(model, filled=True)
# %%
#| label: display
ConfusionMatrixDisplay.from_predictions([0, 1], [0, 1])
# %%
#| label: once
fig, ax = plt.subplots()
ax.plot([1, 2])
fig
# %%
#| label: photo
Image.new("RGB", (30, 10))
# %%
#| label: paid
plt.bar(["CANARY"], [1])
"""


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("libraries"))
    free = blocks(["table", "grouped", "model", "shown", "display", "once", "photo"])
    project.lesson(f"{free}::: pro\n{blocks(['paid'])}:::", LIBRARIES)
    project.build()
    return project


def rows(project, label):
    found = re.findall(r"<tr>(.*?)</tr>", cell(project, label))
    return [re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row) for row in found]


def test_a_long_table_is_cut_short_with_its_size(drawn):
    table = rows(drawn, "table")
    assert table[:3] == [["", "x", "kind"], ["0", "0.00", "a|b"], ["1", "0.25", "&lt;i&gt;"]]
    assert (len(table), table[6], table[-1][:2]) == (12, ["…"] * 3, ["1499", "374.75"])
    assert "1,500 rows × 2 columns" in cell(drawn, "table")
    assert "<img" not in cell(drawn, "table")


def test_a_table_keeps_its_index_and_header_levels(drawn):
    assert rows(drawn, "grouped")[:2] == [["", "x", "x"], ["kind", "min", "max"]]


def test_a_model_shows_as_text_with_no_rerun_notice(drawn):
    assert printed(drawn, "model") == "DecisionTreeClassifier(max_depth=1)"
    assert "rerun" not in drawn.page()


def test_figures_come_in_order_and_their_handles_do_not_show(drawn):
    order = re.findall(r"<samp>before|only-dark|<strong>after", cell(drawn, "shown"))
    assert order == ["<samp>before", "only-dark", "<strong>after", "only-dark"]
    assert printed(drawn, "shown") == "before"
    for label in ("display", "once", "photo"):
        assert (cell(drawn, label).count("only-dark"), printed(drawn, label)) == (1, "")


def test_a_paid_cell_leaks_neither_code_nor_figure(drawn):
    assert not any(b"CANARY" in data or "cell.paid" in path for path, data in drawn.files().items())


def test_cells_fit_a_phone(drawn, reader):
    page = reader.open(drawn.site, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(
    ("body", "script", "told"),
    [
        ("::: cell swep\n:::", "# %%\n#| label: sweep", 'did you mean "sweep"?'),
        ("::: cell a\nWords\n:::", "# %%\n#| label: a", "01-one.md:5: a cell block has no text"),
        ("::: cell a\n:::", "# %%\n#| label: a\n# hide\nx = 1", 'the cell "a" is hidden'),
        ("::: cell a\n:::", "# %%\n#| label: a\n#| caption: << no >>", "01-one.py:4: no value"),
        ("Text", "# %%\n#| label: a\n# %%\n#| label: a", "01-one.py:5: an earlier cell is"),
        ("Text", "# %%\n#| lable: a", 'did you mean "label"?'),
    ],
)
def test_mistakes_are_named(project, body, script, told):
    project.lesson(body, script)
    assert told in project.fails()
