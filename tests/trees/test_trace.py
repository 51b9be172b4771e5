"""Try your own row."""

import json

import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.tree import DecisionTreeClassifier
from trees.by_hand import same_groups

from lessonpress import record_tree

TRY_ROWS = """(tree, rows) => rows.map((row) => {
  for (const field of tree.querySelectorAll("[data-name]")) {
    const value = row[field.dataset.name], text = {true: "yes", false: "no"}[value] ?? value;
    if (field.options) field.value = [...field.options].find((o) => o.text === text).value;
    else field.value = value ?? "";
  }
  tree.querySelector("form").dispatchEvent(new Event("input"));
  return [...tree.querySelectorAll(".tree-node.tree-lit")].map((node) => node.classList[1]).join();
})"""


@pytest.mark.parametrize("key", ["mixed", "bare"])
def test_it_agrees_with_apply_on_a_thousand_rows(forest, reader, key):
    rows = json.loads(forest.command("records", "trees/one", "--json")[1])[f"{key}_trials"]
    paths = reader.open(forest.site, "trees/trace/").locator(f"#{key}").evaluate(TRY_ROWS, rows)
    assert len(rows) == 1000
    assert len(set(paths)) > 30
    assert same_groups(paths, [row["leaf"] for row in rows])


def test_it_compares_in_float32_and_explains_a_surprise(forest, reader):
    tree = reader.open(forest.site, "trees/trace/").locator("#tiny")
    verdict = tree.get_by_role("status")
    tree.get_by_label("Column 0").fill("0.200000008")
    expect(verdict).to_contain_text("The tree predicts “A”")
    expect(verdict).to_contain_text("exact cut is at 0.20000001")
    tree.get_by_label("Column 0").fill("0.20000002")
    expect(verdict).to_contain_text("The tree predicts “B”")
    expect(verdict).not_to_contain_text("exact cut")


def test_the_path_lights_up_in_the_tree_and_the_plot(forest, reader):
    tree = reader.open(forest.site).locator("#churn")
    tree.get_by_label("Time as a customer (months)").fill("3")
    tree.get_by_label("Monthly bill ($)").fill("100")
    expect(tree.get_by_role("status")).to_contain_text("The tree predicts “churns”")
    expect(tree.locator(".tree-lit > div > .tree-answer")).to_have_text(["yes", "no"])
    expect(tree.locator(".tree-you")).to_be_visible()
    expect(tree.locator(".tree-later")).to_have_count(0)
    tree.locator(".tree-frame").click()
    expect(tree.get_by_role("status")).to_contain_text("The tree predicts “stays”")
    tree.get_by_role("button", name="Back").click()
    expect(tree.locator(".tree-lit")).to_have_count(0)


def test_a_value_that_the_model_needs_is_asked_for(forest, reader):
    tree = reader.open(forest.site).locator("#marked")
    tree.get_by_label("Pca0").fill("")
    expect(tree.get_by_role("status")).to_contain_text("needs a number for “Pca0")


def test_a_number_is_read_as_it_was_meant_or_asked_about(forest, reader):
    tree = reader.open(forest.site, width=360).locator("#churn")
    months, verdict = tree.get_by_role("textbox").first, tree.get_by_role("status")
    tree.get_by_label("Monthly bill ($)").fill("$85")
    for new in ("2,5", "−3", "१२", "۱۲٫۵", "１２", " 12 months", "1/2"):
        months.fill(new)
        expect(verdict).to_contain_text("predicts “churns”")
    for old in ("22,5", "1 500", "1\u202f500,5", "1,500.5", "1,50,000", "2e1"):
        months.fill(old)
        expect(verdict).to_contain_text("predicts “stays”")
    for junk in ("twelve", "2 5", "2²", "1½", "1 1/2", "1.2.3", "1$2", "0x10", "1/0", "-"):
        months.fill(junk)
        expect(verdict).to_have_text("This model needs a number for “Time as a customer (months)”.")
        expect(months).to_have_attribute("aria-invalid", "true")
    for meant, prediction in (("1500", "stays"), ("1.5", "churns")):
        months.fill("1,500")
        expect(verdict.get_by_role("button")).to_have_text(["1.5", "1500"])
        verdict.get_by_role("button", name=meant).press("Enter")
        expect(verdict).to_contain_text(f"predicts “{prediction}”")
    months.press("ArrowUp")
    expect(months).to_have_value("2.5")
    expect(months).to_have_attribute("inputmode", "decimal")


def test_a_date_is_entered_as_a_date_and_a_unit_stays_with_its_number(project, reader):
    X = pd.DataFrame({"joined": pd.to_datetime(["2020-01-01", "2020-01-04"]), "bill": [200, 212]})
    trees = [
        record_tree(None, DecisionTreeClassifier().fit(X[[c]], y), X[[c]], y, units={"bill": "mm"})
        for c in X
        for y in [["early", "late"]]
    ]
    project.lesson("::: tree t[0] trace\n:::\n::: tree t[1]\n:::", f"record('t', {trees!r})")
    project.build()
    page = reader.open(project.site)
    expect(page.locator(".tree-amount")).to_have_text(["2020-01-02", "206 mm"])
    expect(page.get_by_label("Joined")).to_have_attribute("required", "")
    for day, verdict in (("2020-01-02", "early"), ("2020-01-03", "late")):
        page.get_by_label("Joined").fill(day)
        expect(page.locator(".tree-verdict")).to_contain_text(f"predicts “{verdict}”")
