// A button that copies a listing.
Lessonpress.widget(".highlight", (listing) => {
  const code = listing.querySelector("pre");
  if (!code) return;
  const status = Lessonpress.element("span", { className: "copy-status", role: "status" });

  async function copy() {
    try {
      await navigator.clipboard.writeText(code.textContent.trimEnd());
      status.textContent = Lessonpress.say("copied");
    } catch {
      // The clipboard may be blocked, and does not exist over plain HTTP.
      getSelection()?.selectAllChildren(code);
      status.textContent = Lessonpress.say("copy_failed");
    }
    setTimeout(() => (status.textContent = ""), 2500);
  }

  listing.append(Lessonpress.iconButton("copy", copy), status);
});
