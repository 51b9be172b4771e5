// A slider's states are rendered at build time; each is fetched when it is first wanted.
Lessonpress.widget(".slider", (slider) => {
  const input = slider.querySelector("input");
  const output = slider.querySelector("output");
  const body = slider.querySelector(".slider-state");
  const labels = JSON.parse(slider.dataset.labels);
  const states = [];
  let shown = Number(input.defaultValue);
  let busy = false;

  async function load(path) {
    if ("sealed" in slider.dataset) return (await Lessonpress.load(`${path}.json`, true)).json();
    const script = document.createElement("script");
    const address = `${path}.js`.split("/").map(encodeURIComponent).join("/");
    script.src = new URL(address, Lessonpress.root);
    await new Promise((resolve) => {
      script.onload = script.onerror = resolve;
      document.head.append(script);
    });
    script.remove();
    return script.state;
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
    const html = (states[index] ??= await load(slider.dataset.folder + index).catch(() => null));
    const content = document.createElement("div");
    // Never leave one state's numbers under another's label.
    if (typeof html === "string") content.innerHTML = html;
    else content.textContent = Lessonpress.say("slider_failed");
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
