// "Try your own row": follows the reader's values down a tree, by the model's own exact cuts.
Lessonpress.widget(".tree-trace", (form) => {
  const { say } = Lessonpress;
  const tree = form.closest(".tree");
  const fields = [...form.querySelectorAll("input, select")];
  const verdict = form.querySelector(".tree-verdict");
  const invitation = verdict.firstElementChild;
  const frame = tree.querySelector(".tree-frame");
  const marker = tree.querySelector(".tree-you");
  const axes = frame ? JSON.parse(frame.dataset.axes) : [];
  // On a slider, the reader's row outlives each tree, so that they can watch its path change.
  const slider = tree.closest(".slider");
  const kept = slider && (slider.tracedRow ??= new Map());

  const entry = (field) => field.selectedOptions?.[0].text ?? field.value;
  const textOf = (node, part) => node.querySelector(`:scope > .tree-card > ${part}`).textContent;

  function element(tag, ...content) {
    const made = document.createElement(tag);
    made.append(...content);
    return made;
  }

  function isYes(test, value) {
    if (value === null) return test.missing;
    return test.among?.includes(value) ?? (value <= test.at_most || value > test.above);
  }

  // The model's cut, with as many digits as it takes to show which side the value is on.
  function cutFor(test, value) {
    const cut = test.at_most ?? test.above;
    const short = Number(cut.toPrecision(6));
    return value <= short === value <= cut ? short : cut;
  }

  function clear() {
    for (const part of tree.querySelectorAll(".tree-lit")) part.classList.remove("tree-lit");
    tree.classList.remove("tree-tracing");
    marker?.setAttribute("visibility", "hidden");
    verdict.replaceChildren(invitation);
  }

  function follow() {
    clear();
    const unusable = fields.find(({ validity }) => validity.badInput || validity.valueMissing);
    if (unusable) {
      const label = unusable.labels[0].textContent;
      return verdict.replaceChildren(element("p", say("tree_needs", { label })));
    }
    tree.dispatchEvent(new Event("tree:whole"));
    for (const field of kept ? fields : []) kept.set(field.dataset.name, entry(field));
    const row = fields.map(({ value, valueAsNumber, dataset: { ticks } }) =>
      value === "" ? null : ticks ? valueAsNumber * ticks : Number(value),
    );
    const reasons = element("ol");
    let node = tree.querySelector(".tree-node");
    let path = "";
    tree.classList.add("tree-tracing");
    node.classList.add("tree-lit");
    while (node.dataset.test) {
      const test = JSON.parse(node.dataset.test);
      const value = row[test.feature];
      const yes = isYes(test, value);
      const question = textOf(node, "b");
      node = node.lastElementChild.children[yes ? 0 : 1];
      node.classList.add("tree-lit");
      path += yes ? "y" : "n";
      // Between the printed number and the model's cut, the answer would look wrong unexplained.
      const surprising = value !== null && !test.among && yes !== value <= test.shown;
      const aside = surprising ? ` ${say("tree_exact", { cut: cutFor(test, value) })}` : "";
      const answer = element("strong", textOf(node, ".tree-answer"));
      reasons.append(element("li", `${question}\u00a0`, answer, aside));
    }
    const words = element("strong", say("tree_verdict", { verdict: textOf(node, "b") }));
    const evidence = say("tree_evidence", { note: textOf(node, "small") });
    verdict.replaceChildren(element("p", words, ` ${evidence}`), reasons);
    tree.querySelector(`[data-leaf="${path}"]`)?.classList.add("tree-lit");
    mark(row);
  }

  function mark(row) {
    const [x, y] = axes.map(([feature, low, high]) => ((row[feature] ?? NaN) - low) / (high - low));
    if (!(x >= 0 && x <= 1 && y >= 0 && y <= 1)) return;
    marker.setAttribute("cx", x * frame.width.baseVal.value);
    marker.setAttribute("cy", (1 - y) * frame.height.baseVal.value);
    marker.removeAttribute("visibility");
  }

  frame?.addEventListener("click", ({ clientX, clientY }) => {
    const box = frame.getBoundingClientRect();
    const along = [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
    axes.forEach(([feature, low, high], axis) => {
      const decimals = Math.max(0, 1 - Math.floor(Math.log10(high - low)));
      if (feature !== null) fields[feature].value = (low + along[axis] * (high - low)).toFixed(decimals);
    });
    follow();
  });
  form.addEventListener("input", follow);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    follow();
  });
  tree.addEventListener("tree:step", clear);

  for (const field of fields.filter(({ dataset }) => kept?.has(dataset.name))) {
    const wanted = kept.get(field.dataset.name);
    if (field.options) for (const option of field.options) option.selected ||= option.text === wanted;
    else field.value = wanted;
  }
  // Later, because the tree's own set-up has to come first.
  if (kept?.size) queueMicrotask(follow);
});
