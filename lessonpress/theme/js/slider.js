// A slider's states are rendered at build time; each is fetched when it is first wanted.
Lessonpress.widget(".slider", (slider) => {
  const input = slider.querySelector("input");
  const output = slider.querySelector("output");
  const body = slider.querySelector(".slider-state");
  const labels = JSON.parse(slider.dataset.labels);
  const states = new Map();
  let shown = Number(input.defaultValue);
  let busy = false;

  // The state's HTML, or null if it cannot be had.
  async function fetchState(index) {
    try {
      if (!states.has(index)) {
        const path = `${slider.dataset.folder}${index}.json`;
        states.set(index, await (await Lessonpress.load(path, "sealed" in slider.dataset)).json());
      }
      return states.get(index);
    } catch {
      return null;
    }
  }

  // Fetches the figures for the reader's theme before they show, so that a drag does not flicker.
  function figuresReady(content) {
    const dark = body.querySelector("img.only-dark")?.offsetWidth;
    const images = [...content.querySelectorAll(`img.only-${dark ? "dark" : "light"}[src]`)];
    for (const image of images) image.loading = "eager";
    const patience = new Promise((resolve) => setTimeout(resolve, 400));
    return Promise.race([patience, Promise.allSettled(images.map((image) => image.decode()))]);
  }

  async function show(index) {
    const html = await fetchState(index);
    const content = document.createElement("div");
    // Never leave one state's numbers under another's label.
    if (html === null) content.textContent = Lessonpress.say("slider_failed");
    else content.innerHTML = html;
    await figuresReady(content);
    // It grows but never shrinks, so the text below stays put while the reader drags.
    const unfolded = body.querySelector('[aria-expanded="true"]');
    if (!unfolded) body.style.minHeight = `${body.getBoundingClientRect().height}px`;
    body.replaceChildren(...content.childNodes);
    output.textContent = labels[index];
    Lessonpress.enhance(body);
  }

  // One state at a time: a fast drag skips those that it only passes over.
  async function catchUp() {
    input.setAttribute("aria-valuetext", labels[input.value]);
    if (busy) return;
    body.ariaBusy = busy = true;
    while (shown !== input.valueAsNumber) await show((shown = input.valueAsNumber));
    body.ariaBusy = busy = false;
  }

  input.addEventListener("input", catchUp);
  addEventListener("resize", () => (body.style.minHeight = ""));
  if (shown !== input.valueAsNumber) catchUp(); // moved before this script arrived
});
