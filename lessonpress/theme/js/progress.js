// Records the reader's progress, and shows it in lists of lessons and on the course overview.
{
  const { progress, say, widget } = Lessonpress;

  widget(".mark-done input", (box) => {
    progress.note({ visited: Date.now() });
    progress.watch(() => (box.checked = progress.lesson().done === true));
    box.addEventListener("change", () => progress.note({ done: box.checked }));
    // Reaching the end finishes a lesson, unless some is locked or the reader has said otherwise.
    new IntersectionObserver((entries) => {
      const whole = !document.querySelector(".lesson .wall");
      if (entries.at(-1)?.isIntersecting && whole && progress.lesson().done === undefined)
        progress.note({ done: true });
    }).observe(box);
  });

  /** @param {HTMLElement} item @param {boolean} done */
  function showDone(item, done) {
    if (done === item.classList.contains("done")) return;
    const number = item.querySelector(".lesson-number");
    item.dataset.number ??= number.textContent;
    item.classList.toggle("done", done);
    number.replaceChildren(done ? Lessonpress.icon("tick") : item.dataset.number);
    const link = item.querySelector("a");
    if (done) link.append(Lessonpress.element("span", { className: "visually-hidden" }, ` (${say("done")})`));
    else link.lastChild?.remove();
  }

  /** @param {HTMLElement} item @param {QuizResults} quizzes */
  function showQuizzes(item, quizzes = {}) {
    const results = Object.values(quizzes);
    const counts = { tried: results.length, right: results.filter((result) => result.right).length };
    item.querySelector(".quiz-results")?.replaceChildren(counts.tried ? say("progress_quizzes", counts) : "");
  }

  progress.watch((lessons) => {
    for (const item of document.querySelectorAll("li[data-lesson]")) {
      const lesson = lessons[item.dataset.lesson ?? ""];
      showDone(item, lesson?.done === true);
      showQuizzes(item, lesson?.quizzes);
    }
  });

  widget(".course-start", (start) => {
    const link = start.querySelector("a.continue");
    const [initialHref, initialText] = [link.href, link.textContent];
    progress.watch((stored) => {
      const lessons = [...document.querySelectorAll(".lesson-list > li")].map((item) => ({
        ...stored[item.dataset.lesson ?? ""],
        href: item.querySelector("a").href,
      }));
      const done = lessons.filter((lesson) => lesson.done).length;
      start.querySelector("progress").value = done;
      start.querySelector("label span").textContent = say("progress", { done, count: lessons.length });

      // The lesson last opened; or, if that is done, the next one that is not.
      const latest = Math.max(...lessons.map((lesson) => lesson.visited ?? 0));
      const last = lessons.findIndex((lesson) => lesson.visited === latest);
      const next = last >= 0 && [...lessons.slice(last), ...lessons].find((lesson) => !lesson.done);
      link.textContent = next ? say("continue") : initialText;
      link.href = next ? next.href + (next.part ? `#${encodeURIComponent(next.part)}` : "") : initialHref;
    });
  });

  widget(".reset-progress", (button) => {
    button.addEventListener("click", () => confirm(say("progress_confirm")) && progress.forget(button.dataset.course));
  });
}
