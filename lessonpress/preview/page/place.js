// Keeps the author's place across a reload: scroll, tree steps, sliders and opened answers.
{
  const key = `lessonpress:preview:${location.pathname}`;
  const kept = {
    ".tree": [(tree) => tree.dataset.step, (tree, step) => (tree.dataset.step = step)],
    ".slider input[type=range]": [(input) => input.value, (input, value) => (input.value = value)],
    "main details": [(details) => details.open, (details, open) => (details.open = open)],
  };
  const all = (selector) => [...document.querySelectorAll(selector)];

  function save() {
    const place = { top: scrollY };
    for (const [selector, [read]] of Object.entries(kept)) place[selector] = all(selector).map(read);
    sessionStorage.setItem(key, JSON.stringify(place));
  }

  function restore(place) {
    for (const [selector, [, write]] of Object.entries(kept)) {
      all(selector).forEach((element, index) => {
        if (place[selector][index] != null) write(element, place[selector][index]);
      });
    }
    // Again once the widgets have started, since they change the page's height.
    const scroll = () => scrollTo({ top: place.top, behavior: "instant" });
    scroll();
    addEventListener("DOMContentLoaded", scroll);
  }

  const saved = JSON.parse(sessionStorage.getItem(key));
  if (saved && performance.getEntriesByType("navigation")[0].type === "reload") restore(saved);
  addEventListener("pagehide", save);
}
