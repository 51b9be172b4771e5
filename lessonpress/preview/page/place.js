// Keeps the author's place across a reload: scroll, tree steps, sliders and opened answers.
{
  const key = `lessonpress:preview:${location.pathname}`;
  /** The objects that hold the state, by the name of the property to keep. @returns {[string, object[]][]} */
  const holders = () => [
    ["step", [...document.querySelectorAll(".tree")].map((tree) => tree.dataset)],
    ["value", [...document.querySelectorAll(".slider input[type=range]")]],
    ["open", [...document.querySelectorAll("main details")]],
  ];

  function save() {
    const state = holders().map(([name, objects]) => objects.map((object) => Reflect.get(object, name)));
    sessionStorage.setItem(key, JSON.stringify({ top: scrollY, state }));
  }

  /** @param {{ top: number, state?: unknown[][] }} place */
  function restore(place) {
    holders().forEach(([name, objects], kind) => {
      objects.forEach((object, index) => {
        const value = place.state?.[kind][index];
        if (value != null) Reflect.set(object, name, value);
      });
    });
    // Again once the widgets have started, since they change the page's height.
    const scroll = () => scrollTo({ top: place.top, behavior: "instant" });
    scroll();
    addEventListener("DOMContentLoaded", scroll);
  }

  const saved = JSON.parse(sessionStorage.getItem(key) ?? "null");
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (saved && navigation.type === "reload") restore(saved);
  addEventListener("pagehide", save);
}
