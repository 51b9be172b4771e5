// Checks a quiz's answer, shows feedback, and offers another try.
Lessonpress.widget(".quiz", (quiz) => {
  const { progress, say } = Lessonpress;
  /** Skips nested quizzes, which an explanation may hold. @template {string} S @param {S} selector */
  const own = (selector) => [...quiz.querySelectorAll(selector)].filter((found) => found.closest(".quiz") === quiz);
  const inputs = own(".option > label > input, .typed input");
  const [button] = own(".quiz-actions button");
  const [verdict] = own(".verdict");
  const answer = quiz.querySelector(":scope > details.answer");
  const alwaysOpen = answer.open;
  const key = quiz.dataset.quiz ?? "";
  const isRight = (/** @type {Element} */ input) => "right" in input.closest(".option").dataset;

  function grade() {
    if (quiz.dataset.answer) {
      const right = Lessonpress.isAnswer(inputs[0].value, Number(quiz.dataset.answer), Number(quiz.dataset.tolerance));
      return right === undefined ? "not_number" : right ? "right" : "wrong";
    }
    const chosen = inputs.filter((input) => input.checked);
    if (!chosen.length) return "empty";
    if (!chosen.every(isRight)) return "wrong";
    return chosen.length === inputs.filter(isRight).length ? "right" : "partly";
  }

  function show(result = "") {
    quiz.dataset.verdict = result;
    verdict.textContent = result && say(`quiz_${result}`);
    button.textContent = say(isOver() ? "quiz_again" : "quiz_check");
    button.classList.toggle("quiet", isOver());
    answer.open = alwaysOpen || result === "right";
    for (const input of inputs) {
      const option = input.closest(".option");
      const judged = option?.classList.toggle("judged", Boolean(result) && input.checked);
      const feedback = option?.querySelector(".feedback");
      if (feedback) input.setAttribute("aria-describedby", judged ? feedback.id : "");
    }
  }

  function check() {
    const result = grade();
    show(result);
    if (result === "empty" || result === "not_number") return;
    quiz.classList.add("tried");
    const { quizzes } = progress.lesson();
    const { tries = 0, right = false } = quizzes?.[key] ?? {};
    progress.note({ quizzes: { ...quizzes, [key]: { tries: tries + 1, right: right || result === "right" } } });
    showHistory();
  }

  function reset() {
    show();
    for (const input of inputs) input.checked = false;
    inputs[0].focus();
    inputs[0].select();
  }

  function showHistory() {
    const before = progress.lesson().quizzes?.[key];
    if (before) own(".quiz-history")[0].textContent = say(before.right ? "quiz_solved" : "quiz_tried");
  }

  const isOver = () => ["right", "wrong"].includes(quiz.dataset.verdict ?? "");
  button.addEventListener("click", () => (isOver() ? reset() : check()));
  for (const input of inputs) {
    input.addEventListener("input", () => show());
    input.addEventListener("keydown", (event) => event.key === "Enter" && !isOver() && check());
  }
  showHistory();
});
