quiz: Your turn
quiz_several: Choose all that apply.
quiz_number: Your answer
quiz_answer: "Answer:"
quiz_check: Check
quiz_again: Try again
quiz_right: That’s right.
quiz_wrong: Not quite.
quiz_partly: Right so far, but there is more.
quiz_empty: Choose an answer first.
quiz_not_number: Type a number, such as 0.5 or 50%.
quiz_solved: Answered correctly
quiz_tried: Not solved yet
