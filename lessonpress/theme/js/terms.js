// Shows a term's definition beside it. Without JavaScript, the term is a link to the glossary.
Lessonpress.widget("a.term", (term) => {
  const card = /** @type {HTMLElement} */ (document.getElementById(term.dataset.card ?? ""));
  if (!card?.showPopover) return;
  const GAP = 8;
  let timer = 0;
  let hadFocus = false;
  const isOpen = () => card.matches(":popover-open") && term.ariaExpanded === "true";
  const hasFocus = () => isOpen() && card.contains(document.activeElement);

  function open() {
    // Every mention of a term shares its card.
    for (const other of document.querySelectorAll("a.term")) other.ariaExpanded = String(other === term);
    Object.assign(card, { role: "dialog", ariaLabel: term.textContent, tabIndex: -1 });
    card.togglePopover(true);
    const { left, top, bottom } = term.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = card;
    const above = bottom + GAP + height > innerHeight && top > height + GAP;
    card.style.left = `${scrollX + Math.max(GAP, Math.min(left - GAP, document.body.clientWidth - width - GAP))}px`;
    card.style.top = `${scrollY + (above ? top - height - GAP : bottom + GAP)}px`;
  }

  function close() {
    if (hasFocus()) term.focus({ preventScroll: true });
    if (isOpen()) card.hidePopover();
  }

  /** Opens after a delay, and stays open while the mouse is on the term or the card. @param {PointerEvent} event */
  function hover(event) {
    if (event.pointerType !== "mouse") return;
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (term.matches(":hover")) open();
      else if (!card.matches(":hover") && !hasFocus()) close();
    }, 300);
  }

  Object.assign(term, { ariaHasPopup: "dialog", ariaExpanded: false });
  term.addEventListener("pointerenter", hover);
  term.addEventListener("pointerleave", hover);
  card.addEventListener("pointerleave", hover);
  term.addEventListener("pointerdown", () => (hadFocus = hasFocus()));
  term.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    clearTimeout(timer);
    if (event.detail && hadFocus) return close();
    open();
    card.focus({ preventScroll: true });
  });
  card.addEventListener("toggle", (event) => {
    if (event.newState === "closed") term.ariaExpanded = "false";
  });
  // The card is at the end of the document, so tabbing out of it returns the focus to the term.
  card.addEventListener("keydown", (event) => {
    const edge = event.shiftKey ? card : [...card.querySelectorAll("a")].at(-1);
    if (event.key === "Escape" || (event.key === "Tab" && event.target === edge)) close();
  });
});
