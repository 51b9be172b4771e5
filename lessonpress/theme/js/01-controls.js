// Helpers that create elements. Children that are strings are inserted as text, never as HTML.
{
  /** @type {Record<string, string>} */
  const ICONS = {
    close: "m5 5 10 10M15 5 5 15",
    copy: "M7 7h10v10H7zM3 13V3h10",
    enlarge: "M12 3h5v5m0-5-5.5 5.5M8 17H3v-5m0 5 5.5-5.5",
    tick: "m4 10.5 4 4 8-9",
  };

  Lessonpress.element = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };

  Lessonpress.icon = (name) => {
    const innerHTML = `<svg class="icon" viewBox="0 0 20 20" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
    return Lessonpress.element("span", { innerHTML }).children[0];
  };

  // `name` is the icon, the CSS class and the label's key in words.yml.
  Lessonpress.iconButton = (name, onclick) => {
    const title = Lessonpress.say(name);
    const properties = { className: `icon-button ${name}`, title, ariaLabel: title, onclick };
    return Lessonpress.element("button", { type: "button", ...properties }, Lessonpress.icon(name));
  };

  // A modal dialog, which Escape, its close button or a click outside closes.
  Lessonpress.dialog = (className, ariaLabel, ...children) => {
    const close = Lessonpress.iconButton("close", () => dialog.close());
    const dialog = Lessonpress.element("dialog", { className, ariaLabel }, close, ...children);
    dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
    document.body.append(dialog);
    return dialog;
  };
}
