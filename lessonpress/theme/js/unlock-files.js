// Paid images and downloads. A blob: URL has the site's origin, so none may be SVG or HTML.
{
  const DOCUMENTS = { svg: "image/svg+xml", html: "text/html" };
  const MEDIA = { pdf: "application/pdf", mp4: "video/mp4", webm: "video/webm", mp3: "audio/mpeg" };
  const addresses = new Map();

  async function address(path, ending) {
    const type = DOCUMENTS[ending] ?? MEDIA[ending] ?? "application/octet-stream";
    const blob = new Blob([await (await Lessonpress.openPaid(path)).blob()], { type });
    if (!DOCUMENTS[ending]) return URL.createObjectURL(blob);
    const reader = new FileReader();
    reader.readAsDataURL(blob);
    return new Promise((resolve) => (reader.onload = () => resolve(reader.result)));
  }

  function explain(element, error) {
    const wall = document.querySelector(".wall");
    if (wall && error.message === "key_needed") return wall.scrollIntoView();
    const note = Object.assign(document.createElement("span"), { role: "alert", textContent: Lessonpress.say(error.message) });
    note.className = `key-problem ${element.className.match(/only-\w+/) ?? ""}`;
    element.after(note);
  }

  for (const name of ["src", "srcset", "poster", "data"]) {
    Lessonpress.widget(`[data-paid-${name}]`, async (element) => {
      const path = element.getAttribute(`data-paid-${name}`);
      try {
        if (!addresses.has(path)) addresses.set(path, address(path, path.split(".").pop().toLowerCase()));
        element.setAttribute(name, await addresses.get(path));
        element.closest("video, audio")?.load();
      } catch (error) {
        addresses.delete(path);
        explain(element, error);
      }
    });
  }

  Lessonpress.widget("[data-paid-href]", (link) => {
    const path = link.dataset.paidHref;
    link.setAttribute("href", "#");
    link.addEventListener("click", (event) => {
      event.preventDefault();
      if (link.nextElementSibling?.matches(".key-problem")) link.nextElementSibling.remove();
      address(path).then(
        (href) => Object.assign(document.createElement("a"), { href, download: path.split("/").pop() }).click(),
        (error) => explain(link, error),
      );
    });
  });
}
