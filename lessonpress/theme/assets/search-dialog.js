// The search dialog. Results are plain links: the arrow keys move among them, and Enter follows one.
{
  const { element, say } = Lessonpress;
  const PAGE_SIZE = 10;
  const prompt = say("search_prompt");
  const input = element("input", { type: "search", placeholder: prompt, ariaLabel: prompt });
  Object.assign(input, { autofocus: true, autocomplete: "off", spellcheck: false });
  const status = element("div", { className: "facts", role: "status" });
  const list = element("ol", {});
  const more = element("button", { className: "button quiet", type: "button", hidden: true }, say("search_more"));
  const body = element("div", { className: "search-body" }, status, list, more);
  const dialog = Lessonpress.dialog("search", say("search"), input, body);
  let terms = /** @type {Term[]} */ ([]);
  let results = /** @type {SearchResult[]} */ ([]);
  let latestSearch = 0;
  let searching = Promise.resolve();

  /** @param {SearchResult} result */
  function item({ shard, number }) {
    const { marked, excerpt } = Lessonpress.searchWords;
    const [lesson, anchor, heading] = shard.passages[number];
    const [name, title] = shard.lessons[lesson];
    const path = name.split("/").map(encodeURIComponent).join("/");
    const { href } = new URL(`${path}/index.html${anchor && `#${encodeURIComponent(anchor)}`}`, Lessonpress.root);
    const place = element("small", {}, heading ? `${shard.course} · ${title}` : shard.course);
    const text = element("span", {});
    // Without its excerpt, a result is still a good link.
    const showExcerpt = (/** @type {string[]} */ texts) => text.append(...excerpt(texts[number] ?? "", terms));
    shard.text().then(showExcerpt, () => {});
    const label = element("strong", {}, ...marked(heading || title, terms));
    return element("li", {}, element("a", { href }, place, label, text));
  }

  function showMore() {
    list.append(...results.slice(list.children.length, list.children.length + PAGE_SIZE).map(item));
    more.hidden = list.children.length >= results.length;
  }

  /** @param {string} [message] */
  function show(message) {
    const focused = document.activeElement?.closest(".search li a")?.href;
    terms = Lessonpress.searchWords.terms(input.value);
    results = Lessonpress.searchIndex.find(terms);
    list.replaceChildren();
    showMore();
    if (focused) ([...list.querySelectorAll("a")].find((link) => link.href === focused) ?? input).focus();
    message ??= ["search_none", "search_count_one"][results.length] ?? "search_count";
    const values = { count: results.length.toLocaleString(document.documentElement.lang), query: input.value.trim() };
    status.textContent = values.query && say(message, values);
  }

  // On a slow connection, shows partial results as shards arrive.
  async function search() {
    const thisSearch = ++latestSearch;
    let timer = 0;
    const scheduleShow = () => {
      timer ||= setTimeout(() => {
        timer = 0;
        if (thisSearch === latestSearch) show("search_loading");
      }, 300);
    };
    scheduleShow();
    const complete = await Lessonpress.searchIndex.load(scheduleShow);
    clearTimeout(timer);
    if (thisSearch === latestSearch) show(complete ? undefined : "search_failed");
  }

  input.addEventListener("input", () => {
    body.scrollTop = 0;
    searching = search();
  });
  more.addEventListener("click", () => {
    const shown = list.children.length;
    showMore();
    list.children[shown].querySelector("a").focus();
  });
  list.addEventListener("click", () => dialog.close());
  dialog.addEventListener("keydown", async (event) => {
    if (event.isComposing) return;
    const stops = [input, ...list.querySelectorAll("a"), ...(more.hidden ? [] : [more])];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops.at((stops.indexOf(/** @type {HTMLAnchorElement} */ (event.target)) + step) % stops.length)?.focus();
    } else if (event.key === "Escape") {
      event.preventDefault(); // or it would only empty the field
      dialog.close();
    } else if (event.key === "Enter" && event.target === input) {
      await searching;
      list.querySelector("a")?.click();
    }
  });

  Lessonpress.openSearch = () => {
    if (!dialog.open) dialog.showModal();
    input.focus();
    input.select();
    searching = search();
  };
}
