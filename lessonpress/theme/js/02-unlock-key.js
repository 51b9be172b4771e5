// The reader's licence key. Only "Forget key" erases it, and only a key that works replaces it.
{
  const store = `lessonpress:key:${Lessonpress.root.pathname}`;
  /** @typedef {{ licence: string, files?: PaidFiles | null, pending?: Promise<PaidFiles> | null }} KeyState */
  /** The key in use, the files that it last opened, and any request for its slot. @type {KeyState | undefined} */
  let active;

  function saved() {
    try {
      return JSON.parse(localStorage.getItem(store) ?? "null").licence;
    } catch {
      return undefined;
    }
  }

  /** A stale HTTP cache looks like a wrong key, so retry without it. @param {string} key */
  const openSlot = (key) => Lessonpress.openSlot(key, "no-cache").catch(() => Lessonpress.openSlot(key, "reload"));

  /** Concurrent calls share one request. @param {KeyState} key @param {typeof openSlot} start */
  function refresh(key, start) {
    key.pending ??= start(key.licence)
      .then(
        (files) => (key.files = files),
        (error) => {
          if (!["key_offline", "key_updating"].includes(error.message)) key.files = null;
          throw error;
        },
      )
      .finally(() => {
        key.pending = null;
        if (key === active) Lessonpress.unlocked = Promise.resolve(!!key.files);
      });
    return key.pending;
  }

  /** @param {string} licence @param {typeof openSlot} start */
  function use(licence, start) {
    active = { licence };
    const opening = refresh(active, start);
    Lessonpress.unlocked = opening.then(() => true).catch(() => false);
    return opening.then(() => document.dispatchEvent(new Event("lessonpress:unlocked"))).catch(() => {});
  }

  function useSaved() {
    const key = saved();
    if (key && key !== active?.licence) use(key, openSlot);
  }

  Lessonpress.key = {
    current: () => active?.licence,
    forget() {
      if (saved()) localStorage.removeItem(store);
      location.reload();
    },
    // Resolves to whether the key could be saved.
    async enter(typed) {
      const key = typed
        .normalize("NFKC")
        .toUpperCase()
        .replace(/[\s\xad\u200b-\u2015\u2060\u2212-]/g, "")
        .replaceAll("O", "0")
        .replace(/[IL]/g, "1");
      if (!key) throw new Error("key_mistyped");
      const files = await openSlot(key);
      await use(key, async () => files);
      try {
        localStorage.setItem(store, JSON.stringify({ version: 1, licence: key }));
        return true;
      } catch {
        return false;
      }
    },
  };

  // A host may still serve files from an older content key, so check the slot on every read.
  Lessonpress.openPaid = async (path) => {
    const key = active;
    if (!key) throw new Error("key_needed");
    const read = (/** @type {PaidFiles} */ files) => files.open(path, "no-cache").catch(() => null);
    const last = key.files;
    const prefetched = last && read(last); // in parallel, since the content key rarely changes
    const files = await refresh(key, openSlot);
    const file = await (files.id === last?.id ? prefetched : read(files));
    if (file) return new Response(file);
    const again = await refresh(key, (licence) => Lessonpress.openSlot(licence, "reload"));
    return new Response(await again.open(path, "reload"));
  };

  Lessonpress.unlocked = Promise.resolve(false);
  useSaved();
  addEventListener("storage", useSaved);
  addEventListener("pageshow", useSaved);
}
