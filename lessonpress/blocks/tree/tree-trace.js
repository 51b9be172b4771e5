// "Try your own row": follows the reader's values down a tree, by the model's own exact cuts.
Lessonpress.widget(".tree-trace", (form) => {
  const { say, readNumber } = Lessonpress;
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

  // Everything that a field's entry can stand for; null is a missing value.
  function meanings(field) {
    const { ticks, unit } = field.dataset;
    const text = field.value.trim();
    if (field.validity.badInput) return [];
    if (!text) return field.required ? [] : [null];
    if (ticks) return [field.valueAsNumber * ticks];
    const { numbers, percent } = readNumber(unit && text.endsWith(unit) ? text.slice(0, -unit.length) : text);
    const found = percent && unit !== "%" ? numbers.flatMap((number) => [number / 100, number]) : numbers;
    return [...new Set(found)].filter((number) => Number.isFinite(Math.fround(number)));
  }

  // In some languages 1.234 can be read in two ways, and 1.2340 cannot.
  function write(field, number) {
    field.value = Number(number.toPrecision(15));
    if (meanings(field).length > 1) field.value += "0";
  }

  function choice(field, number) {
    const style = { useGrouping: false, maximumSignificantDigits: 15 };
    const button = element("button", number.toLocaleString(document.documentElement.lang, style));
    Object.assign(button, { type: "button", className: "button quiet", dir: "ltr" });
    button.addEventListener("click", () => {
      write(field, number);
      form.querySelector(".tree-fields .button").focus();
      follow();
    });
    return button;
  }

  // What to tell the reader, if the entry is not one value that can be followed.
  function objection(field, values) {
    const ask = (key, number) => element("p", say(key, { label: field.labels[0].textContent, number }));
    const { least, most } = field.dataset;
    if (!values.length) return [ask("tree_needs")];
    if (values.length > 1) return [ask("tree_unclear"), ...values.map((one) => choice(field, one))];
    if (values[0] === null) return;
    if (values[0] < least) return [ask("tree_least", Number(least))];
    if (values[0] > most) return [ask("tree_most", Number(most))];
  }

  function follow() {
    clear();
    for (const field of kept ? fields : []) kept.set(field.dataset.name, entry(field));
    const entered = fields.map(meanings);
    const objections = fields.map((field, index) => objection(field, entered[index]));
    fields.forEach((field, index) => (field.ariaInvalid = objections[index] ? "true" : null));
    if (objections.some(Boolean)) return verdict.replaceChildren(...objections.find(Boolean));
    tree.dispatchEvent(new Event("tree:whole"));
    const row = entered.flat();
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
      if (feature !== null) write(fields[feature], +(low + along[axis] * (high - low)).toFixed(decimals));
    });
    follow();
  });
  form.addEventListener("input", follow);
  form.addEventListener("keydown", (event) => {
    const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const values = by && event.target.type === "text" ? meanings(event.target) : [];
    if (values.length !== 1 || event.isComposing) return;
    event.preventDefault();
    write(event.target, +(values[0] + by).toFixed(10));
    follow();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    follow();
  });
  tree.addEventListener("tree:step", clear);

  for (const field of fields) if (field.type === "text") write(field, Number(field.defaultValue));
  for (const field of fields.filter(({ dataset }) => kept?.has(dataset.name))) {
    const wanted = kept.get(field.dataset.name);
    if (field.options) for (const option of field.options) option.selected ||= option.text === wanted;
    else field.value = wanted;
  }
  // Later, because the tree's own set-up has to come first.
  if (kept?.size) queueMicrotask(follow);
});
