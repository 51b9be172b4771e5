// While a box overflows, makes it focusable and fades its edge.
Lessonpress.widget("pre, .scroll, .formula", (box) => {
  function update() {
    const overflow = box.scrollWidth - box.clientWidth;
    box.classList.toggle("has-more", overflow - Math.abs(box.scrollLeft) > 1);
    if (overflow > 0 || box.scrollHeight > box.clientHeight + 1) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
  new ResizeObserver(update).observe(box);
  box.addEventListener("scroll", update, { passive: true });
});
