// Whether what a reader typed is the answer; undefined when it is no number at all.
Lessonpress.isAnswer = (typed, answer, tolerance) => {
  // "1,500" is fifteen hundred to some readers and one and a half to others.
  function readings(text) {
    const found = [];
    if (/^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(text)) found.push(text);
    const [, mark] = /^[-+]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?$/.exec(text) ?? [];
    const pointIsDecimal = (0.5).toLocaleString(document.documentElement.lang).includes(".");
    if (mark && !(mark === "." && pointIsDecimal && found.length)) found.push(text.replaceAll(mark, ""));
    return found.map((number) => Number(number.replace(",", ".")));
  }

  const text = typed
    .normalize("NFKC")
    .replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => digit.charCodeAt(0) % 16)
    .replace(/[\s'’\u066c\p{Sc}]/gu, "")
    .replace(/[−–]/g, "-")
    .replace("\u066b", ".");
  const bare = text.replace(/^[%\u066a]|[%\u066a]$/, "");
  const [top, bottom = "1", ...more] = bare.split(/[/⁄]/);
  let numbers = more.length ? [] : readings(top).flatMap((a) => readings(bottom).map((b) => a / b));
  // An answer above 1 may have been recorded as a percentage already.
  if (bare !== text) numbers = numbers.flatMap((n) => (Math.abs(answer) > 1 ? [n / 100, n] : [n / 100]));
  const slack = Math.max(Math.abs(answer), tolerance) * 1e-14; // binary rounding
  return numbers.length ? numbers.some((n) => Math.abs(n - answer) <= tolerance + slack) : undefined;
};
