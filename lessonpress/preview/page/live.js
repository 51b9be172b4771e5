// Live reload: shows the server's status, and reloads when the page has a new version.
{
  const { version } = document.currentScript?.dataset ?? {};
  const status = document.querySelector(".preview-status");
  /** @type {EventSource | undefined} */
  let events;
  /** The status panel's HTML, or null while disconnected. @type {string | null | undefined} */
  let shown;
  /** The version of the search index that this page has loaded. @type {string | undefined} */
  let search;

  /** @param {MessageEvent<string>} event */
  function onMessage({ data }) {
    const update = JSON.parse(data);
    // Search caches its index, so a change to the index needs a reload once search has been opened.
    if (!document.querySelector("dialog.search")) search = update.search;
    search ??= update.search;
    if (update.version !== version || update.search !== search) {
      events?.close();
      location.reload();
    } else if (update.panel !== shown) {
      shown = update.panel;
      status.innerHTML = update.panel;
    }
  }

  function onDisconnect() {
    const note = document.createElement("p");
    note.className = "preview-note";
    note.textContent = "The preview has stopped. This page will update when it starts again.";
    if (shown !== null) status.replaceChildren(note);
    shown = null;
  }

  // A browser allows six connections to a host, so tabs in the background close theirs.
  function connect() {
    events?.close();
    if (document.hidden) return;
    events = new EventSource(`/.preview/events?${location.pathname}`);
    events.onmessage = onMessage;
    events.onerror = onDisconnect;
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("pagehide", () => events?.close());
  connect();

  const freeView = document.querySelector(".preview-switch input");
  freeView.addEventListener("change", () => {
    // biome-ignore lint/suspicious/noDocumentCookie: older supported browsers have no cookieStore
    document.cookie = `lessonpress-view=${freeView.checked ? "free" : "all"}; path=/; samesite=strict`;
    events?.close();
    location.reload();
  });
}
