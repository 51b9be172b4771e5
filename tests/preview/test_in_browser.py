"""An author's afternoon, in Chromium."""

import pytest
from playwright.sync_api import expect

SCRIPT = """
record("n", 1500)
record("tree", {"q": "New?", "yes": {"q": "Big?", "yes": {"leaf": "a"}, "no": {"leaf": "b"}},
                "no": {"leaf": "c"}})
"""
FILLER = "Words.\n\n" * 40
BODY = f"""{FILLER}SENTENCE

::: tree tree
1. {{root}} First.
2. {{yes, no}} Second.
3. {{yes.yes, yes.no}} Third.
:::

{FILLER}
::: pro
## Paid part

Paid words.
:::

::: instructor
Teaching words.
:::
"""


@pytest.fixture
def page(browser, project, serve):
    project.lesson(BODY.replace("SENTENCE", "We asked << n:, >> people."), SCRIPT)
    preview = serve()
    preview.shows("1,500")
    expect.set_options(timeout=30_000)
    with browser.new_context() as context:
        faults = []
        context.on("console", lambda line: line.type == "error" and faults.append(line.text))
        context.on("weberror", lambda event: faults.append(str(event.error)))
        page = context.new_page()
        page.goto(f"{preview.address}trees/one/")
        yield page
        assert faults == []


def test_an_edit_a_mistake_and_its_mending(page, project):
    page.click(".tree-next")
    top = page.evaluate("scrollY")
    assert top > 500

    project.lesson(BODY.replace("SENTENCE", "We met << n:, >> people."))
    expect(page.get_by_text("We met 1,500 people.")).to_be_visible()

    project.lesson(BODY.replace("SENTENCE", "We met << m >> <b>people</b>."))
    problems = page.locator(".preview-problems")
    expect(problems).to_contain_text("content/trees/01-one.md:84")
    expect(problems).to_contain_text('no value named "m"')
    expect(problems).to_contain_text("<b>people</b>")
    expect(problems).to_contain_text("Hint:")

    project.lesson(BODY.replace("SENTENCE", "We saw << n * 2 >> eyes."))
    expect(page.get_by_text("We saw 3000 eyes.")).to_be_visible()
    expect(problems).to_have_count(0)
    page.wait_for_load_state()
    expect(page.locator(".tree")).to_have_attribute("data-step", "2")
    assert page.evaluate("scrollY") == pytest.approx(top, abs=2)

    page.get_by_text("3000").hover()
    expect(page.get_by_role("tooltip")).to_have_text("n * 2lessons_compute/trees/01-one.py:2")


def test_the_free_readers_view(page, project):
    expect(page.locator(".marked-pro")).to_contain_text("Paid words.")
    expect(page.locator(".marked-instructor")).to_contain_text("Teaching words.")
    page.get_by_label("View as a free reader").click()
    expect(page.locator(".wall")).to_contain_text("Paid part")
    assert "Paid words" not in page.content()
    assert "Teaching words" not in page.content()
    project.lesson(BODY.replace("SENTENCE", "Still live."))
    expect(page.get_by_text("Still live.")).to_be_visible()
    page.wait_for_load_state()
    page.get_by_label("View as a free reader").click()
    expect(page.locator(".marked-pro")).to_be_visible()
