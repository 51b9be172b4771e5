// Marks the part being read, and closes the phone's menu when it has done its job.
Lessonpress.widget(".course-nav", (nav) => {
  const links = [...nav.querySelectorAll(".parts a")];
  const anchor = (link) => decodeURIComponent(link.hash.slice(1));
  let current;

  function mark() {
    // A short last part never reaches the top, so the line sinks as the page runs out.
    const left = document.documentElement.scrollHeight - scrollY - innerHeight;
    const line = Math.max(innerHeight / 4, Math.min(innerHeight - left, scrollY));
    const reading = links.findLast((link) => {
      // Looked up each time: until it is unlocked, a paid part is only a line on the wall.
      const heading = document.getElementById(anchor(link));
      return heading && !heading.matches("[data-paid]:not(.unlocked), .wall *") && heading.getBoundingClientRect().top < line;
    });
    if (reading === current) return;
    current?.removeAttribute("aria-current");
    current = reading;
    current?.setAttribute("aria-current", "location");
    Lessonpress.progress.note({ part: current && anchor(current) });
  }

  function reveal() {
    nav.scrollTop = nav.querySelector("[aria-current=page]").offsetTop - nav.clientHeight / 3;
  }

  const close = () => nav.matches(":popover-open") && nav.hidePopover();
  addEventListener("scroll", mark, { passive: true });
  // Unlocking moves the parts without a scroll.
  new ResizeObserver(mark).observe(document.querySelector("main"));
  nav.addEventListener("toggle", reveal);
  nav.addEventListener("click", (event) => event.target.closest("a") && close());
  document.querySelector("main").addEventListener("focusin", close);
  matchMedia("(min-width: 74rem)").addEventListener("change", close);
  mark();
  reveal();
});
