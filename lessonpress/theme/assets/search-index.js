// Loads the shards that lessonpress/search/ writes, and ranks their passages for a query.
{
  const [TEXT, HEADING, LESSON_TITLE] = [0, 1, 2]; // a passage's three rows
  const files = new Map();
  const shards = new Map();
  const course = Lessonpress.progress.here?.split("/")[0];

  // A shard with no version is a paid one. A file that failed is asked for again next time.
  function file(name, version) {
    const key = `${name} ${version}`;
    if (!files.has(key)) {
      const loading = version
        ? Lessonpress.script(`assets/search/${encodeURIComponent(name)}.js`, `?v=${version}`)
        : Lessonpress.load(`assets/search/${name}.json`, true).then((response) => response.json());
      files.set(key, loading);
      loading.catch(() => files.delete(key));
    }
    return files.get(key);
  }

  // The list changes with every edit, so a cached one will not do.
  const opened = Date.now();

  // Calls `arrived` as each new shard comes in. Resolves to whether they all did.
  async function load(arrived) {
    const listed = await file("shards", opened).catch(() => null);
    if (!listed) return false;
    const unlocked = listed.some(([, version]) => !version) && (await Lessonpress.unlocked);
    const isNear = ([name]) => name.startsWith(`${course}.`);
    const wanted = listed.filter(([, version]) => version || unlocked).sort((a, b) => isNear(b) - isNear(a));
    const outcomes = await Promise.allSettled(
      wanted.map(async (entry, order) => {
        const [name, version] = entry;
        const contents = await file(`${name}.index`, version);
        if (shards.has(entry)) return;
        const words = contents.index.words.split(" ");
        shards.set(entry, { ...contents, words, order, near: isNear(entry), text: () => file(`${name}.text`, version) });
        arrived();
      }),
    );
    return outcomes.every((outcome) => outcome.status === "fulfilled");
  }

  // How much of the term each row of a shard has. A longer word that begins with it counts less.
  function lookUp({ words, passages, index: { counts, rows } }, term) {
    const amounts = new Float32Array(passages.length * 3);
    for (let number = 0, at = 0; number < counts.length; at += counts[number++]) {
      if (!term.finds(words[number])) continue;
      const amount = words[number] === term.word ? 1 : 0.6;
      for (let use = 0; use < counts[number]; use++) amounts[rows[at + use]] += amount;
    }
    return passages.map((_, number) => amounts.subarray(number * 3, number * 3 + 3));
  }

  const isOwn = (row) => row[TEXT] || row[HEADING];

  // Repeats count for less and less, and a long text for less; a title outweighs any text.
  function weigh(rows, [, anchor, heading, length]) {
    const inText = (2 * rows[TEXT]) / (rows[TEXT] + 0.5 + length / 2000);
    const title = anchor ? 5 + 10 / (10 + heading.length) : 7;
    return inText + Math.min(rows[HEADING], 1) * title + Math.min(rows[LESSON_TITLE], 1) / 2;
  }

  // The passages that have every term, best first.
  function find(terms) {
    if (!terms.length) return [];
    const looked = [...shards.values()].map((shard) => [shard, terms.map((term) => lookUp(shard, term))]);
    const total = (count) => looked.reduce((sum, entry) => sum + count(...entry), 0);
    const all = total((shard) => shard.passages.length);
    const rarity = terms.map((_, index) => Math.log(1 + all / (1 + total((_, uses) => uses[index].filter(isOwn).length))));
    const results = [];
    for (const [shard, uses] of looked) {
      for (const number of shard.passages.keys()) {
        const rows = uses.map((use) => use[number]);
        // A lesson's title completes a match in one of its parts, but makes none by itself.
        if (!rows.some(isOwn) || !rows.every((row) => isOwn(row) || row[LESSON_TITLE])) continue;
        const score = rows.reduce((sum, row, index) => sum + rarity[index] * weigh(row, shard.passages[number]), 0);
        results.push({ shard, number, score: score * (shard.near ? 1.15 : 1) });
      }
    }
    return results.sort((a, b) => b.score - a.score || a.shard.order - b.shard.order || a.number - b.number);
  }

  Lessonpress.searchIndex = { load, find };
}
