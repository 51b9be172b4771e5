"""`::: slider` with trees and figures in it."""

from playwright.sync_api import expect
from support.audits import violations


def test_a_reader_drags_through_depths_and_keeps_their_row(forest, reader):
    page = reader.open(forest.site, "trees/slide/")
    state, slider = page.locator(".slider-state"), page.get_by_role("slider", name="depth")

    def fetched():
        names = page.evaluate("performance.getEntriesByType('resource').map((file) => file.name)")
        return [name.rpartition("/")[2] for name in names if "/slider-" in name]

    expect(state).to_contain_text("Depth 2 has 4 leaves.")
    assert fetched() == []
    page.get_by_label("Monthly bill ($)").fill("99")
    slider.press("ArrowRight")
    expect(state).to_contain_text("Depth 3 has 8 leaves.")
    expect(state.locator(".tree-leaf")).to_have_count(8)
    expect(state.locator(".tree-node.tree-lit")).to_have_count(4)
    expect(page.get_by_label("Monthly bill ($)")).to_have_value("99")
    assert fetched() == ["2.js"]

    slider.evaluate("""(input) => {
      for (let index = 3; index < 20; index++) {
        input.value = index;
        input.dispatchEvent(new Event("input"));
      }
    }""")
    expect(state).to_contain_text("Depth 20 has")
    expect(page.locator(".slider output")).to_have_text("20")
    assert fetched() == ["2.js", "3.js", "19.js"]

    height = state.bounding_box()["height"]
    slider.press("Home")
    expect(state).to_contain_text("Depth 1 has 2 leaves.")
    assert state.bounding_box()["height"] == height
    assert violations(page, ".slider") == []


def test_a_figure_moves_with_its_sentence(forest, reader):
    page = reader.open(forest.site, "trees/figures/", width=360, color_scheme="dark")
    page.get_by_role("slider", name="Cut at").press("End")
    expect(page.locator(".slider")).to_contain_text("2.0 The gain is 22.")
    image = page.locator(".slider-state img:visible")
    assert image.get_attribute("src").endswith("cut2.dark.svg")
    assert image.evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 0


def test_a_state_that_fails_to_load_says_so_and_is_tried_again(forest, reader):
    page = reader.open(forest.site, "trees/figures/")
    page.route("**/1.js", lambda route: route.fulfill(body=""), times=1)
    slider, state = page.get_by_role("slider"), page.locator(".slider-state")
    slider.press("ArrowRight")
    expect(state).to_contain_text("did not load")
    slider.press("ArrowLeft")
    expect(state).to_contain_text("The gain is 0.")
    slider.press("ArrowRight")
    expect(state).to_contain_text("The gain is 11.")


def test_it_works_from_disk(forest, reader):
    page = reader.open(forest.site, "trees/figures/")
    page.goto((forest.site / "trees/figures/index.html").as_uri())
    page.get_by_role("slider").press("End")
    expect(page.locator(".slider-state")).to_contain_text("The gain is 22.")
