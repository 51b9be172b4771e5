// Highlights the part being read, and closes the mobile menu once the reader leaves it.
Lessonpress.widget(".course-nav", (nav) => {
  const links = [...nav.querySelectorAll(".parts a")];
  const anchor = (/** @type {HTMLAnchorElement} */ link) => decodeURIComponent(link.hash.slice(1));
  /** @type {HTMLAnchorElement | undefined} */
  let current;

  function highlight() {
    // A short last part never reaches the top, so the threshold moves down near the end of the page.
    const remaining = document.documentElement.scrollHeight - scrollY - innerHeight;
    const threshold = Math.max(innerHeight / 4, Math.min(innerHeight - remaining, scrollY));
    const reading = links.findLast((link) => {
      // Looked up each time: until it is unlocked, a paid part's id is on an item in the paywall.
      const heading = document.getElementById(anchor(link));
      const isLocked = heading?.matches("[data-paid]:not(.unlocked), .wall *");
      return heading && !isLocked && heading.getBoundingClientRect().top < threshold;
    });
    if (reading === current) return;
    current?.removeAttribute("aria-current");
    current = reading;
    current?.setAttribute("aria-current", "location");
    Lessonpress.progress.note({ part: current && anchor(current) });
  }

  function scrollToLesson() {
    nav.scrollTop = nav.querySelector("[aria-current=page]").offsetTop - nav.clientHeight / 3;
  }

  const close = () => nav.matches(":popover-open") && nav.hidePopover();
  addEventListener("scroll", highlight, { passive: true });
  // Unlocking moves the parts without a scroll.
  new ResizeObserver(highlight).observe(document.querySelector("main"));
  nav.addEventListener("toggle", scrollToLesson);
  nav.addEventListener("click", (event) => event.target instanceof Element && event.target.closest("a") && close());
  document.querySelector("main").addEventListener("focusin", close);
  matchMedia("(min-width: 74rem)").addEventListener("change", close);
  highlight();
  scrollToLesson();
});
