// Loads the search scripts in assets/ when search is first opened.
{
  const { search: version } = new URL(/** @type {HTMLScriptElement} */ (document.currentScript).src);
  /** @type {Promise<unknown> | undefined} */
  let loading;

  // A page opened from disk cannot fetch, so data comes as a script that sets `delivered` on its own element.
  Lessonpress.script = (path, query = version) =>
    new Promise((resolve, reject) => {
      const script = Lessonpress.element("script", { src: new URL(path + query, Lessonpress.root).href });
      script.onload = () => resolve(Reflect.get(script, "delivered"));
      script.onerror = reject;
      document.head.append(script);
    });

  /** @param {Event} event */
  async function open(event) {
    event.preventDefault();
    loading ??= Promise.all(["words", "index", "dialog"].map((name) => Lessonpress.script(`assets/search-${name}.js`)));
    try {
      await loading;
    } catch {
      loading = undefined;
      return alert(Lessonpress.say("search_failed"));
    }
    Lessonpress.openSearch();
  }

  Lessonpress.widget(".search-button", (button) => button.addEventListener("click", open));
  addEventListener("keydown", (event) => {
    const { target } = event;
    const typing = target instanceof Element && target.closest("input, textarea, select, [contenteditable]");
    if (event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/" && !typing) open(event);
  });
}
