// Shows a term's definition beside it. Without JavaScript, the term is a link to the glossary.
Lessonpress.widget("a.term", (term) => {
  const card = document.getElementById(term.dataset.card);
  if (!card?.showPopover) return;
  const GAP = 8;
  let timer, wasHeld;
  const isOpen = () => card.matches(":popover-open") && term.ariaExpanded === "true";
  const isHeld = () => isOpen() && card.contains(document.activeElement);

  function open() {
    // Every mention of a term shares its card.
    for (const other of document.querySelectorAll("a.term")) other.ariaExpanded = other === term;
    Object.assign(card, { role: "dialog", ariaLabel: term.textContent, tabIndex: -1 });
    card.togglePopover(true);
    const { left, top, bottom } = term.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = card;
    const above = bottom + GAP + height > innerHeight && top > height + GAP;
    card.style.left = `${scrollX + Math.max(GAP, Math.min(left - GAP, document.body.clientWidth - width - GAP))}px`;
    card.style.top = `${scrollY + (above ? top - height - GAP : bottom + GAP)}px`;
  }

  function close() {
    if (isHeld()) term.focus({ preventScroll: true });
    if (isOpen()) card.hidePopover();
  }

  // A resting mouse opens it; it stays while the mouse is on the term or the card.
  function hover(event) {
    if (event.pointerType !== "mouse") return;
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (term.matches(":hover")) open();
      else if (!card.matches(":hover") && !isHeld()) close();
    }, 300);
  }

  Object.assign(term, { ariaHasPopup: "dialog", ariaExpanded: false });
  term.addEventListener("pointerenter", hover);
  term.addEventListener("pointerleave", hover);
  card.addEventListener("pointerleave", hover);
  term.addEventListener("pointerdown", () => (wasHeld = isHeld()));
  term.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    clearTimeout(timer);
    if (event.detail && wasHeld) return close();
    open();
    card.focus({ preventScroll: true });
  });
  card.addEventListener("toggle", (event) => event.newState === "closed" && (term.ariaExpanded = false));
  // The card lies at the end of the text, so tabbing out of it carries on from the term.
  card.addEventListener("keydown", (event) => {
    const edge = event.shiftKey ? card : [...card.querySelectorAll("a")].at(-1);
    if (event.key === "Escape" || (event.key === "Tab" && event.target === edge)) close();
  });
});
