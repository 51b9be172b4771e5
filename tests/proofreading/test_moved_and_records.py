"""Numbers that moved, and `lessonpress records`."""

import json


def test_a_build_lists_the_sentences_whose_values_moved(project):
    body = "It has << n >> rows.\nThe tree scores << score:.1% >> on them."
    project.lesson(body, "record('n', 5)\nrecord('score', 0.865)")
    assert "moved" not in project.build()
    project.lesson(f"A new line.\n\n{body}", "record('n', 5)\nrecord('score', 0.792)")
    printed = project.build()
    assert "content/trees/01-one.md:7: The tree scores 86.5% → 79.2% on them." in printed
    assert "rows" not in printed
    assert "moved" not in project.build()


def test_the_list_stays_brief_when_hundreds_move(project):
    body = "\n\n".join(f"Row {row} is << n + {row} >>." for row in range(300))
    for n in (1, 2):
        project.lesson(body, f"record('n', {n})")
        printed = project.build()
    assert "300 sentences" in printed
    assert len(printed.splitlines()) < 20
    assert len((project.root / ".lessonpress/moved.txt").read_text("utf-8").splitlines()) == 300


def test_records_lists_keys_values_and_uses_even_while_the_lesson_is_broken(project):
    project.lesson(
        "<< n >> << typo >>\n::: nope", "print('noise')\nrecord('n', 5)\nrecord('rows', [{'a': 1}])"
    )
    status, printed = project.command("records", "one")
    assert status == 0
    rows = [line.split() for line in printed.splitlines()]
    assert ["n", "5", "content/trees/01-one.md:4"] in rows
    assert ["rows", "1", "row", "of", "a", "unused"] in rows


def test_records_json_is_alone_on_standard_output(project):
    project.lesson("Text.", "print('noise')\nrecord('n', 5)\nrecord('sign', '≤')")
    done = project.process("records", "trees/one", "--json")
    assert json.loads(done.stdout) == {"n": 5, "sign": "≤"}
