// The wall: takes a key, and gives way to the paid text.
{
  const { key, say } = Lessonpress;
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  // Unlike decodeURIComponent, this accepts a stray %.
  const target = () => document.getElementById(new URLSearchParams(`id=${location.hash.slice(1)}`).get("id"));
  const openings = new Map();

  function explain(section, error) {
    section.classList.add("locked");
    const form = section.querySelector(".wall form");
    if (!form || error.message === "key_needed") return;
    form.closest("details").open = true;
    form.querySelector("[role=alert]").textContent = say(error.message);
    form.querySelector(".key").value ||= key.current() ?? "";
  }

  async function open(section) {
    let html;
    try {
      html = await (await Lessonpress.openPaid(section.dataset.paid)).text();
    } catch (error) {
      return explain(section, error);
    }
    if (section.classList.contains("unlocked")) return;
    const arriving = !section.classList.contains("locked");
    section.innerHTML = html;
    section.classList.add("unlocked");
    Lessonpress.enhance(section);
    if (arriving && section.contains(target())) target().scrollIntoView();
  }

  function offerToForget() {
    if (!key.current() || document.querySelector(".key-saved")) return;
    const line = make("p", { className: "key-saved", textContent: `${say("key_saved")} ` });
    line.append(make("button", { textContent: say("key_forget"), onclick: key.forget }));
    (document.querySelector(".site-footer") ?? document.body).prepend(line);
  }

  function start(section) {
    if (section.classList.contains("unlocked") || openings.has(section)) return;
    openings.set(section, open(section).finally(() => openings.delete(section)));
  }

  Lessonpress.widget("[data-paid]", start);
  document.addEventListener("lessonpress:unlocked", () => {
    document.querySelectorAll("[data-paid]").forEach(start);
    offerToForget();
  });
  offerToForget();

  // A link to something behind the wall leads to the wall.
  const approach = () => location.hash && !target() && document.querySelector(".wall")?.scrollIntoView();
  addEventListener("hashchange", approach);
  approach();

  Lessonpress.widget(".wall form", (form) => {
    const section = form.closest("[data-paid]");
    const input = form.querySelector(".key");
    form.previousElementSibling.onclick = () => setTimeout(() => input.focus());
    form.querySelector("[type=checkbox]").onchange = (event) => (input.type = event.target.checked ? "text" : "password");
    form.onsubmit = async (event) => {
      event.preventDefault();
      form.querySelector("[role=alert]").textContent = say("key_checking");
      try {
        const kept = await key.enter(input.value);
        await openings.get(section);
        if (form.isConnected) return;
        const note = make("p", { className: "key-welcome", tabIndex: -1, textContent: say(kept ? "key_kept" : "key_not_kept") });
        section.prepend(note);
        note.focus();
      } catch (error) {
        explain(section, error);
      }
    };
  });
}
