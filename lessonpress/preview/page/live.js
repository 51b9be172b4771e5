// Follows the server: a new status goes into the page, and a new version of the page is loaded.
{
  const { version } = document.currentScript.dataset;
  const status = document.querySelector(".preview-status");
  let events, shown, search;

  function hear({ data }) {
    const news = JSON.parse(data);
    // Search keeps what it has fetched, so once it has been opened it would go on showing old text.
    if (!document.querySelector("dialog.search")) search = news.search;
    if (news.version !== version || news.search !== (search ??= news.search)) {
      events.close();
      location.reload();
    } else if (news.panel !== shown) {
      status.innerHTML = shown = news.panel;
    }
  }

  function lose() {
    const note = document.createElement("p");
    note.className = "preview-note";
    note.textContent = "The preview has stopped. This page will update when it starts again.";
    if (shown !== null) status.replaceChildren(note);
    shown = null;
  }

  // A browser allows six connections to a host, so tabs in the background give theirs up.
  function listen() {
    events?.close();
    if (document.hidden) return;
    events = new EventSource(`/.preview/events?${location.pathname}`);
    events.onmessage = hear;
    events.onerror = lose;
  }

  document.addEventListener("visibilitychange", listen);
  addEventListener("pagehide", () => events?.close());
  listen();

  document.querySelector(".preview-switch input").addEventListener("change", ({ target }) => {
    document.cookie = `lessonpress-view=${target.checked ? "free" : "all"}; path=/; samesite=strict`;
    events?.close();
    location.reload();
  });
}
