"""Times search in Chromium over the 1,000 lessons of `library`, read from disk."""

import gzip
import shutil
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from bench.timing import time_build
from bench.tools import OURS, Project

# Timed inside the page, from typing the query until the dialog counts its results.
_SEARCH = """(input, query) => new Promise(resolve => {
    const status = document.querySelector("dialog [role=status]"), started = performance.now();
    const counted = () => status.textContent !== Lessonpress.say("search_loading");
    new MutationObserver(() => counted() && resolve(performance.now() - started))
        .observe(status, {childList: true});
    input.value = query;
    input.dispatchEvent(new Event("input"));
})"""
_QUERIES = ("sentence revision", "ba", "kadenlor", "mil den", "depth", "lor")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        project = Project(OURS, "library", Path(scratch), 1, None)
        time_build(project)
        site = project.folder / "site"
        size = sum(len(gzip.compress(path.read_bytes())) for path in site.rglob("*.index.js"))
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((site / "index.html").as_uri())
        page.keyboard.press("/")
        first, *later = (page.locator("dialog input").evaluate(_SEARCH, q) for q in _QUERIES)
    print(f"First search: {first:.0f} ms. Later ones: {median(later):.0f} ms.")
    print(f"The index is {size / 1e6:.1f} MB gzipped.")


if __name__ == "__main__":
    main()
