"""The notebook's Markdown says what the page says."""

import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from support.downloads import downloaded, sources
from support.project import Project

from lessonpress.formats.notebook import escaping

MARKDOWN = MarkdownIt().enable(["table", "strikethrough"]).use(dollarmath_plugin)
SCRIPT = r"""
record("lo", 9), record("hi", 15), record("share", 0.865), record("odd", "*a*|$b$ <i> \\alpha_1")
record("rows", [{"name": "a|b", "score": 0.5}, {"name": "$1 or $2", "score": 0.25}])
record("many", [{"n": n} for n in range(30)])
churns = {"leaf": "churns", "note": "9 of 10"}
record("tree", {"q": "bill > $70?", "yes": churns, "no": {"leaf": "stays"}})
"""
BODY = r"""
Plans cost $9 or $15, and $k=3$.

$<< lo >>-$<< hi >>

Odd: << odd >>, and $p = << share:.1% >> \text{ of << odd >>}$. <!-- HIDDEN -->

| Size | Code |
|--:|---|
| $\|x\|$ | `a\|b` |

## Links {#links}

[Two](02-two.md), [](#links), [out](https://example.com/a_(b)), a [[leaf]] and a note.[^n]
![A dot](dot.svg) <a href="02-two.md">raw</a>

[^n]: The note.

::: definition leaf
An end.
:::

::: table rows
Scores.
:::

::: tree tree
1. {root} It starts.
:::

::: slider rows by=score
Row << row.name >>.
:::

::: slider many by=n start=7
State << row.n >>.
:::

::: quiz
Which?

- [x] This

  HIDDEN
- [ ] That

HIDDEN
:::

::: quiz answer="hi * 1001"
How many?

HIDDEN
:::

::: exercise Try minutes=5
1. Do it.

   ```python
   x = "$1"
   ```

::: answer
HIDDEN
:::
:::
"""


@pytest.fixture(scope="module")
def prose(tmp_path_factory):
    """The Markdown without `url`, and with it."""
    project = Project(tmp_path_factory.mktemp("prose"))
    project.write("content/trees/dot.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>")
    project.lesson(BODY, SCRIPT, front="title: One\ndownload: true")
    project.lesson("Two.", name="02-two", front="title: Two")
    found = []
    for url in ("", "url: https://example.org/ml/autumn/"):
        project.write("content/site.yml", f"title: Site\n{url}")
        project.build()
        found.append("\n\n".join(sources(downloaded(project), "markdown")))
    return found


def shown(markdown):
    return re.sub(r'<span class="tex2jax[^>]*>(.*?)</span>', r"\1", MARKDOWN.render(markdown))


def test_prices_stay_prices_and_values_stay_text(prose):
    page = shown(prose[0])
    assert '<p>Plans cost $9 or $15, and <span class="math inline">k=3</span>.</p>' in page
    assert "<p>$9-$15</p>" in page
    assert r"Odd: *a*|$b$ &lt;i&gt; \alpha_1, and" in page
    assert r"$p = {86.5\%} \text{ of }{\text{*a*}\vert\$\text{b}\$" in prose[0]
    assert page.count('class="math') == 3


def test_links_lead_to_the_site_or_become_text(prose):
    without, site = map(shown, prose)
    assert "<p>Two, Part 1, <a href=" in without and "a leaf and" in without
    assert re.findall(r'href="(.*?)"', without) == ["https://example.com/a_%28b%29"]
    for path in ("two/", "one/#links", "glossary/#leaf"):
        assert f'href="https://example.org/ml/autumn/trees/{path}"' in site
    assert "![A dot](data:image/svg+xml;base64," in prose[0]


def test_blocks_become_plain_markdown(prose):
    page = re.sub(r' style=".*?"|\n', "", shown(prose[0]))
    for piece in (
        "<td><code>a|b</code></td>",
        "<strong>Table 1.</strong> Scores.",
        "<tr><td>a|b</td><td>0.50</td></tr><tr><td>$1 or $2</td><td>0.25</td></tr>",
        "<li>bill &gt; $70?<ul><li><em>yes</em> → <strong>churns</strong> · 9 of 10</li>",
        "<li>It starts.</li>",
        "<strong>score: 0.5</strong></p><p>Row a|b.</p><p><strong>score: 0.25</strong>",
        "<strong>Definition</strong> · <strong>leaf</strong></p><p>An end.</p></blockquote>",
        "<p>Which?</p><ul><li>This</li><li>That</li></ul></blockquote>",
        "<strong>Exercise 1</strong> · <strong>Try</strong> · 5 min",
        '<code class="language-python">x = &quot;$1&quot;</code></pre></li>',
        "a note.<sup>1</sup>",
        "<sup>1</sup> The note.",
    ):
        assert piece in page
    assert re.findall(r"State \d+", page) == ["State 7"]


def test_no_answer_or_comment_is_in_it(prose):
    assert not re.search(r"HIDDEN|15,?015|\[x\]", prose[0])


@given(
    st.lists(st.sampled_from([*"ab1 .)(!#-+=>:<*_`[]|~$\\&;@", "amp", "<b>", "1. "]), min_size=1)
)
def test_any_text_is_shown_as_it_is(pieces):
    words = "".join(pieces).strip() or "a"
    page = shown(escaping.line(escaping.text(words)))
    assert re.fullmatch(r"<p>[^<]*</p>\n", page)
    assert html.unescape(page[3:-5]) == words
