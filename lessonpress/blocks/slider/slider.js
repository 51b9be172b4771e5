// A slider's states are rendered at build time; each is fetched when it is first shown.
Lessonpress.widget(".slider", (slider) => {
  const input = slider.querySelector("input");
  const output = slider.querySelector("output");
  const body = slider.querySelector(".slider-state");
  const labels = JSON.parse(slider.dataset.labels ?? "");
  const states = /** @type {unknown[]} */ ([]);
  let shown = Number(input.defaultValue);

  /** @param {string} path */
  async function load(path) {
    if ("sealed" in slider.dataset) return (await Lessonpress.load(`${path}.json`, true)).json();
    // As a script, because a page opened from disk cannot fetch.
    const address = `${path}.js`.split("/").map(encodeURIComponent).join("/");
    const script = Lessonpress.element("script", { src: new URL(address, Lessonpress.root).href });
    await new Promise((resolve) => {
      script.onload = script.onerror = resolve;
      document.head.append(script);
    });
    script.remove();
    return Reflect.get(script, "state");
  }

  /** Preloads the figures for the current theme, so that a drag does not flicker. @param {Element} content */
  function preloadFigures(content) {
    const dark = body.querySelector("img.only-dark")?.offsetWidth;
    const images = [...content.querySelectorAll(`img.only-${dark ? "dark" : "light"}[src]`)];
    for (const image of images) image.loading = "eager";
    const timeout = new Promise((resolve) => setTimeout(resolve, 400));
    return Promise.race([timeout, Promise.allSettled(images.map((image) => image.decode()))]);
  }

  /** @param {number} index */
  async function show(index) {
    states[index] ??= await load(`${slider.dataset.folder}${index}`).catch(() => null);
    const html = states[index];
    const content = document.createElement("div");
    // Never leave one state's numbers under another's label.
    if (typeof html === "string") content.innerHTML = html;
    else content.textContent = Lessonpress.say("slider_failed");
    await preloadFigures(content);
    // It grows but never shrinks, so the text below stays put while the reader drags.
    const unfolded = body.querySelector('[aria-expanded="true"]');
    if (!unfolded) body.style.minHeight = `${body.getBoundingClientRect().height}px`;
    body.replaceChildren(...content.childNodes);
    output.textContent = labels[index];
    Lessonpress.enhance(body);
  }

  // One state at a time: a fast drag skips those that it only passes over.
  async function update() {
    input.setAttribute("aria-valuetext", labels[input.value]);
    if (body.ariaBusy === "true") return;
    body.ariaBusy = "true";
    while (shown !== input.valueAsNumber) {
      shown = input.valueAsNumber;
      await show(shown);
    }
    body.ariaBusy = "false";
  }

  input.addEventListener("input", update);
  addEventListener("resize", () => (body.style.minHeight = ""));
  if (shown !== input.valueAsNumber) update(); // moved before this script arrived
});
