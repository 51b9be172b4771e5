// Parses a typed number in any locale. Returns every value that it could mean, and whether it had a percent sign.
Lessonpress.readNumber = (typed) => {
  /** Unicode digits come in runs of ten, and some runs are adjacent. @param {string} character */
  function digit(character) {
    const code = character.codePointAt(0) ?? 0;
    let zero = code;
    while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero -= 1;
    return String((code - zero) % 10);
  }

  /** "1,500" is fifteen hundred to some readers and one and a half to others. @param {string} text */
  function readings(text) {
    const found = [];
    if (/^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(text)) found.push(text);
    const grouped = /^[-+]?[1-9]\d{0,2}(?=([., ]))(?:(?:\1\d{3})*|(?:\1\d\d)*)\1\d{3}(?:(?!\1)[.,]\d*)?$/;
    const [, mark] = grouped.exec(text) ?? [];
    const pointIsDecimal = !(0.5).toLocaleString(document.documentElement.lang).includes(",");
    if (mark && !(mark === "." && pointIsDecimal && found.length)) found.push(text.replaceAll(mark, ""));
    return found.map((number) => Number(number.replace(",", ".")));
  }

  // Normalising would make 22 of 2², and 11/2 of 1½.
  if (/\p{Nd}\p{No}|\p{No}[\p{Nd}\p{No}]/u.test(typed)) return { numbers: [], percent: false };
  const text = typed
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/\p{Nd}/gu, digit)
    .replace(/[−‐–]/g, "-")
    .replace("\u066b", ".")
    .replace(/[\s'’\u066c]+/g, " ")
    .replace(/(?<!\d) | (?!\d)/g, "")
    .replace(/(?<=^[-+]?)\p{Sc}|\p{Sc}$/gu, "");
  const bare = text.replace(/^[%\u066a]|[%\u066a]$/, "");
  const [top, bottom = "1", ...more] = bare.split(/[/⁄]/);
  const numbers = more.length ? [] : readings(top).flatMap((a) => readings(bottom).map((b) => a / b));
  return { numbers, percent: bare !== text };
};
