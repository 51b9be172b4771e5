"""What one cell draws is never published by another, which may have another audience."""

import re

import pytest
from support.notebook import code, notebook, prose

DRAW = "import matplotlib.pyplot as plt\nplt.bar(['CANARY'], [1])\n"
ENDINGS = ["", "plt.savefig('saved.png')", "plt.draw()", "plt.gcf()", "display(plt.gcf())"]
FREE = "plt.bar(['Free'], [1])\nplt.show()"


def labels(project, site="site"):
    """The bars of each figure, in the order of their cells."""
    figures = (data for path, data in project.files(site).items() if path.endswith(".light.svg"))
    return [re.findall("CANARY|Free", data.decode()) for data in figures]


@pytest.mark.parametrize("paid", [*(DRAW + ending for ending in ENDINGS), f"# hide\n{DRAW}"])
def test_in_a_notebook(project, paid):
    cells = prose("# One\n\n::: pro"), code(paid), prose(":::"), code(FREE)
    project.write("content/trees/01-one.ipynb", notebook(*cells))
    project.build()
    assert labels(project) == [["Free"]]
    project.build("--instructor")
    shown = [] if paid.startswith("# hide") else [["CANARY"]]
    assert labels(project, "site-instructor") == [*shown, ["Free"]]


def test_in_a_script(project):
    script = f"""
import matplotlib.pyplot as plt
begun, ax = plt.subplots()
# %%
#| label: a-paid
ax.bar(['CANARY'], [1])
begun.savefig('saved.png')
# %%
{DRAW}
# %%
#| label: b-free
plt.figure()
{FREE}
"""
    project.lesson("::: cell b-free\n:::\n\n::: pro\n::: cell a-paid\n:::\n:::", script)
    project.build()
    assert labels(project) == [["Free"]]
    project.build("--instructor")
    assert labels(project, "site-instructor") == [["CANARY"], ["Free"]]


def test_a_script_may_draw_in_one_cell_and_save_or_show_in_the_next(project):
    script = f"{DRAW}# %%\nsave_fig('a', plt.gcf())\n{DRAW}# %%\n#| label: show\nplt.show()"
    project.lesson("::: figure a\n:::\n\n::: cell show\n:::", script)
    project.build()
    assert labels(project) == [["CANARY"], ["CANARY"]]


def test_a_tagged_cell_of_a_script_leaves_its_figure_only_to_its_like(project):
    script = f"""
# %% instructor
{DRAW}
# %% instructor
save_fig('key', plt.gcf())
{DRAW}
# %% instructor
# %%
plt.bar(['Free'], [1])
save_fig('free', plt.gcf())
# %% pro
{DRAW}
# %%
#| label: show
plt.show()
"""
    project.lesson("::: figure free\n:::\n\n::: cell show\n:::", script)
    project.build()
    assert labels(project) == [["Free"]]
