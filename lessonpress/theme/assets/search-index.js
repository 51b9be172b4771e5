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
        const index = await file(`${name}.index`, version);
        if (shards.has(entry)) return;
        shards.set(entry, { ...index, order, near: isNear(entry), text: () => file(`${name}.text`, version) });
        arrived();
      }),
    );
    return outcomes.every((outcome) => outcome.status === "fulfilled");
  }

  // For each passage that has the term, how much of it each of its rows has.
  function lookUp({ words }, { word, isPrefix, singular }) {
    const uses = new Map();
    for (const start of [`\n${word}${isPrefix ? "" : " "}`, ...(singular ? [`\n${singular} `] : [])]) {
      // The lines are in order, so those that begin alike lie together.
      for (let at = words.indexOf(start); at >= 0 && words.startsWith(start, at); ) {
        const end = words.indexOf("\n", at + 1);
        const [found, rows] = words.slice(at + 1, end).split(" ");
        for (const row of rows.split(",")) {
          const passage = Math.floor(row / 3);
          if (!uses.has(passage)) uses.set(passage, [0, 0, 0]);
          uses.get(passage)[row % 3] += found === word ? 1 : 0.6;
        }
        at = end;
      }
    }
    return uses;
  }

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
    const rarity = terms.map((_, index) => Math.log(1 + all / (1 + total((_, uses) => uses[index].size))));
    const results = [];
    for (const [shard, uses] of looked) {
      for (const number of uses[0].keys()) {
        const rows = uses.map((use) => use.get(number));
        // A lesson's title completes a match in one of its parts, but makes none by itself.
        if (!rows.every(Boolean) || !rows.some((row) => row[TEXT] || row[HEADING])) continue;
        const score = rows.reduce((sum, row, index) => sum + rarity[index] * weigh(row, shard.passages[number]), 0);
        results.push({ shard, number, score: score * (shard.near ? 1.15 : 1) });
      }
    }
    return results.sort((a, b) => b.score - a.score || a.shard.order - b.shard.order || a.number - b.number);
  }

  Lessonpress.searchIndex = { load, find };
}
