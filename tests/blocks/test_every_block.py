"""Every block, through every format, for every audience."""

import subprocess
import sys

import pytest
from paywall.buyer import Buyer
from paywall.seller import Seller
from support.project import Project

from lessonpress.blocks import BLOCKS
from lessonpress.formats import FORMATS
from lessonpress.formats.html.renderers import RENDERERS
from lessonpress.formats.notebook.inlines import Inlines
from lessonpress.formats.notebook.prose import Prose
from lessonpress.formats.search.passages import free_passages
from lessonpress.model.document import AUDIENCES, Node

# Every format shows SHOWN. Only a page has HIDDEN, which it opens on request.
EXAMPLES = {
    "figure": "::: figure WHO\nSHOWN\n:::",
    "table": "::: table WHO_rows\nSHOWN\n:::",
    "example": "::: example SHOWN\nText.\n:::",
    "exercise": "::: exercise A task minutes=5\nSHOWN\n:::",
    "tree": "::: tree WHO_tree\n1. {root} SHOWN\n:::",
    "slider": "::: slider WHO_rows by=k\nSHOWN << row.k >>\n:::",
    "cell": "::: cell WHO\n:::",
    "definition": "::: definition WHO\nSHOWN\n:::",
    **{kind: f"::: {kind}\nSHOWN\n:::" for kind in ("note", "tip", "warning", "mistake")},
    "quiz": "::: quiz\nSHOWN\n\n- [x] Yes\n- [ ] No\n\n  HIDDEN\n\nHIDDEN\n:::",
    "answer": "SHOWN\n\n::: answer\nHIDDEN\n:::",
    "custom": "::: callout A title\nSHOWN\n\n::: answer\nHIDDEN\n:::\n:::",
}
CELL = """
# %%
#| label: WHO
#| caption: SHOWN
record("WHO_rows", [{"k": 1}, {"k": 2}])
record("WHO_tree", {"q": "Is it?", "yes": {"leaf": "A"}, "no": {"leaf": "B"}})
save_fig("WHO", lambda ax: ax.plot([1, 2]))
"""
# By format: a file for every reader, and one for buyers.
FILES = {
    "html": ("trees/open/index.html", "trees/sold/paid-1.html"),
    "notebook": ("trees/open/open.ipynb", "trees/sold/sold.ipynb"),
    "search": ("assets/search/trees.1.text.js", "assets/search/trees.1.text.json"),
}


def filled(text, kind, who):
    text = text.replace("SHOWN", f"shown{who}{kind}z").replace("HIDDEN", f"hidden{who}{kind}z")
    return text.replace("WHO", who)


def everything(who):
    return "\n\n".join(filled(text, kind, who) for kind, text in EXAMPLES.items())


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """All that the public can read; and by format, what a free reader and a buyer get."""
    project = Project(tmp_path_factory.mktemp("blocks"))
    project.write("content/trees/course.yml", "title: Trees\ndownload: true\n")
    project.write("templates/blocks/callout.html", "<aside>{{ title }}{{ body }}</aside>")
    free, pro, instructor = (filled(CELL, "cell", who) for who in AUDIENCES)
    notes = f"::: instructor\n{everything('instructor')}\n:::"
    project.lesson(f"{everything('free')}\n\n{notes}", free + instructor, "01-open")
    project.lesson(f"::: pro\n{everything('pro')}\n:::", pro, "02-sold")
    [key] = Seller(project.root).mint(1)
    project.build()
    project.build("--instructor")
    files = project.files()
    buyer = Buyer(files.__getitem__, key)
    formats = {name: (files[free], buyer.read(paid)) for name, (free, paid) in FILES.items()}
    return b"".join(files.values()), formats, project.page("trees/open", "site-instructor")


def test_no_block_or_format_is_missed():
    assert {*EXAMPLES, *AUDIENCES} - {"free"} == set(BLOCKS)
    assert set(FILES) == {make.__module__.rpartition(".")[2] for make in FORMATS}


@pytest.mark.parametrize("format_", FILES)
@pytest.mark.parametrize("kind", EXAMPLES)
def test_each_reader_gets_their_own_text_and_no_more(published, kind, format_):
    public, formats, instructors_page = published
    free, paid = formats[format_]
    for who, content in (("free", free), ("pro", paid)):
        assert filled("SHOWN", kind, who).encode() in content
        has_answer = format_ == "html" and "HIDDEN" in EXAMPLES[kind]
        assert (filled("HIDDEN", kind, who).encode() in content) == has_answer
    assert f"pro{kind}z".encode() not in public
    assert f"instructor{kind}z".encode() not in public + paid
    assert filled("SHOWN", kind, "instructor") in instructors_page


def test_a_block_needs_only_a_row_in_the_table(project):
    program = """if True:
        from dataclasses import replace
        from lessonpress import blocks, cli
        blocks.BUILT_IN["hint"] = blocks.BLOCKS["hint"] = replace(blocks.ANSWER, kind="hint")
        cli.main()
    """
    project.lesson("Think.\n\n::: hint\nGiveaway.\n:::", front="title: One\ndownload: true")
    subprocess.run([sys.executable, "-c", program, "build"], cwd=project.root, check=True)
    telling = [path for path, content in project.files().items() if b"iveaway" in content]
    assert telling == ["trees/one/index.html"]
    assert b"Think." in project.files()["trees/one/one.ipynb"]


def test_no_format_passes_over_a_kind_that_it_does_not_know():
    stranger = Node("stranger", children=(Node("text", text="Words."),))
    inlines = Inlines.__new__(Inlines)
    for read in (
        lambda: RENDERERS[stranger.kind],
        lambda: free_passages([stranger], ()),
        lambda: Prose(inlines, {}).blocks([stranger]),
        lambda: inlines([stranger]),
    ):
        with pytest.raises(LookupError, match="stranger"):
            read()
