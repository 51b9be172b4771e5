"""Blocks that a project defines with a template."""

import json

import pytest
from paywall.buyer import Buyer
from paywall.seller import Seller

CALLOUT = """<aside class="{{ options.tone | default('plain') }}" aria-label="{{ title }}">
{% if title %}<h3>{{ title }}</h3> {% endif %}
{{ body }}
{% if options.by %}<cite>{{ options.by }}</cite>{% endif %}
</aside>"""


@pytest.fixture
def project(project):
    project.write("templates/blocks/callout.html", CALLOUT)
    return project


def test_it_is_filled_linked_to_searched_and_downloaded(project):
    project.lesson(
        """
        ::: callout Depth << depth >> tone=calm by="Table << depth >>" id=why
        It is *shallow*.
        :::

        See [](#why).
        """,
        "record('depth', 3)",
        front="title: One\ndownload: true",
    )
    project.build()
    assert '<div id="why">\n<aside class="calm" aria-label="Depth 3">' in project.prose()
    assert project.text() == "Depth 3 It is shallow. Table 3 See Depth 3."
    files = project.files()
    found = " ".join(files["assets/search/trees.1.text.js"].decode().split())
    assert "Depth 3 It is shallow." in found
    cells = json.loads(files["trees/one/one.ipynb"])["cells"]
    assert "> **Callout** · **Depth 3**\n>\n> It is *shallow*." in "".join(
        line for cell in cells for line in cell["source"]
    )


def test_a_paid_section_inside_it_is_cut(project):
    project.lesson("::: callout\nFree.\n\n::: pro\nCanary.\n:::\n:::")
    project.build()
    assert 'class="paid"' in project.prose().partition("</aside>")[0]
    assert not any(b"anary" in content for content in project.files().values())


def test_the_page_follows_the_template_as_it_is_edited_removed_and_restored(project):
    project.lesson("::: callout\nWords.\n:::")
    project.build()
    file = project.write("templates/blocks/callout.html", "<div>New {{ body }}</div>")
    project.build()
    assert project.text() == "New Words."
    file.unlink()
    assert '01-one.md:4: unknown block "callout"' in project.fails()
    project.write("templates/blocks/callout.html", CALLOUT)
    project.build()
    assert project.text() == "Words."


def test_only_the_page_has_its_options_or_the_body_of_a_solution(project):
    template = "<details data-o='{{ options | tojson }}'>{{ options | join }}{{ body }}</details>"
    project.write("templates/blocks/worked-solution.html", template)
    body = "::: worked-solution one=Canary two=2 id=three\nCanary.\n:::"
    project.lesson(body, front="title: One\ndownload: true")
    project.build()
    assert project.text() == "onetwoidCanary."
    telling = [path for path, content in project.files().items() if b"anary" in content]
    assert telling == ["trees/one/index.html"]


def test_href_and_src_lead_where_they_would_in_markdown(project):
    card = '<a href="{{ options.href }}"><img src="{{ options.src }}" alt=""></a>'
    project.write("templates/blocks/card.html", card)
    project.write("content/trees/free.svg", "<svg/>")
    project.write("content/trees/paid.svg", "<svg>Canary</svg>")
    project.lesson("Two.", name="02-two")
    block = "::: card href=02-two.md src={}.svg\n:::"
    project.lesson(f"{block.format('free')}\n\n::: pro\n{block.format('paid')}\n:::")
    [key] = Seller(project.root).mint(1)
    project.build()
    assert '<a href="../two/index.html"><img src="files/free.svg" alt="">' in project.prose()
    files = project.files()
    assert "trees/one/files/free.svg" in files
    assert not any(b"Canary" in content for content in files.values())
    buyer = Buyer(files.__getitem__, key)
    assert b'<img data-paid-src="trees/one/files/paid.svg"' in buyer.read("trees/one/paid-1.html")
    assert b"Canary" in buyer.read("trees/one/files/paid.svg")


def test_values_stay_text(project):
    script = """record("odd", '" onclick="x"><script>{{ 7 * 7 }}')"""
    project.lesson('::: callout A << odd >> tone="<< odd >>"\n<< odd >>\n:::', script)
    project.build()
    opening = project.prose().partition(">")[0]
    assert opening.count('"') == 4
    assert "<script" not in project.prose()
    assert project.prose().count("{{ 7 * 7 }}") == 4


@pytest.mark.parametrize("name", ["quote", "list", "custom", "key-idea", "définition", "pro-tip"])
def test_any_plain_name_will_do(project, name):
    project.write(
        f"templates/blocks/{name}.html", "\ufeff<q>{{ body | striptags | upper }}</q>\r\n"
    )
    project.lesson(f"::: {name}\nSome *words*.\n:::")
    project.build()
    assert project.prose() == "<q>SOME WORDS.</q>"


@pytest.mark.parametrize(
    ("template", "opening", "said"),
    [
        ("{% if edition == 'instructor' %}{{ body }}{% endif %}", "", "leaves out the body"),
        ("<!-- {{ body }} -->", "", "leaves out the body"),
        ("{{ title }}{{ body }}{{ options.get('tone', '') }}", "tone=a Hi", "a part of the title"),
        ("{{ body }}<img src='{{ options.src }}'>", "src=absent.png", 'no image "absent.png"'),
        ("{{ body }}<a href='{{ options.href }}'></a>", "href=javascript:x", "cannot lead to"),
        ("{{ body }}{{ 'x' if options.href }}", "href=https://a.example", "leaves out its link"),
        ("{{ body }}", "A title", "leaves out the title"),
        ("{{ body }}{{ options.get('colour', '') }}", "color=red", 'did you mean "colour"?'),
        ("{{ body }}{{ options.src }}", "", 'has no option "src"'),
        ("{{ title }}{{ body }}", "instructor", "hides nothing"),
        ("{{ body }}{{ options.n }}", "size=<< absent >>", 'no value named "absent"'),
    ],
)
def test_nothing_is_dropped_in_silence(project, template, opening, said):
    project.write("templates/blocks/aside.html", template)
    project.lesson(f"::: aside {opening}\nThe marks.\n:::")
    printed = project.fails()
    assert said in printed
    assert "01-one.md:4" in printed


@pytest.mark.parametrize("name", ["teacher", "instructor-note", "Pro", "premium"])
def test_a_name_that_sounds_private_must_be_in_a_private_section(project, name):
    project.write(f"templates/blocks/{name}.html", "{{ body }}")
    project.lesson(f"::: {name}\nThe marks.\n:::")
    assert f'01-one.md:4: "::: {name}" hides nothing' in project.fails()
    project.lesson(f"::: instructor\n::: {name}\nThe marks.\n:::\n:::")
    project.build()


def test_names_that_are_taken_are_explained(project):
    project.write("templates/blocks/note.html", "{{ body }}")
    project.write("templates/blocks/picture.html", "{{ body }}")
    project.lesson("::: picture\n:::")
    printed = " ".join(project.fails().split())
    assert 'templates/blocks/note.html:1: "note" is a built-in block' in printed
    assert "picture.html is a part of the theme" in printed
