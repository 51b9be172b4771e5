"""An old number is marked until it is replaced, on every page that shows it."""

from playwright.sync_api import expect

AMBER = "rgb(138, 83, 0)"
FRONT = 'title: "The << n >> rows"\nsummary: "All << n >> of them"'
BODY = """
## Counting << n >>

We asked << n >> people: $n = << n >>$.

::: table rows
:::

::: definition sample
A set of << n >> people.
:::
"""
# The cache folder is no input, so a test can hold a script up from there.
SCRIPT = """
import os, time
while {n} != 1100 and not os.path.exists(".lessonpress/go"):
    time.sleep(0.01)
record("n", {n})
record("rows", [{{"n": {n}}}])
"""
PAGES = ["", "trees/", "trees/glossary/", "trees/two/", "trees/three/", "trees/one/"]
COLOURS = """(number) => {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), colours = new Set();
  while (texts.nextNode()) {
    const { data, parentElement } = texts.currentNode;
    if (data.includes(number)) colours.add(getComputedStyle(parentElement).color);
  }
  return [...colours];
}"""


def test_through_a_slow_script_broken_templates_and_a_stopped_preview(browser, project, serve):
    project.lesson(BODY, SCRIPT.format(n=1100), front=FRONT)
    project.lesson("A [[sample]] has << own >>.", "record('own', 4242)", "02-two", "title: Two")
    project.lesson("Again << a.n >>.", name="03-three", front="title: Three\nuses: {a: one}")
    preview = serve()
    preview.shows("We asked 1100")
    preview.shows("4242", "/trees/two/")
    expect.set_options(timeout=30_000)
    with browser.new_context() as context:
        page = context.new_page()

        def colours(path, number):
            page.goto(preview.address + path)
            return page.evaluate(COLOURS, number)

        assert AMBER not in colours("trees/one/", "1100")
        project.lesson(BODY, SCRIPT.format(n=9000), front=FRONT)
        expect(page.locator(".preview-behind")).to_contain_text("being recomputed")
        assert page.evaluate(COLOURS, "1100") == [AMBER]
        assert [colours(path, "1100") for path in PAGES] == [[AMBER]] * len(PAGES)
        assert AMBER not in colours("trees/two/", "4242")
        page.keyboard.press("/")
        page.get_by_role("searchbox").fill("asked")
        expect(page.locator(".search li a")).to_contain_text("1100")
        assert page.evaluate(COLOURS, "1100") == [AMBER]

        page.goto("about:blank")  # or it would reload for the new search index, amid a visit below
        project.write("templates/base.html", "{% if %}")
        preview.shows("templates/base.html:1")
        project.write(".lessonpress/go", "")
        preview.until(lambda: "recomputed" not in preview.get().text)
        for path in PAGES:
            assert colours(path, "1100") == [AMBER], path
            expect(page.locator(".preview-behind")).to_contain_text("out of date")

        (project.root / "templates/base.html").unlink()
        expect(page.locator("h1")).to_have_text("The 9000 rows")
        page.wait_for_load_state()
        assert AMBER not in page.evaluate(COLOURS, "9000")

        page.get_by_label("View as a free reader").click()
        expect(page.locator(".value")).to_have_count(0)
        project.write("templates/lesson.html", "{% if %}")
        expect(page.locator(".preview-behind")).to_contain_text("out of date")
        assert page.evaluate(COLOURS, "9000") == [AMBER]
        preview.process.terminate()
        expect(page.get_by_text("The preview has stopped")).to_be_visible()
        assert page.evaluate(COLOURS, "9000") == [AMBER]


def test_a_number_from_another_scripts_file_is_old_while_that_script_runs(project, serve):
    writer = SCRIPT + "with open('n.txt', 'w') as file: file.write('{n}')"
    project.lesson("Text.", writer.format(n=1100))
    project.write("n.txt", "1100")
    project.lesson("Read << n >>.", "record('n', open('n.txt').read())", "02-two", "title: Two")
    preview = serve()
    preview.until(lambda: "recomputed" not in preview.shows("Read 1100.", "/trees/two/"))
    project.lesson("Text.", writer.format(n=9000))
    assert "Read 1100." in preview.shows("on this page are being recomputed", "/trees/two/")
    project.write(".lessonpress/go", "")
    preview.until(lambda: "recomputed" not in preview.shows("Read 9000.", "/trees/two/"))
