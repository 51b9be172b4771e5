// Whether the typed text matches the answer; undefined if it is not a number.
Lessonpress.isAnswer = (typed, answer, tolerance) => {
  let { numbers, percent } = Lessonpress.readNumber(typed);
  // An answer above 1 may have been recorded as a percentage already.
  if (percent) numbers = numbers.flatMap((n) => (Math.abs(answer) > 1 ? [n / 100, n] : [n / 100]));
  const slack = Math.max(Math.abs(answer), tolerance) * 1e-14; // binary rounding
  return numbers.length ? numbers.some((n) => Math.abs(n - answer) <= tolerance + slack) : undefined;
};
