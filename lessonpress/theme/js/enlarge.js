// Opens a figure, or a large image that has a paragraph to itself, at a size that can be read.
Lessonpress.widget(".picture, .prose p:has(> img:only-child)", (picture) => {
  const images = [...picture.querySelectorAll("img")];
  const [width, height] = ["width", "height"].map((side) => Number(images[0]?.getAttribute(side)));
  if (!(width > 320) || picture.closest("a, label, [popover]")) return;

  function enlarge() {
    const { element, say } = Lessonpress;
    const copies = images.map((image) => /** @type {HTMLElement} */ (image.cloneNode()));
    // It fills a large screen; on a small one it keeps its own size, and scrolls.
    const fitted = Math.min(innerWidth - 48, ((innerHeight - 80) * width) / height);
    for (const copy of copies) copy.style.width = `${Math.max(fitted, Math.min(width, 900))}px`;
    const view = element("div", { className: "zoom-view", tabIndex: 0, dir: "ltr" }, ...copies);
    const dialog = Lessonpress.dialog("zoom", images[0].alt || say("enlarge"), view);
    view.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    dialog.showModal();
  }

  picture.classList.add("zoomable");
  picture.append(Lessonpress.iconButton("enlarge", enlarge));
  for (const image of images) image.addEventListener("click", enlarge);
});
