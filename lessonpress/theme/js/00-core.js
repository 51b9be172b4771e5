// What every behaviour shares. Each other file finds its own elements and is otherwise idle.
const Lessonpress = (() => {
  const root = new URL("..", document.currentScript.src);
  const widgets = [];

  function start([selector, setup, started], within) {
    const found = [...within.querySelectorAll(selector)];
    if (within.matches?.(selector)) found.unshift(within);
    for (const element of found) {
      if (started.has(element)) continue;
      started.add(element);
      setup(element);
    }
  }

  return {
    root,

    // Runs `setup` once on each match: now, and in content that arrives later.
    widget(selector, setup) {
      widgets.push([selector, setup, new WeakSet()]);
      start(widgets.at(-1), document);
    },

    enhance(element) {
      for (const widget of widgets) start(widget, element);
    },

    say(key, values = {}) {
      return LessonpressWords[key].replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
    },

    // `path` is from the site's root. A paid file has no address, so it is opened with the key.
    async load(path, paid) {
      if (paid) return Lessonpress.openPaid(path);
      const response = await fetch(new URL(path.split("/").map(encodeURIComponent).join("/"), root));
      if (!response.ok) throw new Error(`${path}: ${response.status}`);
      return response;
    },
  };
})();
window.Lessonpress = Lessonpress;
