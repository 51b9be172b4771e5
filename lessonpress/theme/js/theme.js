// The light and dark switch. assets/start.js applies the choice before the page is painted.
Lessonpress.widget(".theme-switch", (button) => {
  const page = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (page.dataset.theme ? page.dataset.theme === "dark" : system.matches);
  const show = () => button.setAttribute("aria-pressed", String(isDark()));
  system.addEventListener("change", show);
  button.addEventListener("click", () => {
    page.dataset.theme = isDark() ? "light" : "dark";
    show();
    try {
      localStorage.setItem("lessonpress:theme", page.dataset.theme);
    } catch {
      // Storage is blocked, so the choice lasts for this page.
    }
  });
  show();
});
