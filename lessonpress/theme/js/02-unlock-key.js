// The reader's key. Only "Forget key" erases it, and only a key that works replaces it.
{
  const store = `lessonpress:key:${Lessonpress.root.pathname}`;
  let held; // the licence, the edition that it last opened, and a look at the slots that is under way

  function saved() {
    try {
      return JSON.parse(localStorage.getItem(store)).licence;
    } catch {
      return undefined;
    }
  }

  // A stale cache looks like a wrong key.
  const openSlot = (key) => Lessonpress.openSlot(key, "no-cache").catch(() => Lessonpress.openSlot(key, "reload"));

  // Files that are asked for together share one look.
  function look(key, start) {
    return (key.looking ??= start(key.licence)
      .then(
        (edition) => (key.edition = edition),
        (error) => {
          if (!["key_offline", "key_updating"].includes(error.message)) key.edition = null;
          throw error;
        },
      )
      .finally(() => {
        key.looking = null;
        if (key === held) Lessonpress.unlocked = Promise.resolve(!!key.edition);
      }));
  }

  function use(licence, start) {
    const opening = look((held = { licence }), start);
    Lessonpress.unlocked = opening.then(() => true, () => false);
    return opening.then(() => document.dispatchEvent(new Event("lessonpress:unlocked")), () => {});
  }

  function useSaved() {
    const key = saved();
    if (key && key !== held?.licence) use(key, openSlot);
  }

  Lessonpress.key = {
    current: () => held?.licence,
    forget() {
      if (saved()) localStorage.removeItem(store);
      location.reload();
    },
    // Resolves to whether the browser kept it.
    async enter(typed) {
      const key = typed.normalize("NFKC").toUpperCase().replace(/[\s\xad\u200b-\u2015\u2060\u2212-]/g, "")
        .replaceAll("O", "0").replace(/[IL]/g, "1");
      if (!key) throw new Error("key_mistyped");
      const edition = await openSlot(key);
      await use(key, async () => edition);
      try {
        localStorage.setItem(store, JSON.stringify({ version: 1, licence: key }));
        return true;
      } catch {
        return false;
      }
    },
  };

  // A host may keep the files of older editions, so only the slots can say which is the newest.
  Lessonpress.openPaid = async (path) => {
    const key = held;
    if (!key) throw new Error("key_needed");
    const read = (edition) => edition.open(path, "no-cache").catch(() => null);
    const last = key.edition;
    const early = last && read(last); // meanwhile, as it is nearly always the same
    const edition = await look(key, openSlot);
    const file = await (edition.id === last?.id ? early : read(edition));
    if (file) return new Response(file);
    const again = await look(key, (licence) => Lessonpress.openSlot(licence, "reload"));
    return new Response(await again.open(path, "reload"));
  };

  Lessonpress.unlocked = Promise.resolve(false);
  useSaved();
  addEventListener("storage", useSaved);
  addEventListener("pageshow", useSaved);
}
