// The reader's key. Only "Forget key" erases it, and only a key that works replaces it.
{
  const store = `lessonpress:key:${Lessonpress.root.pathname}`;
  let licence, opener, refetched;

  function saved() {
    try {
      return JSON.parse(localStorage.getItem(store)).licence;
    } catch {
      return undefined;
    }
  }

  // A stale cache looks like a wrong key.
  const openSlot = (key) => Lessonpress.openSlot(key, "default").catch(() => Lessonpress.openSlot(key, "reload"));

  function watch(opening) {
    Lessonpress.unlocked = opening.then(() => true, () => false);
    return (opener = opening);
  }

  function use(key, opening) {
    licence = key;
    watch(opening).then(() => document.dispatchEvent(new Event("lessonpress:unlocked")), () => {});
  }

  function useSaved() {
    const key = saved();
    if (key && key !== licence) use(key, openSlot(key));
  }

  Lessonpress.key = {
    current: () => licence,
    forget() {
      if (saved()) localStorage.removeItem(store);
      location.reload();
    },
    // Resolves to whether the browser kept it.
    async enter(typed) {
      const key = typed.normalize("NFKC").toUpperCase().replace(/[\s\xad\u200b-\u2015\u2060\u2212-]/g, "")
        .replaceAll("O", "0").replace(/[IL]/g, "1");
      if (!key) throw new Error("key_mistyped");
      use(key, Promise.resolve(await openSlot(key)));
      try {
        localStorage.setItem(store, JSON.stringify({ version: 1, licence: key }));
        return true;
      } catch {
        return false;
      }
    },
  };

  Lessonpress.openPaid = async (path) => {
    if (!licence) throw new Error("key_needed");
    const open = await opener.catch(() => null);
    const file = await open?.(path, "no-cache").catch(() => null);
    if (file) return new Response(file);
    // The site may have been deployed again; files that fail together share one new look at it.
    refetched ??= watch(Lessonpress.openSlot(licence, "reload")).finally(() => (refetched = null));
    return new Response(await (await refetched)(path, "reload"));
  };

  Lessonpress.unlocked = Promise.resolve(false);
  useSaved();
  addEventListener("storage", useSaved);
  addEventListener("pageshow", useSaved);
}
