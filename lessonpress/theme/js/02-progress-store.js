// What a reader has done, kept in this browser alone. docs/teaching.md gives the format.
{
  const VERSION = 1;
  // Sites that share a host keep apart.
  const key = `lessonpress:progress:${Lessonpress.root.pathname}`;
  let unsaved; // stands in for storage that is refused, or that a later version wrote

  // Read afresh each time, as another tab may have written.
  function read() {
    try {
      const stored = JSON.parse(localStorage.getItem(key));
      if (stored.version > VERSION) unsaved ??= {};
      return unsaved ?? { ...stored.lessons };
    } catch {
      return unsaved ?? {};
    }
  }

  function edit(change) {
    const lessons = read();
    change(lessons);
    try {
      if (!unsaved) localStorage.setItem(key, JSON.stringify({ version: VERSION, lessons }));
    } catch {
      unsaved = lessons;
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
      edit((lessons) => Object.keys(lessons).forEach((name) => name.startsWith(`${course}/`) && delete lessons[name]));
    },

    lesson: () => read()[Lessonpress.progress.here] ?? {},

    // Calls `show` with every lesson's record: now, and whenever they may have changed.
    watch(show) {
      for (const event of ["lessonpress:progress", "storage", "pageshow"]) addEventListener(event, () => show(read()));
      show(read());
    },
  };
}
