// The paywall: takes a key, and replaces each wall with its decrypted section.
{
  const { element, key, say } = Lessonpress;
  // Unlike decodeURIComponent, this accepts a stray %.
  const target = () => document.getElementById(new URLSearchParams(`id=${location.hash.slice(1)}`).get("id") ?? "");
  const pending = new Map();

  /** @param {HTMLElement} section @param {Error} error */
  function showError(section, error) {
    section.classList.add("locked");
    const form = section.querySelector(".wall form");
    if (!form || error.message === "key_needed") return;
    form.closest("details").open = true;
    form.querySelector("[role=alert]").textContent = say(error.message);
    form.querySelector("input.key").value ||= key.current() ?? "";
  }

  /** @param {HTMLElement} section */
  async function open(section) {
    let html;
    try {
      html = await (await Lessonpress.openPaid(section.dataset.paid ?? "")).text();
    } catch (error) {
      return showError(section, /** @type {Error} */ (error));
    }
    if (section.classList.contains("unlocked")) return;
    const isFirstAttempt = !section.classList.contains("locked");
    section.innerHTML = html;
    section.classList.add("unlocked");
    Lessonpress.enhance(section);
    if (isFirstAttempt && section.contains(target())) target()?.scrollIntoView();
  }

  function addForgetButton() {
    if (!key.current() || document.querySelector(".key-saved")) return;
    const line = element("p", { className: "key-saved", textContent: `${say("key_saved")} ` });
    line.append(element("button", { textContent: say("key_forget"), onclick: key.forget }));
    (document.querySelector(".site-footer") ?? document.body).prepend(line);
  }

  /** @param {HTMLElement} section */
  function start(section) {
    if (section.classList.contains("unlocked") || pending.has(section)) return;
    const opening = open(section).finally(() => pending.delete(section));
    pending.set(section, opening);
  }

  Lessonpress.widget("[data-paid]", start);
  document.addEventListener("lessonpress:unlocked", () => {
    document.querySelectorAll("[data-paid]").forEach(start);
    addForgetButton();
  });
  addForgetButton();

  // A link to a locked anchor scrolls to the wall.
  const scrollToWall = () => location.hash && !target() && document.querySelector(".wall")?.scrollIntoView();
  addEventListener("hashchange", scrollToWall);
  scrollToWall();

  Lessonpress.widget(".wall form", (form) => {
    const section = form.closest("[data-paid]");
    const input = form.querySelector("input.key");
    const showKey = /** @type {HTMLInputElement} */ (form.querySelector("[type=checkbox]"));
    form.previousElementSibling?.addEventListener("click", () => setTimeout(() => input.focus()));
    showKey.addEventListener("change", () => (input.type = showKey.checked ? "text" : "password"));
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      form.querySelector("[role=alert]").textContent = say("key_checking");
      try {
        const kept = await key.enter(input.value);
        await pending.get(section);
        if (form.isConnected) return;
        const note = element("p", { className: "key-welcome", tabIndex: -1 }, say(kept ? "key_kept" : "key_not_kept"));
        section.prepend(note);
        note.focus();
      } catch (error) {
        showError(section, /** @type {Error} */ (error));
      }
    });
  });
}
