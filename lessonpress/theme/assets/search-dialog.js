// The search dialog. Results are plain links: the arrow keys move among them, and Enter follows one.
{
  const { element, say } = Lessonpress;
  const AT_A_TIME = 10;
  const prompt = say("search_prompt");
  const input = element("input", { type: "search", placeholder: prompt, ariaLabel: prompt, autofocus: true, autocomplete: "off", spellcheck: false });
  const status = element("div", { className: "facts", role: "status" });
  const list = element("ol", {});
  const more = element("button", { className: "button quiet", type: "button", hidden: true }, say("search_more"));
  const body = element("div", { className: "search-body" }, status, list, more);
  const dialog = Lessonpress.dialog("search", say("search"), input, body);
  let terms = [];
  let results = [];
  let turn = 0;
  let searching;

  function item({ shard, number }) {
    const { marked, excerpt } = Lessonpress.searchWords;
    const [lesson, anchor, heading] = shard.passages[number];
    const [name, title] = shard.lessons[lesson];
    const path = name.split("/").map(encodeURIComponent).join("/");
    const href = new URL(`${path}/index.html${anchor && `#${encodeURIComponent(anchor)}`}`, Lessonpress.root);
    const place = element("small", {}, heading ? `${shard.course} · ${title}` : shard.course);
    const text = element("span", {});
    // Without its excerpt, a result is still a good link.
    shard.text().then((texts) => text.append(...excerpt(texts[number] ?? "", terms)), () => {});
    return element("li", {}, element("a", { href }, place, element("strong", {}, ...marked(heading || title, terms)), text));
  }

  function extend() {
    list.append(...results.slice(list.children.length, list.children.length + AT_A_TIME).map(item));
    more.hidden = list.children.length >= results.length;
  }

  function show(message) {
    const focused = document.activeElement.closest(".search li a")?.href;
    terms = Lessonpress.searchWords.terms(input.value);
    results = Lessonpress.searchIndex.find(terms);
    list.replaceChildren();
    extend();
    if (focused) ([...list.querySelectorAll("a")].find((link) => link.href === focused) ?? input).focus();
    message ??= ["search_none", "search_count_one"][results.length] ?? "search_count";
    const values = { count: results.length.toLocaleString(document.documentElement.lang), query: input.value.trim() };
    status.textContent = values.query && say(message, values);
  }

  // On a slow line, shows what has arrived so far.
  async function search() {
    const mine = ++turn;
    let timer;
    const soon = () => {
      timer ??= setTimeout(() => {
        timer = undefined;
        if (mine === turn) show("search_loading");
      }, 300);
    };
    soon();
    const whole = await Lessonpress.searchIndex.load(soon);
    clearTimeout(timer);
    if (mine === turn) show(whole ? undefined : "search_failed");
  }

  input.addEventListener("input", () => {
    body.scrollTop = 0;
    searching = search();
  });
  more.addEventListener("click", () => {
    const shown = list.children.length;
    extend();
    list.children[shown].firstChild.focus();
  });
  list.addEventListener("click", () => dialog.close());
  dialog.addEventListener("keydown", async (event) => {
    if (event.isComposing) return;
    const stops = [input, ...list.querySelectorAll("a"), ...(more.hidden ? [] : [more])];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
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
