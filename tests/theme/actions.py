"""What a reader does on a page."""

from playwright.sync_api import expect


def unlock(page, key):
    page.evaluate("key => Lessonpress.key.enter(key)", key)
    expect(page.locator(".wall")).to_have_count(0, timeout=20_000)


def search(page, query):
    """The result links, once the search has finished."""
    if not page.locator("dialog.search").is_visible():
        page.get_by_role("button", name="Search").click()
    field, status = page.get_by_role("searchbox"), page.locator("dialog.search [role=status]")
    field.fill("")
    expect(status).to_be_empty()
    field.fill(query)
    status.filter(has_not_text="Searching").filter(visible=True).wait_for()
    return page.locator("dialog.search li a")


def choose(quiz, *labels):
    for label in labels:
        quiz.get_by_label(label).check()
    quiz.get_by_role("button", name="Check").click()


def tab_to(page, target):
    for _ in range(60):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    raise AssertionError(f"the Tab key never reached {target}")
