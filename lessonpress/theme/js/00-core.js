// The `Lessonpress` namespace. Later files add members to it, and none replaces another file's.
const Lessonpress = (() => {
  const root = new URL("..", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  /** @type {[selector: string, setup: Function, started: WeakSet<Element>][]} */
  const widgets = [];

  /** @param {(typeof widgets)[number]} widget @param {Element | Document} within */
  function start([selector, setup, started], within) {
    const found = /** @type {Element[]} */ ([...within.querySelectorAll(selector)]);
    if ("matches" in within && within.matches(selector)) found.unshift(within);
    for (const element of found) {
      if (started.has(element)) continue;
      started.add(element);
      setup(element);
    }
  }

  return /** @type {Lessonpress} */ ({
    root,

    // Runs `setup` once on each match: now, and in content that arrives later.
    widget(selector, setup) {
      widgets.push([selector, setup, new WeakSet()]);
      start(widgets[widgets.length - 1], document);
    },

    enhance(element) {
      for (const widget of widgets) start(widget, element);
    },

    say(key, values = {}) {
      return LessonpressWords[key].replace(/\{(\w+)\}/g, (whole, name) => `${values[name] ?? whole}`);
    },

    // `path` is from the site's root. A paid file has no URL: 02-unlock-key.js decrypts it.
    async load(path, paid) {
      if (paid) return Lessonpress.openPaid(path);
      const response = await fetch(new URL(path.split("/").map(encodeURIComponent).join("/"), root));
      if (!response.ok) throw new Error(`${path}: ${response.status}`);
      return response;
    },
  });
})();
Object.assign(window, { Lessonpress });
