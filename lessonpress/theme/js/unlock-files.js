// Paid images and downloads. A blob: URL has the site's origin, so none may be SVG or HTML.
{
  /** These get data: URLs, which have no origin. @type {Record<string, string>} */
  const DOCUMENTS = { svg: "image/svg+xml", html: "text/html" };
  /** @type {Record<string, string>} */
  const MEDIA = { pdf: "application/pdf", mp4: "video/mp4", webm: "video/webm", mp3: "audio/mpeg" };
  const urls = new Map();

  /** @param {string} path @returns {Promise<string>} */
  async function decryptToUrl(path, extension = "") {
    const type = DOCUMENTS[extension] ?? MEDIA[extension] ?? "application/octet-stream";
    const blob = new Blob([await (await Lessonpress.openPaid(path)).blob()], { type });
    if (!DOCUMENTS[extension]) return URL.createObjectURL(blob);
    const reader = new FileReader();
    reader.readAsDataURL(blob);
    return new Promise((resolve) => (reader.onload = () => resolve(String(reader.result))));
  }

  /** @param {HTMLElement} element @param {Error} error */
  function showError(element, error) {
    const wall = document.querySelector(".wall");
    if (wall && error.message === "key_needed") return wall.scrollIntoView();
    const className = `key-problem ${element.className.match(/only-\w+/) ?? ""}`;
    element.after(Lessonpress.element("span", { role: "alert", className }, Lessonpress.say(error.message)));
  }

  for (const name of ["src", "srcset", "poster", "data"]) {
    Lessonpress.widget(`[data-paid-${name}]`, async (element) => {
      const path = element.getAttribute(`data-paid-${name}`) ?? "";
      try {
        if (!urls.has(path)) urls.set(path, decryptToUrl(path, path.split(".").pop()?.toLowerCase()));
        element.setAttribute(name, await urls.get(path));
        element.closest("video, audio")?.load();
      } catch (error) {
        urls.delete(path);
        showError(element, /** @type {Error} */ (error));
      }
    });
  }

  Lessonpress.widget("[data-paid-href]", (link) => {
    const path = link.dataset.paidHref ?? "";
    link.setAttribute("href", "#");
    link.addEventListener("click", (event) => {
      event.preventDefault();
      if (link.nextElementSibling?.matches(".key-problem")) link.nextElementSibling.remove();
      decryptToUrl(path).then(
        (href) => Lessonpress.element("a", { href, download: path.split("/").pop() }).click(),
        (error) => showError(link, error),
      );
    });
  });
}
