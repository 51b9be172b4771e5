// Runs before the first paint, so that the reader's theme never flashes.
document.documentElement.classList.add("js");
try {
  const theme = localStorage.getItem("lessonpress:theme");
  if (theme === "light" || theme === "dark") document.documentElement.dataset.theme = theme;
} catch {
  // Storage is blocked, so the system's theme applies.
}
