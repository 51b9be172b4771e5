// Marks what the status says is old: see marks.py. Sliders and search add to the page later.
{
  const all = (selector) => [...document.querySelectorAll(selector)];

  function holding(phrases) {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const found = [];
    while (phrases.length && texts.nextNode()) {
      const { data, parentElement } = texts.currentNode;
      if (phrases.some((phrase) => data.includes(phrase)) && !parentElement.closest(".preview")) found.push(parentElement);
    }
    return found;
  }

  function giveOnly(elements, name) {
    for (const element of all(`.${name}`)) element.classList.remove(name);
    for (const element of elements) element.classList.add(name);
  }

  function mark() {
    const status = document.querySelector(".preview-marks");
    if (!status) return; // the preview has stopped, and what was old still is
    const { regions, phrases, lessons } = JSON.parse(status.dataset.marks);
    const isOld = ({ pathname }) => lessons.some((lesson) => decodeURIComponent(pathname).startsWith(`/${lesson}/`));
    giveOnly(regions.flatMap(all), "preview-old-values");
    giveOnly([...holding(phrases), ...all("dialog.search li a").filter(isOld)], "preview-old-text");
  }

  mark();
  new MutationObserver(mark).observe(document.body, { childList: true, subtree: true });
}
