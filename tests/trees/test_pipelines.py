"""In a browser, `trace` gives `predict`'s answer for a row that training never saw, or none."""

import re

import pytest
from playwright.sync_api import expect
from trees.pipelines import all_cases

# With a decimal comma, and never three digits after it, which would be asked about.
ENTER = r"""(form, trials) => trials.map(({ entries }) => {
  for (const [index, field] of form.querySelectorAll("[data-name]").entries()) {
    const entry = entries[index];
    if (field.options) {
      const option = [...field.options].find(({ text }) => text === (entry || "(missing)"));
      if (!option) return "not offered";
      option.selected = true;
    } else field.value = entry.replace(/(?<=\.\d{3})$/, "0").replace(".", ",");
  }
  form.dispatchEvent(new Event("input"));
  return form.querySelector(".tree-verdict p").textContent;
})"""


@pytest.mark.filterwarnings("ignore")  # a logarithm of zero, and the like
def test_trace_agrees_with_predict_through_any_pipeline(project, reader):
    cases = all_cases()
    trees = {case["name"]: case["tree"] for case in cases}
    blocks = [f"::: tree t.{name} trace whole noplot id={name}\n:::" for name in trees]
    project.lesson("\n\n".join(blocks), f"record('t', {trees!r})")
    project.build()
    page = reader.open(project.site)
    for case in cases:
        verdicts = page.locator(f"#{case['name']} form").evaluate(ENTER, case["trials"])
        answered = 0
        for trial, verdict in zip(case["trials"], verdicts, strict=True):
            if found := re.match("The tree predicts “(.)”", verdict):
                answered += 1
                assert found[1] == trial["answer"], (case["name"], trial)
        assert answered >= len(verdicts) / 5, case["name"]

    for name, entry, words in (
        ("knn", "", "needs a number for “Width”"),
        ("indicator", "", "The tree predicts"),
        ("square", "-2", "only where “Width” is -1."),
        ("box_cox", "0", "only where “Width” is 0.000001 or more"),
    ):
        form = page.locator(f"#{name} form")
        form.get_by_label("Length").fill("6.5")
        form.get_by_label("Soil").select_option("sand")
        form.get_by_label("Width").fill(entry)
        expect(form.get_by_role("status")).to_contain_text(words)
