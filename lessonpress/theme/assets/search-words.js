// Tokenises a query as lessonpress/formats/search/index.py tokenises text, and highlights matches.
{
  const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670\u00ad]/g;
  const UNSPACED = "[\u0e01-\u0eff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3]";
  const RUN = new RegExp(`${UNSPACED}+`, "g");
  const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`);
  // What can be marked: one character of a script without spaces, or a word or number.
  const UNIT = new RegExp(`${UNSPACED}|(?:(?!${UNSPACED})[\\p{L}\\p{N}\\p{M}]|(?<=\\d)[.,](?=\\d))+`, "gu");
  const EXCERPT = 170;

  /** @param {string} text @returns {string[]} */
  function words(text) {
    const folded = text
      .normalize("NFKD")
      .replace(ACCENTS, "")
      .toUpperCase()
      .toLowerCase()
      .replaceAll("ς", "σ")
      .normalize("NFC")
      .replace(RUN, (run) => ` ${Array.from(run, (_, at) => run.slice(at, at + 2)).join(" ")} `)
      .replace(/(?<=\d),(?=\d{3}(?!\d))/g, "")
      .replace(/(?<=\d)\.(?=\d)/g, "p");
    return folded.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  }

  /** Words match as prefixes, except single letters, which would match too much. @param {string} query */
  function terms(query) {
    return [...new Set(words(query))].slice(0, 24).map((word) => {
      const isPrefix = word.length > 1 || STARTS_UNSPACED.test(word);
      const singular = word.length > 3 ? word.replace(/s$/, "") : word;
      return {
        word,
        matches: (/** @type {string} */ other) => other === singular || (isPrefix && other.startsWith(word)),
      };
    });
  }

  /** @param {string} text @param {Term[]} terms */
  function hits(text, terms) {
    const pairs = terms.filter((term) => term.word.length > 1);
    const found = [];
    for (const { 0: unit, index } of text.matchAll(UNIT)) {
      let term;
      if (STARTS_UNSPACED.test(unit)) {
        const around = text.slice(Math.max(0, index - 1), index + 2);
        const alone = !pairs.some(({ word }) => word.includes(unit));
        if (alone) term = terms.find(({ word }) => word === unit);
        else term = pairs.find(({ word }) => word.includes(unit) && around.includes(word));
      } else {
        const spellings = words(unit);
        term = terms.find((term) => spellings.some(term.matches));
      }
      if (term) found.push({ term, start: index, end: index + unit.length });
    }
    return found;
  }

  /** Splits `text` into strings and <mark> elements. @param {string} text @param {Term[]} terms */
  function marked(text, terms) {
    const pieces = [];
    let at = 0;
    let mark;
    for (const { start, end } of hits(text, terms)) {
      if (start > at || !at) {
        mark = document.createElement("mark");
        pieces.push(text.slice(at, start), mark);
      }
      if (mark) mark.textContent += text.slice(start, end);
      at = end;
    }
    return [...pieces, text.slice(at)];
  }

  /** The part of `text` with the most distinct terms. @param {string} text @param {Term[]} terms */
  function excerpt(text, terms) {
    const found = hits(text, terms);
    let best = { start: 0, count: 0 };
    found.forEach(({ start }, index) => {
      const near = found.slice(index, index + 20).filter((hit) => hit.end < start + EXCERPT * 0.7);
      const count = new Set(near.map((hit) => hit.term)).size;
      if (count > best.count) best = { start, count };
    });
    const start = best.start < EXCERPT * 0.4 ? 0 : Math.floor(best.start - EXCERPT * 0.25);
    let snippet = text.slice(start, start + EXCERPT);
    if (start) snippet = snippet.replace(/^\S{0,20}\s+|^/, "…");
    if (start + EXCERPT < text.length) snippet = snippet.replace(/\s+\S{0,20}$|$/, "…");
    return marked(snippet, terms);
  }

  Lessonpress.searchWords = { terms, marked, excerpt };
}
