// Marks the stale values that preview/marks.py lists, also in content that sliders and search add later.
{
  const all = (/** @type {string} */ selector) => [...document.querySelectorAll(selector)];

  /** @param {string[]} phrases */
  function containing(phrases) {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const found = [];
    while (phrases.length && texts.nextNode()) {
      const { data, parentElement: parent } = /** @type {Text} */ (texts.currentNode);
      if (parent && phrases.some((phrase) => data.includes(phrase)) && !parent.closest(".preview")) found.push(parent);
    }
    return found;
  }

  /** @param {Element[]} elements @param {string} name */
  function moveClassTo(elements, name) {
    for (const element of all(`.${name}`)) element.classList.remove(name);
    for (const element of elements) element.classList.add(name);
  }

  function mark() {
    const status = document.querySelector(".preview-marks");
    if (!status) return; // the preview has stopped, so keep the marks
    /** @type {{ regions: string[], phrases: string[], lessons: string[] }} */
    const { regions, phrases, lessons } = JSON.parse(status.dataset.marks ?? "");
    const results = [...document.querySelectorAll("dialog.search li a")].filter(({ pathname }) =>
      lessons.some((lesson) => decodeURIComponent(pathname).startsWith(`/${lesson}/`)),
    );
    moveClassTo(regions.flatMap(all), "preview-old-values");
    moveClassTo([...containing(phrases), ...results], "preview-old-text");
  }

  mark();
  new MutationObserver(mark).observe(document.body, { childList: true, subtree: true });
}
