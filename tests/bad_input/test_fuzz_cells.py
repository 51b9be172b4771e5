"""Any script or notebook is divided into cells or refused with a line, and is then shown safely."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from bad_input.pieces import (
    INLINE,
    MARKUP,
    PAID,
    RECORDS,
    blocks,
    check_pressed,
    check_private,
    joined,
)
from bad_input.press import compiled, press
from hypothesis import example, given
from hypothesis import strategies as st
from support.notebook import code, notebook, prose, raw

from lessonpress.model.results import CellOutput

CODE = [
    *["# %%", "# %%", "#%% Title", "# %% [markdown]", "  # %%", "# hide", "# a", "", "", "\f"],
    *[
        "#| label: a",
        "#| label: b",
        "#| lable: a",
        "#|",
        "#| label:",
        "#|   more",
        "#| echo: false",
    ],
    *["x = 1", "x", "x;", "'é'; x # ;", "if x:\n  x", "with x:\n  # %%\n  x", "  x", "else:\n  x"],
    *["@x\n# %%\ndef f(): x", "(", ")", '"""', "x \\", "from __future__ import annotations"],
    *["%time x = 1", "%%time", "%matplotlib inline", "!ls", "x = !ls", "x?", "%nope", "%", "%%"],
    *["await x", "return", "# coding: latin-1", "# coding: rot13", "\0", "\xa0", "#@title <b> {}"],
]
ODD_JSON = [None, 0, -1, 3, 2**70, 1.5, True, "", "\ud800", "code", [], {}, [None], [[]], {"a": 1}]
TAGS = ["remove-cell", "remove-input", "hide-input", "raises-exception", "skip-execution"]

captions = joined(INLINE, 5).map("#| caption: {}".format)
sources = st.lists(st.sampled_from(CODE) | captions, max_size=6).map("\n".join)
cells = st.one_of(
    blocks(["---\ntitle: A\n---", "<h1>A</h1>", "<center>", "![a](attachment:a)"]).map(prose),
    st.builds(code, sources, tags=st.lists(st.sampled_from(TAGS), max_size=1)),
    joined(INLINE, 4).map(raw),
)
outputs = st.builds(CellOutput, st.sampled_from(["text", "markdown", "latex"]), joined(INLINE, 6))


def cells_of(name, text, shown=()):
    with TemporaryDirectory() as folder:
        return compiled(Path(folder), name, text, (CellOutput("text", MARKUP), *shown))


@given(sources, sources, outputs)
def test_a_script(first, second, output):
    text = f"# %%\n#| label: free\n{first}\n# %%\n#| label: paid\n{second}\n'{PAID}'"
    if (found := cells_of("one.py", text, [output])) and "paid" in [cell.label for cell in found]:
        pressed = press("::: cell free\n:::\n::: pro\n::: cell paid\n:::\n:::", RECORDS, found)
        check_pressed(pressed)
        check_private(pressed)


@example([], [prose("<script>\n::: note\n</pre>\n:::\n::: tip\n<script>\n:::")], [])
@given(st.lists(cells, max_size=2), st.lists(cells, max_size=1), st.lists(cells, max_size=1))
def test_a_notebook_with_a_paid_section(before, inside, after):
    paid = [prose("::: pro"), *inside, prose(PAID), code(f"'{PAID}'"), prose(":::")]
    text = notebook(*before, *paid, *after)
    pressed = press(text, RECORDS, cells_of("one.ipynb", text) or (), notebook=True)
    check_pressed(pressed)
    check_private(pressed)


@given(st.lists(cells, min_size=1, max_size=2), st.randoms(), st.sampled_from(ODD_JSON))
def test_a_notebook_with_damaged_json(some, chance, odd):
    whole = place = json.loads(notebook(*some, kernelspec={"language": "python"}))
    while True:
        key = chance.choice(list(place) if isinstance(place, dict) else range(len(place)))
        if not (isinstance(place[key], dict | list) and place[key] and chance.random() < 0.8):
            break
        place = place[key]
    place[key] = odd
    text = json.dumps(whole)
    check_pressed(press(text, RECORDS, cells_of("one.ipynb", text) or (), notebook=True))
