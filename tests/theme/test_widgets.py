"""Quizzes, terms, code, figures and navigation: by keyboard, mouse and touch, and in late text."""

import pytest
from playwright.sync_api import expect
from theme.actions import choose, tab_to, unlock

CLIPBOARD = ["clipboard-read", "clipboard-write"]


def test_a_lesson_works_by_keyboard_alone(reader, sample):
    page = reader.open(sample.site, width=360, permissions=CLIPBOARD)
    press = page.keyboard.press

    tab_to(page, page.get_by_role("button", name="Contents"))
    press("Enter")
    tab_to(page, page.get_by_role("navigation").get_by_text("Ask another"))
    press("Escape")

    term, card = page.locator("a.term").first, page.get_by_role("dialog", name="leaf")
    tab_to(page, term)
    press("Enter")
    expect(card).to_be_focused()
    press("Escape")
    expect(term).to_be_focused()
    for key in ("Enter", "Tab", "Tab"):
        press(key)
    expect(card).to_be_hidden()
    expect(page.get_by_role("link", name="Figure 1")).to_be_focused()

    enlarge = page.get_by_role("button", name="Enlarge the figure")
    tab_to(page, enlarge)
    press("Enter")
    assert page.locator("dialog img:visible").bounding_box()["width"] > 600
    press("Escape")
    expect(enlarge).to_be_focused()

    press("Tab")
    expect(page.locator("pre").first).to_be_focused()  # it scrolls
    press("Tab")
    press("Enter")
    expect(page.locator(".copy-status").first).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").endswith("model.get_n_leaves())")

    for key in ("Tab", "ArrowDown", "Enter"):
        press(key)
    expect(page.locator("#one .verdict")).to_have_text("Not quite.")
    for key in ("Tab", "Enter", "Space", "Enter"):
        press(key)
    expect(page.locator("#one .verdict")).to_have_text("That’s right.")

    tab_to(page, page.locator(".exercise summary"))
    press("Enter")
    expect(page.get_by_text("The score drops.")).to_be_visible()


def test_quizzes_give_feedback_and_another_try(reader, sample):
    page = reader.open(sample.site)
    one, several, typed = (page.locator(f"#{name}") for name in ("one", "several", "typed"))
    feedback, explanation = one.locator(".feedback"), one.get_by_text("a quiet leaf")
    choose(one)
    expect(one.get_by_role("status")).to_have_text("Choose an answer first.")
    choose(one, "Churns")
    expect(feedback).to_be_visible()
    expect(explanation).to_be_hidden()
    one.get_by_role("button", name="Try again").click()
    expect(feedback).to_be_hidden()
    choose(one, "Stays")
    expect(explanation).to_be_visible()

    for label, verdict in (("Its depth", "more"), ("The rows", "That’s right"), ("seed", "Not")):
        choose(several, label)
        expect(several.get_by_role("status")).to_contain_text(verdict)

    tries = {"42%": "right", "0.42": "right", "0,42": "right", "42": "Not", "many": "Type a number"}
    for text, verdict in tries.items():
        typed.get_by_label("Your answer").fill(text)
        choose(typed)
        expect(typed.get_by_role("status")).to_contain_text(verdict)


def test_typed_numbers_are_read_as_people_write_them(reader, sample):
    cases = [
        *((text, 0.42, 0, True) for text in (" 42 % ", ".42", "21/50", "４２％", "٠٫٤٢", "4.2e-1")),
        *((text, 1500, 0, True) for text in ("1,500", "1 500", "$1,500.00", "1.500,0", "1500")),
        ("1,500", 1.5, 0, True),
        ("1.500", 1500, 0, False),
        ("0,420", 420, 0, False),
        ("−3", -3, 0, True),
        ("0", 0, 0, True),
        ("86.5%", 86.5, 0, True),
        ("0.42%", 0.42, 0.005, False),
        ("0.43", 0.42, 0.01, True),
        ("0.431", 0.42, 0.01, False),
        ("1/0", 1, 0, False),
        *((text, 0, 1, None) for text in ("", "%", "0x0", "1.2.3", "4 or 5", "1/2/3")),
    ]
    judge = "cases => cases.map((one) => [...one.slice(0, 3), Lessonpress.isAnswer(...one)])"
    judged = reader.open(sample.site, "").evaluate(judge, [list(case) for case in cases])
    assert [tuple(case) for case in judged] == cases


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("- [ ] One\n- [ ] Two", "no right answer"),
        ("- [x] << 1 + 1 >>\n- [ ] << 4 // 2 >>", 'both read "2"'),
    ],
)
def test_a_quiz_that_cannot_be_answered_fails_the_build(project, options, message):
    project.lesson(f"::: quiz\nWhich?\n\n{options}\n:::")
    assert message in project.fails()


def test_a_term_opens_beside_itself_on_a_tap_or_under_the_mouse(reader, sample):
    page = reader.open(sample.site, width=360, has_touch=True)
    term, card = page.locator("a.term").first, page.get_by_role("dialog", name="leaf")
    term.tap()
    expect(card).to_contain_text("The end of a path")
    box, word = card.bounding_box(), term.bounding_box()
    assert 0 <= box["x"] <= 360 - box["width"]
    assert 0 < box["y"] - word["y"] < 50
    term.tap()
    expect(card).to_be_hidden()
    term.hover()
    expect(card).to_be_visible()
    page.mouse.move(5, 70)
    expect(card).to_be_hidden()


def test_the_navigation_marks_the_part_being_read(reader, sample):
    page = reader.open(sample.site)
    current = page.locator(".parts [aria-current]")
    expect(current).to_have_count(0)
    for part in ("Ask another", "Explore", "Ask one question"):
        page.get_by_role("navigation").get_by_text(part).click()
        expect(current).to_have_text(part)


def test_widgets_work_in_a_slider_state_and_in_unlocked_text(reader, sample):
    def assert_alive(region):
        region.locator("a.term").click()
        expect(page.get_by_role("dialog", name="leaf")).to_be_visible()
        page.keyboard.press("Escape")
        expect(region.get_by_role("button", name="Copy the code")).to_have_count(1)
        expect(region.locator(".verdict")).to_have_text("That’s right.")

    page = reader.open(sample.site)
    page.get_by_role("slider").press("End")
    state = page.locator(".slider-state", has_text="At depth 3")
    state.get_by_label("Your answer").fill("8")
    choose(state)
    assert_alive(state)

    page.get_by_role("link", name="Choosing a question").last.click()
    page.wait_for_load_state()
    unlock(page, sample.key)
    choose(page.locator("#paid"), "The purer")
    assert_alive(page.locator(".paid"))
    page.get_by_role("link", name="gain", exact=True).click()
    expect(page.get_by_role("dialog", name="gain")).to_contain_text("a question removes")
