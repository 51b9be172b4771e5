// The reader's progress, kept in localStorage. docs/teaching.md gives the format.
{
  const VERSION = 1;
  // The path separates sites that share a host.
  const key = `lessonpress:progress:${Lessonpress.root.pathname}`;
  /** Used when storage is blocked, or holds a newer format. @type {Record<string, LessonProgress> | undefined} */
  let inMemory;

  // Read afresh each time, as another tab may have written.
  function read() {
    try {
      const stored = JSON.parse(localStorage.getItem(key) ?? "null");
      if (stored.version > VERSION) inMemory ??= {};
      return inMemory ?? { ...stored.lessons };
    } catch {
      return inMemory ?? {};
    }
  }

  /** @param {(lessons: Record<string, LessonProgress>) => void} change */
  function edit(change) {
    const lessons = read();
    change(lessons);
    try {
      if (!inMemory) localStorage.setItem(key, JSON.stringify({ version: VERSION, lessons }));
    } catch {
      inMemory = lessons;
    }
    dispatchEvent(new Event("lessonpress:progress"));
  }

  Lessonpress.progress = {
    here: document.querySelector(".lesson")?.dataset.lesson,

    note(facts) {
      const { here } = Lessonpress.progress;
      if (here) edit((lessons) => (lessons[here] = { ...lessons[here], ...facts }));
    },

    forget(course) {
      edit((lessons) => {
        for (const name of Object.keys(lessons)) if (name.startsWith(`${course}/`)) delete lessons[name];
      });
    },

    lesson: () => read()[Lessonpress.progress.here ?? ""] ?? {},

    // Calls `show` with every lesson's record: now, and whenever they may have changed.
    watch(show) {
      for (const event of ["lessonpress:progress", "storage", "pageshow"]) addEventListener(event, () => show(read()));
      show(read());
    },
  };
}
