from pathlib import Path

import pytest
from support.project import Project

LESSONS = {
    "01-one": """
        ::: tree churn trace id=churn
        1. {root} The first question splits << churn.n >> customers.
        2. {yes, no} Each side gets a question of its own.
        3. {yes.yes, yes.no} New customers with a *high* bill leave.
        :::

        After the tree.

        ::: tree churn id=again
        :::

        ::: tree three whole id=three
        :::

        ::: tree price whole id=price
        :::

        ::: tree large start=last id=large
        :::

        ::: tree marked id=marked trace
        :::
    """,
    "02-trace": """
        ::: tree one.mixed trace whole id=mixed
        :::

        ::: tree one.bare trace whole id=bare
        :::

        ::: tree one.tiny trace whole id=tiny
        :::

        ::: tree one.odd whole id=odd
        :::
    """,
    "03-slide": """
        ::: slider one.sweep by=depth start=2
        Depth << row.depth >> has << row.leaves >> leaves.

        ::: tree row.tree trace
        :::
        :::

        After the slider.
    """,
}


@pytest.fixture(scope="session")
def forest(tmp_path_factory):
    """One build of every kind of tree. Tests do not change it."""
    project = Project(tmp_path_factory.mktemp("trees"))
    for name, body in LESSONS.items():
        front = "title: Trees" + "\nuses: {one: one}" * (name != "01-one")
        project.lesson(body, name=name, front=front)
    project.write(
        "lessons_compute/trees/01-one.py", Path(__file__).with_name("lesson.py").read_text()
    )
    project.lesson(
        """
        ::: slider cuts by=cut format=.1f label="Cut at"
        The gain is << row.gain >>.

        ::: figure << row.figure >>
        The cut at << row.cut >>.
        :::
        :::
        """,
        """
        for cut in range(3):
            save_fig(f"cut{cut}", lambda ax: ax.axvline(cut), figsize=(4, 2))
        record("cuts", [{"cut": c, "gain": c * 11, "figure": f"cut{c}"} for c in range(3)])
        """,
        name="04-figures",
    )
    project.build()
    return project
