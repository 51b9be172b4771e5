"""A valid lesson with a few slips in it is refused, or keeps its private words private.

`FUZZ_LESSONS=20000` tries that many of each kind, and `-s` shows how many reached the leak check.
"""

import os
from random import Random

import pytest
from bad_input import slips
from bad_input.lessons import Writer
from bad_input.pieces import PAID, RECORDS, check_private
from bad_input.press import compiled, press
from support.notebook import notebook

LESSONS = int(os.environ.get("FUZZ_LESSONS", "150"))
FRONT = "title: One\ndownload: true"


def markdown_lesson(chance, folder, damaged):
    """With a script, whose cells the lesson shows by their labels."""
    script, gap = [], chance.choice(["\n\n", "\n\n", "\n"])

    def text(chunk):
        if isinstance(chunk, str):
            return chunk + "\n" * (chunk.endswith(">") and gap == "\n")
        script.extend(["# %%", f"#| label: c{len(script)}", chunk[1]])
        return f"::: cell c{len(script) - 3}\n:::"

    blocks = [gap.join(map(text, block)) for block in Writer(chance).blocks(with_code=True)]
    lines = "\n\n".join(blocks).split("\n")
    if damaged and script and chance.random() < 0.1:
        slips.lose_cell_start(chance, script)
    elif damaged:
        if pasted := chance.random() < 0.3:
            slips.paste(chance, lines, chance.choice(blocks).split("\n"))
        for slip in slips.line_slips(chance)[pasted:]:
            slip(chance, lines)
    body, code = "\n".join(lines), "\n".join(script)
    cells = compiled(folder, "lessons_compute/trees/01-one.py", code)
    if cells is None:
        return body, None
    return f"{body}\n{code}", press(body, RECORDS, cells, FRONT, root=folder)


def notebook_lesson(chance, folder, damaged):
    writer, cells = Writer(chance), []

    def add(kind, text, metadata, name=""):
        source = text.split("\n")
        cells.append({"cell_type": kind, "metadata": metadata, "source": source, "id": name})

    for block in writer.blocks(with_code=True):
        for n, chunk in enumerate(block):
            if not isinstance(chunk, str):
                add("code", chunk[1], chunk[0], "movable" * (len(block) == 1))
            elif n and cells[-1]["cell_type"] == "markdown" and chance.random() < 0.5:
                cells[-1]["source"] += ["", *chunk.split("\n")]
            else:
                add("markdown", chunk, {}, "movable" * (len(block) == 1))
        if chance.random() < 0.3:
            kind = chance.choice(["code", "markdown"])
            metadata, text = writer.tagged_cell(with_code=kind == "code")
            add(kind, text, metadata, "movable")
    if damaged:
        if rearranged := chance.random() < 0.6:
            chance.choice(slips.IN_CELLS)(chance, cells)
        prose = [cell["source"] for cell in cells if cell["cell_type"] == "markdown"]
        for slip in slips.line_slips(chance)[rearranged:]:
            _in_some_cell(chance, slip, prose)
    front = {"cell_type": "raw", "metadata": {}, "source": f"---\n{FRONT}\n---"}
    text = notebook(front, *(cell | {"source": "\n".join(cell["source"])} for cell in cells))
    found = compiled(folder, "content/trees/01-one.ipynb", text)
    shown = "\n".join(f"{c['cell_type']} {c['metadata']} {c['source']}" for c in cells)
    if found is None:
        return shown, None
    return shown, press(text, RECORDS, found, notebook=True, root=folder)


def _in_some_cell(chance, slip, sources):
    for lines in chance.sample(sources, len(sources)):
        before = list(lines)
        slip(chance, lines)
        if lines != before:
            return


@pytest.mark.parametrize("lesson", [markdown_lesson, notebook_lesson])
def test_a_lesson_with_no_slip_is_published(lesson, tmp_path):
    for seed in range(LESSONS // 10):
        written, pressed = lesson(Random(seed), tmp_path, damaged=False)
        assert not pressed.problems, f"{pressed.said}\n{written}"
        assert any(path.endswith(".ipynb") for path in pressed.free | pressed.paid)
        check_private(pressed, written)


@pytest.mark.parametrize("lesson", [markdown_lesson, notebook_lesson])
def test_no_slip_publishes_a_private_word(lesson, tmp_path):
    checked = 0
    for seed in range(LESSONS):
        written, pressed = lesson(Random(seed), tmp_path, damaged=True)
        if pressed and not pressed.problems:
            check_private(pressed, f"seed {seed}:\n{written}")
            checked += 1
    print(f"{checked} of {LESSONS} reached the leak check")
    assert checked > LESSONS / 3


def test_no_slip_in_the_front_matter_frees_a_paid_lesson():
    others = ["minutes: 5", "summary: >\n  Some words", "objectives:\n- Count", "summary: Words"]
    for seed in range(LESSONS // 3):
        chance = Random(seed)
        lines = ["title: One", chance.choice(others), "access: pro"]
        chance.choice([slips.mistype_setting, slips.misplace_setting])(chance, lines)
        check_private(press(PAID, front="\n".join(lines)), lines)
