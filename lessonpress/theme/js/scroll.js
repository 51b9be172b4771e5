// A box is a stop for the Tab key, and fades at its edge, only while it has something to scroll.
Lessonpress.widget("pre, .scroll, .formula", (box) => {
  function update() {
    const unseen = box.scrollWidth - box.clientWidth;
    box.classList.toggle("has-more", unseen - Math.abs(box.scrollLeft) > 1);
    if (unseen > 0 || box.scrollHeight > box.clientHeight + 1) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
  new ResizeObserver(update).observe(box);
  box.addEventListener("scroll", update, { passive: true });
});
