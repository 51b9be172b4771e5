"""Trees in Chromium: steps, folds, and a layout that holds at any width."""

import pytest
from playwright.sync_api import expect
from support.audits import late_script_shift, violations

SEEN = """cards => cards.filter((card) => card.checkVisibility({opacityProperty: true})).length"""
# Cards that overlap, spill their text or leave their box, and text too small to read.
FAULTS = """() => [...document.querySelectorAll(".tree-diagram")].flatMap((diagram) => {
  const name = diagram.closest(".tree").id, frame = diagram.getBoundingClientRect(), faults = [];
  const parts = [...diagram.querySelectorAll(".tree-card")].filter((c) => c.checkVisibility());
  const boxes = parts.map((part) => part.getBoundingClientRect());
  boxes.forEach((a, i) => {
    const where = `${name}: ${parts[i].textContent}`;
    const left = a.left - frame.left + diagram.scrollLeft;
    if (left < -1 || left + a.width > diagram.scrollWidth + 1) faults.push(`${where} is clipped`);
    for (const text of parts[i].querySelectorAll("b, small")) {
      if (text.scrollWidth > text.clientWidth + 1) faults.push(`${where} spills`);
      if (parseFloat(getComputedStyle(text).fontSize) < 10) faults.push(`${where} is tiny`);
    }
    const meets = (b) =>
      a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    if (boxes.slice(0, i).some(meets)) faults.push(`${where} overlaps`);
  });
  return faults;
})"""
SCROLLING = """[...document.querySelectorAll("html, .tree-diagram")]
  .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.closest(".tree")?.id)"""


def seen(page, selector):
    return page.locator(selector).evaluate_all(SEEN)


def test_steps_reveal_cards_and_cut_the_plot_while_the_page_stays_still(forest, reader):
    page = reader.open(forest.site, width=360, reduced_motion="reduce")
    tree = page.locator("#churn")

    def state():
        # The cuts of one step are one path.
        cards, cuts = seen(page, "#churn .tree-card > b"), seen(page, "#churn .tree-cuts path")
        new = tree.locator(".tree-node.tree-new").count()
        return tree.get_attribute("data-step"), cards, new, cuts, tree.bounding_box()["height"]

    height = state()[-1]
    assert state() == ("1", 1, 1, 1, height)
    tree.get_by_role("button", name="Next").click()
    assert state() == ("2", 3, 2, 2, height)
    expect(tree.get_by_text("Each side gets")).to_be_visible()
    expect(tree.get_by_text("The first question")).to_be_hidden()
    for _ in range(2):
        page.keyboard.press("ArrowRight")
        assert state() == ("3", 7, 2, 2, height)
    page.keyboard.press("ArrowLeft")
    tree.get_by_role("button", name="Back").click()
    assert state() == ("1", 1, 1, 1, height)
    assert page.locator("#again").get_attribute("data-step") == "1"
    page.locator("#again [aria-current]").click()
    page.keyboard.press("ArrowRight")
    assert page.locator("#again").get_attribute("data-step") == "2"


def test_a_tree_added_later_starts_at_its_data_step(forest, reader):
    page = reader.open(forest.site)
    page.locator("#again").evaluate("""(tree) => {
      const copy = tree.cloneNode(true);
      copy.dataset.step = 3;
      tree.replaceWith(copy);
      Lessonpress.enhance(copy);
    }""")
    expect(page.locator("#again")).to_contain_text("Step 3 of 4")


def test_a_screen_reader_has_the_whole_outline_at_the_first_step(forest, reader):
    outline = reader.open(forest.site).locator("#churn .tree-diagram").aria_snapshot()
    assert outline.count("listitem") == 7
    assert "yes Monthly bill is $" in outline


@pytest.mark.parametrize("how", ["without JavaScript", "in print"])
def test_everything_shows(forest, reader, how):
    page = reader.open(
        forest.site, width=700, java_script_enabled=how == "in print", reduced_motion="reduce"
    )
    if how == "in print":
        page.emulate_media(media="print")
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert seen(page, "#churn .tree-card > b") == 7
    assert seen(page, "#large .tree-leaf > b") == 130
    assert page.locator("#churn .tree-steps > li:visible").count() == 3
    assert page.locator(".tree button:visible").count() == 0
    assert page.evaluate(FAULTS) == page.evaluate(SCROLLING) == []


def test_no_container_query_shapes_a_printed_tree(forest, reader):
    """Firefox would leave it blank."""
    page = reader.open(forest.site, width=700, reduced_motion="reduce")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    cards = page.locator(".tree-card")
    places = "cards => cards.map((card) => card.getBoundingClientRect().x)"
    before = cards.evaluate_all(places)
    page.locator(".tree-diagram").evaluate_all(
        "all => all.forEach((diagram) => (diagram.style.containerName = 'none'))"
    )
    assert cards.evaluate_all(places) == before


def test_nothing_overlaps_or_is_clipped_at_any_width(forest, reader):
    for path in ("trees/one/", "trees/trace/"):
        page = reader.open(forest.site, path)
        for width in (320, 360, 430, 560, 700, 830, 1190, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(FAULTS) == page.evaluate(SCROLLING) == [], width


@pytest.mark.parametrize("width", [360, 1280])
def test_a_large_tree_opens_folded_and_unfolds(forest, reader, width):
    page = reader.open(forest.site, width=width)
    tree = page.locator("#large")
    folded = seen(page, "#large .tree-card")
    assert folded <= 15
    tree.locator(".tree-card button").first.press("Enter")
    assert seen(page, "#large .tree-card") > folded
    tree.locator(".tree-folded > div > button").evaluate_all("all => all.map((b) => b.click())")
    assert seen(page, "#large .tree-leaf") == 130
    assert page.evaluate(FAULTS) == []
    assert set(page.evaluate(SCROLLING)) <= {"large"}
    tree.get_by_role("button", name="Unfold all 130 leaves").click()
    assert page.evaluate(FAULTS) == page.evaluate(SCROLLING) == []
    tree.get_by_role("button", name="Fold the tree").click()
    assert seen(page, "#large .tree-card") == folded


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1280, "light")])
def test_trees_are_accessible_and_still(forest, reader, width, scheme):
    page = reader.open(forest.site, width=width, color_scheme=scheme, reduced_motion="reduce")
    assert late_script_shift(page, page.url) < 0.02
    page.locator("#marked").get_by_role("button", name="Show path").click()
    rules = {"target-size": {"enabled": True}}
    assert violations(page, ".prose", rules=rules) == []
    ids = page.locator("[id]").evaluate_all("all => all.map((part) => part.id)")
    assert len(ids) == len(set(ids))


def test_a_diagram_owns_up_and_names_stay_text(forest, reader):
    tree = reader.open(forest.site).locator("#marked")
    expect(tree).to_contain_text("This tree is weighted")
    expect(tree).to_contain_text("cannot be undone")
    expect(tree.locator(".tree-key span")).to_have_text(["</script>", "<b>'\"&", "javascript:x"])
