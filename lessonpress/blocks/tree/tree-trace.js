// "Try your own row": follows the reader's values down a tree, using the model's exact thresholds.
{
  // A slider replaces its tree at each step, and the reader's row carries over to the next one.
  const rowsBySlider = new WeakMap();

  Lessonpress.widget(".tree-trace", (form) => {
    /** @typedef {HTMLInputElement | HTMLSelectElement} Field */
    /** @typedef {{ missing: boolean, among?: number[], at_most: number, above: number }} Split */
    const { element, say, readNumber } = Lessonpress;
    const tree = form.closest(".tree");
    const fields = /** @type {Field[]} */ ([...form.querySelectorAll("input, select")]);
    const verdict = form.querySelector(".tree-verdict");
    const placeholder = verdict.children[0];
    const frame = /** @type {SVGRectElement} */ (/** @type {Element} */ (tree.querySelector(".tree-frame")));
    const marker = tree.querySelector(".tree-you");
    /** @type {[feature: number | null, low: number, high: number][]} */
    const axes = JSON.parse(frame?.dataset.axes ?? "[]");
    const slider = tree.closest(".slider");
    if (slider && !rowsBySlider.has(slider)) rowsBySlider.set(slider, new Map());
    const saved = rowsBySlider.get(slider);

    const entry = (/** @type {Field} */ field) => ("options" in field ? field.selectedOptions[0].text : field.value);
    /** @param {Element} node @param {string} part */
    const textOf = (node, part) => node.querySelector(`:scope > .tree-card > ${part}`).textContent;

    /** @param {Split} test @param {number | null} value */
    function isYes(test, value) {
      if (value === null) return test.missing;
      return test.among?.includes(value) ?? (value <= test.at_most || value > test.above);
    }

    /** With enough digits to show which side the value is on. @param {Split} test @param {number} value */
    function exactThreshold(test, value) {
      const cut = test.at_most ?? test.above;
      const short = Number(cut.toPrecision(6));
      return value <= short === value <= cut ? short : cut;
    }

    function clear() {
      for (const part of tree.querySelectorAll(".tree-lit")) part.classList.remove("tree-lit");
      tree.classList.remove("tree-tracing");
      marker?.setAttribute("visibility", "hidden");
      verdict.replaceChildren(placeholder);
    }

    /** Every value that the entry could mean; null is a missing value. @param {Field} field */
    function parse(field) {
      const { ticks, unit } = field.dataset;
      const text = field.value.trim();
      if (field.validity.badInput) return [];
      if (!text) return field.required ? [] : [null];
      if (ticks && "valueAsNumber" in field) return [field.valueAsNumber * Number(ticks)];
      const { numbers, percent } = readNumber(unit && text.endsWith(unit) ? text.slice(0, -unit.length) : text);
      const found = percent && unit !== "%" ? numbers.flatMap((number) => [number / 100, number]) : numbers;
      return [...new Set(found)].filter((number) => Number.isFinite(Math.fround(number)));
    }

    /** In some locales 1.234 is ambiguous, and 1.2340 is not. @param {Field} field @param {number} number */
    function write(field, number) {
      field.value = String(Number(number.toPrecision(15)));
      if (parse(field).length > 1) field.value += "0";
    }

    /** @param {Field} field @param {number} number */
    function choiceButton(field, number) {
      const style = { useGrouping: false, maximumSignificantDigits: 15 };
      const label = number.toLocaleString(document.documentElement.lang, style);
      const button = element("button", { type: "button", className: "button quiet", dir: "ltr" }, label);
      button.addEventListener("click", () => {
        write(field, number);
        form.querySelector(".tree-fields .button").focus();
        follow();
      });
      return button;
    }

    /** An error message, unless there is one usable value. @param {Field} field @param {(number | null)[]} values */
    function validate(field, values) {
      /** @param {string} key @param {number} [number] */
      const ask = (key, number) => element("p", {}, say(key, { label: field.labels?.[0].textContent, number }));
      const [least, most] = [field.dataset.least, field.dataset.most].map(Number);
      if (!values.length) return [ask("tree_needs")];
      if (values.length > 1) return [ask("tree_unclear"), ...values.map((one) => choiceButton(field, Number(one)))];
      if (values[0] === null) return;
      if (values[0] < least) return [ask("tree_least", least)];
      if (values[0] > most) return [ask("tree_most", most)];
    }

    function follow() {
      clear();
      for (const field of fields) saved?.set(field.dataset.name, entry(field));
      const entered = fields.map(parse);
      const errors = fields.map((field, index) => validate(field, entered[index]));
      for (const [index, field] of fields.entries()) field.ariaInvalid = errors[index] ? "true" : null;
      const error = errors.find(Boolean);
      if (error) return verdict.replaceChildren(...error);
      tree.dispatchEvent(new Event("tree:whole"));
      const row = entered.flat();
      const reasons = element("ol", {});
      let node = tree.querySelector(".tree-node");
      let path = "";
      tree.classList.add("tree-tracing");
      node.classList.add("tree-lit");
      while (node.dataset.test) {
        const test = JSON.parse(node.dataset.test);
        const value = row[test.feature];
        const yes = isYes(test, value);
        const question = textOf(node, "b");
        node = node.querySelector(`:scope > :last-child > :nth-child(${yes ? 1 : 2})`);
        node.classList.add("tree-lit");
        path += yes ? "y" : "n";
        // A value between the rounded threshold and the exact one seems to go the wrong way, so explain it.
        const surprising = value !== null && !test.among && yes !== value <= test.shown;
        const aside = surprising ? ` ${say("tree_exact", { cut: exactThreshold(test, value) })}` : "";
        const answer = element("strong", {}, textOf(node, ".tree-answer"));
        reasons.append(element("li", {}, `${question}\u00a0`, answer, aside));
      }
      const words = element("strong", {}, say("tree_verdict", { verdict: textOf(node, "b") }));
      const evidence = say("tree_evidence", { note: textOf(node, "small") });
      verdict.replaceChildren(element("p", {}, words, ` ${evidence}`), reasons);
      tree.querySelector(`[data-leaf="${path}"]`)?.classList.add("tree-lit");
      plotRow(row);
    }

    /** @param {(number | null)[]} row */
    function plotRow(row) {
      const [x, y] = axes.map(([feature, low, high]) => ((row[feature ?? -1] ?? NaN) - low) / (high - low));
      if (!(x >= 0 && x <= 1 && y >= 0 && y <= 1)) return;
      marker.setAttribute("cx", String(x * frame.width.baseVal.value));
      marker.setAttribute("cy", String((1 - y) * frame.height.baseVal.value));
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
      const field = /** @type {Field} */ (event.target);
      const values = by && field.type === "text" ? parse(field) : [];
      if (!by || values.length !== 1 || event.isComposing) return;
      event.preventDefault();
      write(field, +((values[0] ?? 0) + by).toFixed(10));
      follow();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      follow();
    });
    tree.addEventListener("tree:step", clear);

    for (const field of fields) if (field.type === "text") write(field, Number(field.getAttribute("value")));
    for (const field of fields.filter(({ dataset }) => saved?.has(dataset.name))) {
      const wanted = saved?.get(field.dataset.name);
      if ("options" in field) for (const option of field.options) option.selected ||= option.text === wanted;
      else field.value = wanted;
    }
    // Deferred until tree.js has set up this tree.
    if (saved?.size) queueMicrotask(follow);
  });
}
