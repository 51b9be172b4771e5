// A slider's states are rendered at build time; each is fetched when it is first wanted.
Lessonpress.widget(".slider", (slider) => {
  const input = slider.querySelector("input");
  const output = slider.querySelector("output");
  const body = slider.querySelector(".slider-state");
  const labels = JSON.parse(slider.dataset.labels);
  const states = new Map();

  function state(index) {
    if (!states.has(index)) {
      const path = `${slider.dataset.folder}${index}.json`;
      const loading = Lessonpress.load(path, "sealed" in slider.dataset).then((file) => file.json());
      states.set(index, loading);
      loading.catch(() => states.delete(index));
    }
    return states.get(index);
  }

  input.addEventListener("input", async () => {
    const index = input.valueAsNumber;
    output.textContent = labels[index];
    input.setAttribute("aria-valuetext", labels[index]);
    const html = await state(index).catch(() => null);
    if (index !== input.valueAsNumber) return;
    body.style.minHeight = `${body.offsetHeight}px`;
    // Never leave one state's numbers under another's label.
    if (html === null) body.textContent = Lessonpress.say("slider_failed");
    else body.innerHTML = html;
    Lessonpress.enhance(body);
  });
});
