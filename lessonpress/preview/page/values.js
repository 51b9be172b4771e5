// Pointing at a computed value shows its expression, and the line that recorded it.
{
  const tip = document.createElement("div");
  const [expression, place] = ["code", "span"].map((tag) => document.createElement(tag));
  tip.className = "preview-tip";
  tip.role = "tooltip";
  tip.hidden = true;
  tip.append(expression, place);
  document.body.append(tip);

  document.addEventListener("pointerover", ({ target }) => {
    const value = target instanceof Element && target.closest(".value[data-expression]");
    tip.hidden = !value;
    if (!value) return;
    expression.textContent = value.dataset.expression ?? "";
    place.textContent = value.dataset.place ?? "";
    const box = value.getBoundingClientRect();
    tip.style.left = "0";
    const furthest = document.documentElement.clientWidth - tip.offsetWidth - 8;
    const above = box.top - tip.offsetHeight - 6;
    tip.style.left = `${Math.max(8, Math.min(box.left, furthest))}px`;
    tip.style.top = `${above < 8 ? box.bottom + 6 : above}px`;
  });
  addEventListener("scroll", () => (tip.hidden = true), { passive: true });
}
