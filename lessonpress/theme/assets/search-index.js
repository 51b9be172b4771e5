// Loads the shards that lessonpress/formats/search/ writes, and ranks their passages for a query.
{
  const [TEXT, HEADING, LESSON_TITLE] = [0, 1, 2]; // a passage's three rows
  const files = new Map();
  /** @type {Map<unknown, Shard>} */
  const shards = new Map();
  const course = Lessonpress.progress.here?.split("/")[0];

  // A paid shard has no version. A failed request is retried on the next search.
  /** @param {string} name @param {string | number} version */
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

  // The list changes with every edit, so this timestamp bypasses the HTTP cache.
  const opened = Date.now();

  /** Calls `onShard` for each new shard. Resolves to whether all loaded. @param {() => void} onShard */
  async function load(onShard) {
    /** @type {[name: string, version: string][] | null} */
    const listed = await file("shards", opened).catch(() => null);
    if (!listed) return false;
    const unlocked = listed.some(([, version]) => !version) && (await Lessonpress.unlocked);
    const isNear = (/** @type {string[]} */ [name]) => name.startsWith(`${course}.`);
    const wanted = listed.filter(([, version]) => version || unlocked).sort((a, b) => +isNear(b) - +isNear(a));
    const outcomes = await Promise.allSettled(
      wanted.map(async (entry, order) => {
        const [name, version] = entry;
        const contents = await file(`${name}.index`, version);
        if (shards.has(entry)) return;
        const words = contents.index.words.split(" ");
        const text = () => file(`${name}.text`, version);
        shards.set(entry, { ...contents, words, order, near: isNear(entry), text });
        onShard();
      }),
    );
    return outcomes.every((outcome) => outcome.status === "fulfilled");
  }

  // The term's frequency in each row of each passage. A prefix match counts for less.
  /** @param {Shard} shard @param {Term} term */
  function frequencies({ words, passages, index: { counts, rows } }, term) {
    const amounts = new Float32Array(passages.length * 3);
    for (let number = 0, at = 0; number < counts.length; at += counts[number++]) {
      if (!term.matches(words[number])) continue;
      const amount = words[number] === term.word ? 1 : 0.6;
      for (let use = 0; use < counts[number]; use++) amounts[rows[at + use]] += amount;
    }
    return passages.map((_, number) => amounts.subarray(number * 3, number * 3 + 3));
  }

  const inPassage = (/** @type {Float32Array} */ row) => row[TEXT] || row[HEADING];

  // As in BM25, frequency saturates and long texts score lower. A heading outweighs any text.
  /** @param {Float32Array} rows @param {Passage} passage */
  function weight(rows, [, anchor, heading, length]) {
    const inText = (2 * rows[TEXT]) / (rows[TEXT] + 0.5 + length / 2000);
    const title = anchor ? 5 + 10 / (10 + heading.length) : 7;
    return inText + Math.min(rows[HEADING], 1) * title + Math.min(rows[LESSON_TITLE], 1) / 2;
  }

  /** The passages that have every term, best first. @param {Term[]} terms */
  function find(terms) {
    if (!terms.length) return [];
    const tables = [...shards.values()].map((shard) => ({
      shard,
      uses: terms.map((term) => frequencies(shard, term)),
    }));
    const all = tables.reduce((sum, { shard }) => sum + shard.passages.length, 0);
    const matching = terms.map((_, index) =>
      tables.reduce((sum, { uses }) => sum + uses[index].filter(inPassage).length, 0),
    );
    const idf = matching.map((count) => Math.log(1 + all / (1 + count)));
    const results = [];
    for (const { shard, uses } of tables) {
      for (const number of shard.passages.keys()) {
        const rows = uses.map((use) => use[number]);
        // The lesson's title may supply some of the terms, but not all of them.
        if (!rows.some(inPassage) || !rows.every((row) => inPassage(row) || row[LESSON_TITLE])) continue;
        const score = rows.reduce((sum, row, index) => sum + idf[index] * weight(row, shard.passages[number]), 0);
        results.push({ shard, number, score: score * (shard.near ? 1.15 : 1) });
      }
    }
    return results.sort((a, b) => b.score - a.score || a.shard.order - b.shard.order || a.number - b.number);
  }

  Lessonpress.searchIndex = { load, find };
}
