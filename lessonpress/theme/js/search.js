// Search is fetched when it is first opened: see assets/search-dialog.js.
{
  const { search: version } = new URL(document.currentScript.src);
  let loading;

  // As a script, because a page opened from disk cannot fetch. Resolves to what it delivers.
  Lessonpress.script = (path, query = version) =>
    new Promise((resolve, reject) => {
      const script = Lessonpress.element("script", { src: new URL(path + query, Lessonpress.root) });
      script.onload = () => resolve(script.delivered);
      script.onerror = reject;
      document.head.append(script);
    });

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
    const typing = event.target.closest?.("input, textarea, select, [contenteditable]");
    if (event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/" && !typing) open(event);
  });
}
