"""Progress stays in the browser, in a format that later versions must go on reading."""

import json
from pathlib import Path

from playwright.sync_api import expect
from theme.actions import choose

KEY = "lessonpress:progress:/ml/autumn/"
VERSION_1 = Path(__file__).with_name("progress-version-1.json").read_text()


def stored(page):
    return page.evaluate("key => localStorage.getItem(key)", KEY)


def open_with(reader, site, progress, path="trees/"):
    page = reader.open(site, "")
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [KEY, progress])
    page.goto(page.url + path)
    return page


def test_a_quiz_keeps_the_key_that_version_1_stored_its_results_under(project):
    question = "Is << n >> *odd*?[^a]\n\n[^a]: Think.\n\n::: tip Hint\nHalve it.\n:::"
    project.lesson(
        f"::: quiz\n{question}\n\n- [x] Yes\n\n  Right.\n- [ ] `No`\n:::", "record('n', 3)"
    )
    project.build()
    assert 'data-quiz="18f726bb46"' in project.prose()


def test_version_1_is_read(reader, sample):
    page = open_with(reader, sample.site, VERSION_1)
    expect(page.locator(".course-progress")).to_have_text("1 of 3 done")
    expect(page.locator(".lesson-list li").first).to_contain_text("Quizzes solved: 1 of 2 tried")
    page.get_by_role("link", name="Continue where you left off").click()
    expect(page).to_have_url(reader.address(sample.site) + "trees/two/index.html#mixed-groups")
    page.get_by_role("link", name="A model made of questions (Done)").click()
    expect(page.locator("#one .quiz-history")).to_have_text("Answered correctly")
    expect(page.locator("#typed .quiz-history")).to_have_text("Not solved yet")


def test_progress_survives_reordering_and_can_be_reset(reader, project):
    quiz = "::: quiz\nWhich?\n\n- [x] This\n- [ ] That\n:::"
    first = project.lesson(quiz)
    project.lesson("Free.\n\n::: pro\nPaid.\n:::", name="02-two", front="title: Two")
    project.build()
    page = reader.open(project.site)
    choose(page.locator(".quiz"), "This")
    expect(page.get_by_label("I have finished")).to_be_checked()

    first.unlink()
    project.lesson(f"New words.\n\n{quiz}", name="03-one")
    project.build()
    page.goto(reader.address(project.site) + "trees/one/index.html")
    expect(page.locator(".quiz-history")).to_have_text("Answered correctly")
    page.get_by_role("link", name="Two").last.click()  # its end is reached, but it is locked
    page.get_by_role("link", name="Course overview").click()
    expect(page.locator(".lesson-list .done h2")).to_have_text(["One (Done)"])

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Reset progress").press("Enter")
    expect(page.locator(".course-start")).to_have_text("Start the course 0 of 2 done")
    assert json.loads(stored(page)) == {"version": 1, "lessons": {}}


def test_a_reset_leaves_other_courses_alone(reader, sample):
    page = open_with(reader, sample.site, VERSION_1)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Reset progress").click()
    assert list(json.loads(stored(page))["lessons"]) == ["trees-again/one"]


def test_a_later_format_is_kept_and_a_damaged_one_replaced(reader, sample):
    later = '{"version": 2, "unknown": true}'
    page = open_with(reader, sample.site, later, "trees/one/")
    choose(page.locator("#one"), "Stays")
    expect(page.locator("#one .quiz-history")).to_have_text("Answered correctly")
    assert stored(page) == later
    page = open_with(reader, sample.site, '{"version": 1, "les', "trees/one/")
    assert list(json.loads(stored(page))["lessons"]) == ["trees/one"]


def test_quizzes_work_when_storage_is_refused(reader, sample):
    page = reader.open(sample.site, "")
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw 1; } })")
    page.goto(page.url + "trees/one/")
    choose(page.locator("#one"), "Stays")
    expect(page.locator("#one .quiz-history")).to_have_text("Answered correctly")
