// A tree's steps and folds. `data-step` on the tree holds the current step.
Lessonpress.widget(".tree", (tree) => {
  const steps = [...tree.querySelectorAll(".tree-steps > li")];
  const last = Math.max(steps.length, 1);
  const [back, next, progress, diagram] = ["back", "next", "progress", "diagram"].map((name) =>
    tree.querySelector(`.tree-${name}`),
  );

  /** @param {number} wanted */
  function show(wanted, highlight = true) {
    const step = Math.min(Math.max(wanted || 1, 1), last);
    tree.dataset.step = String(step);
    if (last === 1) return;
    for (const part of tree.querySelectorAll("[data-from]")) {
      const isNew = part.dataset.new?.split(" ").includes(`${step}`);
      part.classList.toggle("tree-later", Number(part.dataset.from) > step);
      part.classList.toggle("tree-new", Boolean(highlight && isNew));
    }
    for (const [index, text] of steps.entries()) text.ariaCurrent = index + 1 === step ? "step" : null;
    progress.textContent = Lessonpress.say("tree_step", { number: step, count: last });
    // Not `disabled`, which would drop the keyboard's focus.
    back.ariaDisabled = String(step === 1);
    next.ariaDisabled = String(step === last);
  }

  /** @param {number} by */
  function move(by) {
    tree.dispatchEvent(new Event("tree:step"));
    show(Number(tree.dataset.step) + by);
  }

  /** @param {Element} button @param {boolean} folded */
  function fold(button, folded) {
    button.ariaExpanded = String(!folded);
    button.closest(".tree-node").classList.toggle("tree-folded", folded);
  }

  back?.addEventListener("click", () => move(-1));
  next?.addEventListener("click", () => move(1));
  tree.addEventListener("tree:whole", () => show(last, false));

  tree.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const target = /** @type {Element} */ (event.target);
    // The arrows also move a caret, scroll a wide box, and with Alt go back a page.
    const scrolls = target !== tree && target.scrollWidth > target.clientWidth + 1;
    const usesArrows = scrolls || target.closest("form");
    if (!by || usesArrows || last === 1 || event.altKey || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    move(document.dir === "rtl" ? -by : by);
  });

  diagram.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    fold(target, target.ariaExpanded === "true");
    target.scrollIntoView({ block: "nearest", inline: "center" });
  });

  const unfold = tree.querySelector(".tree-unfold");
  const initialText = unfold?.textContent;
  unfold?.addEventListener("click", () => {
    const unfolded = tree.classList.toggle("tree-unfolded");
    unfold.ariaExpanded = String(unfolded);
    unfold.textContent = unfolded ? Lessonpress.say("tree_fold") : initialText;
    for (const button of diagram.querySelectorAll("button")) fold(button, !unfolded);
    if (unfolded) show(last, false);
  });

  show(Number(tree.dataset.step));
});
