"""A link, anchor or image that does not resolve fails the build."""

import io

import pytest
from PIL import Image
from support.notebook import code, notebook


@pytest.fixture
def project(project):
    body = "## Gain\n::: definition Leaf\nAn end.\n:::\n::: instructor\n### Plan\n:::"
    project.lesson(body, name="02-entropy", front="title: Entropy")
    project.lesson("Soon.", name="03-draft", front="title: Draft\ndraft: true")
    project.write("content/other/course.yml", "title: Other")
    project.lesson("Far.", name="01-far", front="title: Far", course="other")
    project.write("templates/pages/about.html", '<p id="us">About</p>')
    project.write("lessons_compute/data/private.csv", "secret")
    return project


@pytest.mark.parametrize(
    ("written", "html"),
    [
        ("[x](02-entropy.md#gain)", '<a href="../entropy/index.html#gain">x</a>'),
        ("[x](07-entropy.md#leaf)", '<a href="../entropy/index.html#leaf">x</a>'),
        ("[x](../entropy/#gain)", '<a href="../entropy/index.html#gain">x</a>'),
        ("[](../other/01-far.md)", '<a href="../../other/far/index.html">Far</a>'),
        ("[](02-entropy.md#gain)", ">Part 1 of “Entropy”</a>"),
        ("[x](/about/#us)", '<a href="../../about/index.html#us">x</a>'),
        ("[x](/)", '<a href="../../index.html">x</a>'),
        ('<a href="02-entropy.md">x</a>', '<a href="../entropy/index.html">x</a>'),
        ("[x][r]\n\n[r]: https://example.com/é", '<a href="https://example.com/%C3%A9">x</a>'),
    ],
)
def test_a_link_becomes_a_relative_url(project, written, html):
    project.lesson(written)
    project.build()
    assert html in project.prose()


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("[x](02-entropy.md#laef)", 'did you mean "leaf"?'),
        ("[x](02-entrpy.md)", 'did you mean "trees/entropy"?'),
        ("[x](03-draft.md)", "no published lesson"),
        ("[x](#nowhere)", 'no anchor "#nowhere"'),
        ("[x](02-entropy.md#plan)", "instructor section"),
        ("[x](/abuot/)", 'did you mean "about/"?'),
        ("[x](/about/#them)", 'no anchor "#them"'),
        ("![x](gone.png)", 'no image "gone.png"'),
        ('<img src="gone.png">', 'no image "gone.png"'),
        ("[x](../../lessons_compute/data/private.csv)", "is private"),
    ],
)
def test_a_broken_link_fails_with_the_likely_fix(project, written, said):
    project.lesson(written)
    printed = project.fails()
    assert "content/trees/01-one.md:4: " in printed
    assert said in printed


def test_only_linked_files_are_published_and_an_edit_to_one_is_noticed(project):
    project.lesson("![A dot](<img/a dot.png>)")
    project.write("content/trees/img/unused.png", "x")
    for width in (3, 5):
        png = io.BytesIO()
        Image.new("RGB", (width, 2)).save(png, "PNG")
        project.write("content/trees/img/a dot.png", png.getvalue())
        project.build()
        assert f'src="files/img/a%20dot.png" alt="A dot" width="{width}"' in project.prose()
        assert project.files()["trees/one/files/img/a dot.png"] == png.getvalue()
    assert not any("unused" in path for path in project.files())


def test_a_link_may_lead_to_a_download_or_to_a_notebook_that_is_no_lesson(project):
    for name in ("files/start", "_old/start", "_04-parked"):
        project.write(f"content/trees/{name}.ipynb", notebook(code("x = 1")))
    links = "[a](/trees/one/one.ipynb) [b](../one/one.ipynb) [c](files/start.ipynb)"
    project.lesson(links, front="title: One\ndownload: true")
    project.build()
    assert project.prose().count('href="one.ipynb"') == 2
    assert "trees/one/files/files/start.ipynb" in project.files()
    project.lesson("[a](/trees/one/one.ipynb)\n[b](_old/start.ipynb)\n[c](_04-parked.ipynb)")
    printed = project.fails()
    assert all(f"01-one.md:{line}: " in printed for line in (4, 5, 6))


def test_a_broken_link_in_a_template_fails(project):
    project.write("templates/pages/about.html", '<a href="../prices/">Prices</a>')
    assert 'no page or file "/prices"' in project.fails()
