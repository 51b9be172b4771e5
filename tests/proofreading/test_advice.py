"""`lessonpress check`."""

import pytest
from support.project import Project

SCRIPT = """
    record("accuracy", 0.8653)  # lessonpress: ignore
    record("people", 1500)  # lessonpress: ignore
    record("depth", 3)  # lessonpress: ignore
    record("customers", 2000)  # lessonpress: ignore
    record("half", 0.5)  # lessonpress: ignore
    record("near", [{"test": 1.0}, {"test": 0.9999}])  # lessonpress: ignore
    # lessonpress: ignore
    record("sweep", [{"depth": d, "test": 0.7 + d / 137} for d in range(1, 21)])
"""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("advice"))


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        ("It scores 86.5% here.", "write << accuracy:.1% >>"),
        ("It scores 87%.", "write << accuracy:.0% >>"),
        ("It scores 0.865.", "write << accuracy:.3f >>"),
        ("We asked 1,500 people.", "write << people:, >>"),
        ("We asked 1500 people.", "write << people >>"),
        ("Deep, it scores 72.2%.", "write << sweep[2].test:.1% >>"),
        ("It beats << half >>.", '"beats" compares values'),
        ("It gets more right than << half >>.", "compares values"),
        ("It scores << 0.9996:.1% >>.", 'the format ".2%" gives 99.96%'),
        ("It scores << 0.9996 * 100:.1f >>%.", "shows as 100.0"),
        ("So p = << 3e-9:.3f >>.", 'the format ".1e" gives 3.0e-09'),
        ("So p = << round(0.0004, 3) >>.", 'the format ".4f" gives 0.0004'),
        ("It moves << half - 0.54:.1f >>.", "is -0.04, and shows as 0.0"),
        ('::: table near columns="test:.1%"\n:::', 'the column "test" is 0.9999, and shows as'),
        ("![](https://example.com/a.png)", "no description"),
    ],
)
def test_advice_is_given_and_strict_fails(shared, written, advice):
    shared.lesson(f"Fine.\n{written}", SCRIPT)
    status, printed = shared.command("check")
    assert status == 0
    assert "content/trees/01-one.md:5: " in printed
    assert advice in printed
    assert shared.command("check", "--strict")[0] == 1
    assert not shared.site.exists()


@pytest.mark.parametrize(
    "written",
    [
        "In 2000, Lesson 3 had 3 parts, and 50% of 20 people left by 14:30.",
        "1. One\n2. Two\n3. Three",
        "Code says `0.8653` and $x = 1500$, on 75% of days.",
        "Deeper is better. It scores << accuracy >>.",
        "It beats << half >>. << assert accuracy > half >>",
        "It beats << half >>.\n\n<< assert accuracy > half >>",
        "<< 1.0:.1% >> << 0.0:.3f >> << 0.1 + 0.2 - 0.3:.3f >> << 99.96:.1f >> << 0.96:.1f >>",
        "About the same: << half - 0.5001:.1f >> apart. << assert abs(half - 0.5001) < 0.01 >>",
        "Keep more than << depth >> rows.",
        "It scores 86.5%. <!-- lessonpress: ignore -->",
        "<!-- lessonpress: ignore -->\nIt beats << half >>.",
    ],
)
def test_advice_does_not_cry_wolf(shared, written):
    shared.lesson(written, SCRIPT)
    status, printed = shared.command("check", "--strict")
    assert status == 0, printed


def test_unused_records_and_figures_and_a_missing_description(project):
    script = """
        record("spare", 1)
        record("lent", 2)
        save_fig("bare", lambda ax: ax.plot([1, 2]))
        save_fig("hidden", lambda ax: ax.plot([2, 1]))
    """
    project.lesson("::: figure bare\n:::", script)
    project.lesson("<< first.lent >>", name="02-two", front="title: T\nuses: {first: one}")
    printed = project.command("check")[1]
    assert 'lessons_compute/trees/01-one.py:2: the record "spare" is not used' in printed
    assert 'lessons_compute/trees/01-one.py:5: the figure "hidden" is not shown' in printed
    assert "01-one.md:4: this figure has no description" in printed
    assert "3 pieces of advice" in printed


def test_repeat_names_the_keys_that_depend_on_luck(project):
    script = "import uuid\nrecord('steady', float('nan'))\nrecord('lucky', uuid.uuid4().hex)"
    project.lesson("<< lucky >>", script)
    printed = project.command("check", "--repeat")[1]
    assert '01-one.py:4: a second run gives other results for "lucky"\n' in printed
    assert "uuid4" in printed


def test_github_gets_annotations(shared):
    shared.lesson("It scores 86.5%.", SCRIPT)
    printed = shared.process("check", env={"GITHUB_ACTIONS": "true"}).stderr
    assert "::warning file=content/trees/01-one.md,line=4::86.5%25 is typed by hand" in printed
