"""`::: tree` as an author writes it."""

import re
from pathlib import Path

import pytest

SCRIPT = """
record("rain", {"q": "Raining?", "yes": {"leaf": "Umbrella", "note": "<b>"}, "no": {"leaf": "Hat"}})
record("lame", {"q": "Raining?", "yes": {"leaf": "Umbrella"}})
record("typo", {"q": "Raining?", "yes": {"laef": "Umbrella"}, "no": {"leaf": "Hat"}})
record("both", {"q": "Raining?", "leaf": "Hat"})
record("typed", {"q": ["Raining?"], "yes": {"leaf": "Umbrella"}, "no": {"leaf": "Hat"}})
record("number", 3)
record("nan", {"leaf": "Hat", "value": float("nan")})
"""
MISTAKES = {
    "::: tree rian": 'did you mean "rain"?',
    "::: tree lame": '"lame" has no "no"',
    "::: tree typo": '"typo.yes" has an unknown key "laef"',
    "::: tree both": 'has both "leaf" and "q"',
    "::: tree typed": '"typed" cannot be drawn',
    "::: tree nan": '"nan" cannot be drawn',
    "::: tree number": '"number" is not a tree',
    "::: tree rain trace": "no questions that a row can be traced through",
    "::: tree rain start=3\n1. {root} One.": 'no step "3"',
    "::: tree rain\n1. {yes.no} Too deep.": '"yes" is already a leaf',
}


def test_a_hand_written_tree_gets_steps_of_its_own(project):
    project.lesson("::: tree rain\n:::\n\n::: tree rain.no\n:::", SCRIPT)
    project.build()
    text = project.text()
    assert "The tree starts with one question, “Raining?”" in text
    assert "If yes, the tree predicts “Umbrella”. If no, it predicts “Hat”." in text
    assert "yes Umbrella <b>" in text
    assert text.endswith("Hat")


def test_every_mistake_is_reported(project):
    project.lesson("\n:::\n\n".join([*MISTAKES, ""]), SCRIPT)
    printed = " ".join(project.fails().split())
    assert [words for words in MISTAKES.values() if words not in printed] == []


@pytest.mark.parametrize(
    ("block", "words"),
    [
        ("::: tree rain\nJust prose.", ":4: a tree's body is a numbered list"),
        ("::: tree rain\n1. {root} Fine.\n2. {yse} Typo.", ':6: "yse" is not a path'),
        ("::: tree rain\n1. {root Open.", ':5: the "{" that opens this step is not closed'),
        ("::: tree rain whole\n1. {root} One.", "has no steps"),
    ],
)
def test_badly_written_steps(project, block, words):
    project.lesson(f"{block}\n:::")
    assert words in project.fails()


def test_a_step_reveals_what_it_names_and_all_above(project):
    deep = """
    half = {"q": "b", "yes": {"leaf": 1}, "no": {"leaf": 2}}
    record("t", {"q": "a", "yes": half, "no": half})
    """
    project.lesson("::: tree t\n1. {yes.no} One.\n2. {no.all} Two.\n3. Three.\n:::", deep)
    project.build()
    assert re.findall(r'data-from="(\d)"', project.prose()) == list("1131222")


def test_training_values_are_published_only_for_a_plot_or_a_trace(project):
    script = """
    import pandas as pd
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder
    from sklearn.tree import DecisionTreeClassifier
    X, y = pd.DataFrame({"name": ["Asked", "CANARY", "Other"]}), [1, 0, 0]
    record_tree("t", make_pipeline(OneHotEncoder(), DecisionTreeClassifier()).fit(X, y), X, y)
    """
    project.lesson("::: tree t\n:::", script)
    project.build()
    assert "Name is Asked?" in project.text()
    assert not any(b"CANARY" in data for data in project.files().values())


def test_the_manuals_examples_work(project):
    manual = (Path(__file__).parents[2] / "docs/trees.md").read_text("utf-8")
    script, *blocks = re.findall(r"```\w+\n(.*?)```", manual, re.DOTALL)
    project.lesson("\n".join(blocks), script)
    project.build()
    assert "One question sets 50 setosas apart." in project.text()
    assert "At depth 2, the tree is right about 96%" in project.text()
